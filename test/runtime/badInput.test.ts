import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { afterEach, describe, expect, it, vi } from "vitest";
import { loadModel } from "../../scenes/harness/headless.js";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { expectNear } from "../support/near.js";
import { play, ponytail, positionOf, skinningOf } from "../support/rigs.js";

afterEach(() => void vi.restoreAllMocks());

/** A model with every kind of number that the runtime reads. */
function everything() {
  const { bones, bodies, joints } = ponytail();
  const knee = { bone: "knee", limit: { min: [-3, 0, 0], max: [-0.01, 0, 0] } };
  const material = { mass: 1, linearDamping: 0.5, angularDamping: 0.5, friction: 0.5, restitution: 0.2, mask: 0xffff };
  Object.assign(bodies[0], {
    shape: "capsule",
    size: [0.7, 1],
    position: [0, 10, 0],
    rotation: [0, 0, 0],
    ...material,
  });
  Object.assign(bodies[1], { shape: "box", size: [0.4, 0.4, 0.4], rotation: [0, 0, 0], ...material });
  const limits = ["linearMin", "linearMax", "linearSpring", "angularSpring", "rotation"].map((key) => [key, [0, 0, 0]]);
  Object.assign(joints[0], { position: [0, 10, 1], ...Object.fromEntries(limits) });
  return JSON.parse(
    JSON.stringify({
      bones: [
        ...bones,
        { name: "leg", parent: "root", position: [1, 6, 0] },
        { name: "knee", parent: "leg", position: [1, 3, -0.1] },
        { name: "ankle", parent: "knee", position: [1, 0, 0] },
        {
          name: "goal",
          parent: "root",
          position: [1, 1, 0],
          ik: { target: "ankle", links: [knee, { bone: "leg" }], maxStep: 2 },
        },
        {
          name: "twist",
          parent: "head",
          fixedAxis: [1, 0, 0],
          append: { from: "head", ratio: 0.5, rotation: true, move: true },
        },
      ],
      morphs: [
        { name: "nod", type: "bone", offsets: [{ bone: "head", move: [0, 0.1, 0], rotation: [0.6, 0, 0, 0.8] }] },
        { name: "group", type: "group", offsets: [{ morph: "nod", ratio: 0.5 }] },
      ],
      bodies,
      joints,
    }),
  );
}

function motion() {
  const key = (bone, frame) => ({
    bone,
    frame,
    position: [frame / 10, 0, 0],
    rotation: frame ? [0, 0.6, 0, 0.8] : [0, 0, 0, 1],
  });
  return {
    boneKeys: ["head", "goal", "twist"].flatMap((bone) => [key(bone, 0), key(bone, 4)]),
    morphKeys: ["nod", "group"].flatMap((morph) => [0, 4].map((frame) => ({ morph, frame, weight: 0.2 + frame / 10 }))),
  };
}

/** The paths to a description's floats. */
function floatsIn(value, path = []) {
  if (typeof value === "number") return ["mode", "mask", "frame"].includes(path.at(-1)) ? [] : [path];
  return typeof value === "object"
    ? Object.entries(value).flatMap(([key, part]) => floatsIn(part, [...path, key]))
    : [];
}

function spoil(def, path, value) {
  path.slice(0, -1).reduce((part, key) => part[key], def)[path.at(-1)] = value;
  return def;
}

/** Plays some frames, in each of which every bone and skinning matrix must be finite. */
async function expectFinite(def, keys, label = "") {
  const dancer = await play(def, { motion: writeVmd(keys), unrepaired: true });
  for (let frame = 0; frame < 10; frame++) {
    dancer.run();
    expect(dancer.model.worldTransformMatrices.every(Number.isFinite), `${label}: bones`).toBe(true);
    expect(skinningOf(dancer.model).every(Number.isFinite), `${label}: skinning`).toBe(true);
  }
  return dancer;
}

describe.each([NaN, -Infinity])("%d", (value) => {
  it.each(["bones", "morphs", "bodies", "joints"])("in any number of a PMX's %s reaches no bone", async (part) => {
    const paths = floatsIn(everything()[part], [part]);
    // The first two bodies and the first joint have every field.
    for (const path of paths.filter(([, index]) => part === "bones" || index < 2)) {
      const { scene } = await expectFinite(spoil(everything(), path, value), motion(), path.join("."));
      scene.dispose();
    }
  });

  it("in any number of a VMD's keys reaches no bone", async () => {
    for (const path of floatsIn(motion())) {
      const { scene } = await expectFinite(everything(), spoil(motion(), path, value), path.join("."));
      scene.dispose();
    }
  });

  it("from the app, in a linked bone, the root, a morph or the frame's length, does no lasting harm", async () => {
    const { run, model, mesh, bone, clock } = await play(everything());
    run(3);
    bone("head").linkedBone.rotationQuaternion = new Quaternion(value);
    bone("goal").linkedBone.position = new Vector3(value);
    model.morph.setMorphWeight("nod", value);
    mesh.position.x = value;
    run(6, (frame) => (clock.deltaTime = frame === 3 ? value : 16));
    expect(model.worldTransformMatrices.every(Number.isFinite)).toBe(true);
    mesh.position.x = 0;
    mesh.rotation.z = 1;
    run(60);
    expect(positionOf(bone("tip")).x, "the hair still falls").toBeLessThan(-1);
  });
});

describe("a model still dances with", () => {
  const boneIn = (def, name) => def.bones.find((bone) => bone.name === name);
  const ik = (def) => boneIn(def, "goal").ik;

  it.each([
    ["a bone that is its own parent", (def) => (boneIn(def, "leg").parent = "leg")],
    ["a cycle of parents", (def) => (boneIn(def, "leg").parent = "ankle")],
    ["a cycle of parents among simulated bones", (def) => (boneIn(def, "hair2").parent = "tip")],
    ["an append source that does not exist", (def) => (boneIn(def, "twist").append.from = 99)],
    ["an append source of −1", (def) => (boneIn(def, "twist").append.from = -1)],
    ["a bone that appends from itself", (def) => (boneIn(def, "twist").append.from = "twist")],
    ["a cycle of appends", (def) => (boneIn(def, "head").append = { from: "twist", local: true })],
    ["an IK target that does not exist", (def) => (ik(def).target = 99)],
    ["an IK link that does not exist", (def) => ik(def).links.push({ bone: 99 }, { bone: -1 })],
    ["an IK chain without links", (def) => (ik(def).links = [])],
    ["an IK chain that is its own target", (def) => (ik(def).target = "goal")],
    ["an IK chain with its goal and target as links", (def) => ik(def).links.push({ bone: "goal" }, { bone: "ankle" })],
    [
      "two IK chains that target each other",
      (def) => (boneIn(def, "ankle").ik = { target: "goal", links: [{ bone: "leg" }] }),
    ],
    ["two billion IK iterations", (def) => (ik(def).iterations = 2 ** 31 - 1)],
    ["a morph of a bone that does not exist", (def) => (def.morphs[0].offsets[0].bone = 99)],
    [
      "a group morph that holds itself",
      (def) => def.morphs[1].offsets.push({ morph: "group", ratio: 1 }, { morph: 99, ratio: 1 }),
    ],
    ["joints to bodies that do not exist", (def) => def.joints.push({ bodyA: 99, bodyB: 1 }, { bodyA: -1, bodyB: 2 })],
    ["a joint from a body to itself", (def) => def.joints.push({ bodyA: 1, bodyB: 1 })],
    ["negative sizes and masses", (def) => Object.assign(def.bodies[2], { size: [-1], mass: -1, mask: 0xffff })],
    [
      "the largest numbers in a body",
      (def) => Object.assign(def.bodies[2], { size: [3e38], mass: 3e38, mask: 0xffff }),
    ],
    [
      "the smallest numbers in a body",
      (def) => Object.assign(def.bodies[2], { size: [1e-20], mass: 1e-40, mask: 0xffff }),
    ],
  ])("%s", async (name, damage) => {
    const def = everything();
    damage(def);
    const { bone } = await expectFinite(def, motion(), name);
    expectNear(positionOf(bone("head")).x, 0.4, 0.25);
  });

  it("a parent that does not exist, in metadata that no loader has checked", async () => {
    const { run, bone } = await play(ponytail(), { arrange: (mesh) => (mesh.metadata.bones[1].parentBoneIndex = 99) });
    run(5);
    expect(bone("head").parentBone).toBeNull();
    expectNear(positionOf(bone("tip")), [0, 6, 1], 0.05);
  });

  it("a bad index, which is logged by its bone's name once logging is on", async () => {
    const { runtime, scene } = await play(ponytail());
    const logged = vi.spyOn(Logger, "Error").mockReturnValue();
    runtime.loggingEnabled = true;
    runtime.createMmdModel(await loadModel(scene, writePmx({ bones: [{ name: "stray", append: { from: 7 } }] })));
    expect(logged).toHaveBeenCalledWith(expect.stringMatching(/"stray" names bone 7 as its append source/));
  });
});

describe("createMmdModel", () => {
  it("says so when a mesh is no MMD model, and adds nothing", async () => {
    const { runtime, scene, mesh } = await play(ponytail());
    expect(() => runtime.createMmdModel(new Mesh("teapot", scene))).toThrow(/"teapot" is not an MMD model/);
    expect(() => runtime.createMmdModel(mesh.getChildMeshes()[0])).toThrow(/is not an MMD model.*root mesh/);
    expect(() => runtime.createMmdModel(undefined)).toThrow(/undefined is not an MMD model/);
    expect(runtime.models).toHaveLength(1);
  });

  it("says so when a mesh is already in use", async () => {
    const { runtime, mesh } = await play(ponytail(), { options: { trimMetadata: true } });
    expect(() => runtime.createMmdModel(mesh)).toThrow(/already the mesh of an MMD model/);
  });

  it("refuses a bad world id, and leaves the mesh usable", async () => {
    const { runtime, scene } = await play(ponytail());
    const mesh = await loadModel(scene, writePmx(ponytail()));
    expect(() => runtime.createMmdModel(mesh, { buildPhysics: { worldId: -1 } })).toThrow(/world id must be/);
    expect(runtime.createMmdModel(mesh).runtimeBones).toHaveLength(7);
  });
});

describe("once a model is destroyed", () => {
  it("calls on it say so, and its matrices stay readable", async () => {
    const { runtime, model, bone, run } = await play(ponytail());
    const remove = model.addPoseHook(() => undefined);
    run(3);
    runtime.destroyMmdModel(model);
    for (const method of [
      "addPoseHook",
      "addPostSwapHook",
      "createRuntimeAnimation",
      "setRuntimeAnimation",
      "initializePhysics",
    ])
      expect(() => model[method](null), method).toThrow(/has been destroyed/);
    expect(() => bone("head").updateWorldMatrix()).toThrow(/has been destroyed/);
    expect(() => runtime.destroyMmdModel(model)).toThrow(/has been destroyed/);
    remove();
    run(3);
    expectNear(positionOf(bone("head")), [0, 10, 0], 0);
  });
});

describe("once a runtime is disposed", () => {
  it.each(["by itself", "with its scene"])("%s, calls on it say so", async (how) => {
    const { runtime, scene, model } = await play(ponytail());
    (how === "by itself" ? runtime : scene).dispose();
    for (const method of [
      "createMmdModel",
      "destroyMmdModel",
      "register",
      "beforePhysics",
      "afterPhysics",
      "pauseAnimation",
    ])
      expect(() => runtime[method](scene), method).toThrow(/has been disposed/);
    for (const method of ["stepAsync", "playAnimation", "seekAnimation"])
      await expect(runtime[method](1), method).rejects.toThrow(/has been disposed/);
    expect(() => model.addPoseHook(() => undefined)).toThrow(/runtime disposed/);
    expect(() => runtime.dispose()).not.toThrow();
  });

  it("before it could start, create says so", async () => {
    const { scene } = await play(ponytail());
    const creating = MmdWorkerRuntime.create(scene);
    scene.dispose();
    await expect(creating).rejects.toThrow(/scene was disposed/);
  });
});
