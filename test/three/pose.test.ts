import { AnimationClip, AnimationMixer, Group, NumberKeyframeTrack, Object3D, Quaternion, Vector3 } from "three";
import { describe, expect, it, vi } from "vitest";
import { writeVmd } from "../../scenes/index.js";
import { ponytail } from "../support/rigs.js";
import { FRAME, gap, skinningOf, stage, turn } from "./support.js";

const ARM = {
  vertices: [{ position: [0, 0, 0] }, { position: [1, 0, 0] }, { position: [0, 1, 0] }],
  materials: [{ indices: [0, 1, 2] }],
  bones: [
    { name: "root" },
    { name: "arm", parent: "root", position: [1, 10, 2] },
    { name: "hand", parent: "arm", position: [4, 9, 3] },
    { name: "twist", parent: "root", position: [0, 5, 1], append: { from: "arm", ratio: 0.5 } },
  ],
  morphs: [{ name: "smile", type: "vertex", offsets: [{ vertex: 0, move: [0, 1, 0] }] }],
};

const isSameTurn = (a, b) => Math.abs(a.dot(b)) > 1 - 1e-6;

const ROOTS = {
  plain: () => undefined,
  "turned and scaled": (mesh) => {
    const parent = new Group().add(mesh);
    parent.position.set(3, 1, -7);
    parent.quaternion.copy(turn(1, 3, 0.5, 1.1));
    mesh.scale.setScalar(0.08);
  },
  mirrored: (mesh) => void mesh.rotateY(0.7).scale.set(-1, 1, 1),
};

describe("the bones", () => {
  it("are drawn as three.js alone would draw them, at any scale", async () => {
    const [ours, plain] = [await stage(ARM), await stage(ARM)];
    plain.runtime.dispose();
    for (const { bone } of [ours, plain]) {
      bone("root").scale.set(1, 2, 0.5);
      bone("root").quaternion.copy(turn(1, 2, 3, 0.8));
      bone("hand").position.set(1, 2, 3);
      bone("hand").rotation.set(0.3, -0.2, 0.9);
    }
    ours.run();
    expect(gap(skinningOf(ours.mesh), skinningOf(plain.mesh))).toBeLessThan(1e-4);
  });

  it("keep what was written to them, so that an append never builds up under a mixer that holds still", async () => {
    const keys = [0, 300].map((frame) => ({ bone: "arm", frame, rotation: turn(0, 1, 0, 1).toArray() }));
    const { bone, turnOf, run } = await stage(ARM, { motion: writeVmd({ boneKeys: keys }) });
    run(100);
    expect(isSameTurn(turnOf("twist"), turn(0, 1, 0, -0.5))).toBe(true);
    expect(bone("twist").quaternion.toArray()).toEqual([0, 0, 0, 1]);
  });

  it("carry what hangs from them, also when the mesh moves after the frame", async () => {
    const { mesh, bone, run } = await stage(ponytail());
    const ribbon = new Object3D();
    bone("tip").add(ribbon);
    run(30, () => (bone("head").position.x += 0.2));
    const before = ribbon.getWorldPosition(new Vector3());
    expect(before.x).toBeGreaterThan(1);
    expect(before.x).toBeLessThan(5.9);
    mesh.position.z = 5;
    expect(gap(ribbon.getWorldPosition(new Vector3()), [before.x, before.y, before.z + 5])).toBeLessThan(1e-6);
  });

  it("stay finite below one that is scaled to nothing, and pass over one that is not finite", async () => {
    const { mesh, bone, run } = await stage(ARM);
    bone("arm").scale.setScalar(0);
    bone("twist").position.x = NaN;
    run(2);
    expect(skinningOf(mesh).every(Number.isFinite)).toBe(true);
  });

  it("are three.js's again once the model is destroyed, and can make another", async () => {
    const { runtime, model, mesh, bone, turnOf, run } = await stage(ARM);
    bone("arm").rotateY(1);
    run();
    runtime.destroyMmdModel(model);
    expect(turnOf("twist").w).toBe(1);
    runtime.createMmdModel(mesh);
    run();
    expect(isSameTurn(turnOf("twist"), turn(0, 1, 0, 0.5))).toBe(true);
  });

  it("of a paused model hold still, and its mixer then catches up", async () => {
    const keys = [0, 60].map((frame) => ({ bone: "root", frame, position: [frame, 0, 0] }));
    const { model, placeOf, run } = await stage(ARM, { motion: writeVmd({ boneKeys: keys }) });
    run(10);
    model.isPaused = true;
    run(20);
    expect(placeOf("root").x).toBeCloseTo(5, 1);
    model.isPaused = false;
    run(10);
    expect(placeOf("root").x).toBeCloseTo(20, 1);
  });
});

describe.each(Object.keys(ROOTS))("a hook, under a root that is %s,", (root) => {
  it("reads what three.js finds, in its vectors and axes", async () => {
    const { model, mesh, bone, placeOf, turnOf, run } = await stage(ARM, { arrange: ROOTS[root] });
    const hand = bone("hand");
    bone("arm").quaternion.copy(turn(1, 2, 3, 0.8));
    hand.quaternion.copy(turn(-2, 1, 1, 0.5));
    let read;
    model.addPostSwapHook((pose) => {
      const places = [pose.getLocalPosition(hand), pose.getModelPosition(hand), pose.getWorldPosition(hand)];
      const turns = [pose.getLocalRotation(hand), pose.getModelRotation(hand), pose.getWorldRotation(hand)];
      read = { places: [...places, pose.worldToModel(places[2])], turns };
    });
    run();
    const inModel = mesh.worldToLocal(placeOf("hand"));
    [hand.position, inModel, placeOf("hand"), inModel].forEach((place, i) => {
      expect(read.places[i]).toBeInstanceOf(Vector3);
      expect(gap(read.places[i], place.toArray())).toBeLessThan(1e-4);
    });
    [hand.quaternion, bone("arm").quaternion.clone().multiply(hand.quaternion), turnOf("hand")].forEach((turn, i) => {
      expect(read.turns[i]).toBeInstanceOf(Quaternion);
      expect(isSameTurn(read.turns[i], turn), `rotation ${i}`).toBe(true);
    });
  });

  it.each(["Local", "Model", "World"])("sets a bone in %s space, until it is removed", async (space) => {
    const { model, mesh, bone, placeOf, turnOf, run } = await stage(ARM, { arrange: ROOTS[root] });
    const [place, rotation, hand] = [new Vector3(1, 2, 3), turn(3, -1, 2, 0.9), bone("hand")];
    bone("arm").quaternion.copy(turn(1, 2, 3, 0.8));
    run();
    const before = skinningOf(mesh);
    const remove = model.addPoseHook((pose) => {
      pose[`set${space}Position`](hand, place);
      pose[`set${space}Rotation`](hand, rotation);
    });
    run(3);
    const frame = { Local: bone("arm"), Model: mesh, World: new Object3D() }[space];
    const found = new Object3D();
    hand.matrixWorld
      .clone()
      .premultiply(frame.matrixWorld.clone().invert())
      .decompose(found.position, found.quaternion, found.scale);
    expect(gap(space === "World" ? placeOf("hand") : found.position, [1, 2, 3])).toBeLessThan(1e-4);
    expect(isSameTurn(space === "World" ? turnOf("hand") : found.quaternion, rotation)).toBe(true);
    remove();
    run();
    expect(skinningOf(mesh)).toEqual(before);
  });

  it("aims a bone's own axis at a point of the scene", async () => {
    const { model, bone, placeOf, run } = await stage(ARM, { arrange: ROOTS[root] });
    const [axis, point] = [new Vector3(1, 0, 2), new Vector3(-5, 4, 9)];
    model.addPoseHook((pose) => pose.aim(bone("hand"), axis, point));
    run();
    expect(
      axis
        .clone()
        .transformDirection(bone("hand").matrixWorld)
        .angleTo(point.sub(placeOf("hand"))),
    ).toBeLessThan(1e-3);
  });
});

describe("a morph that a hook overrides", () => {
  const smile = (times, values) =>
    new AnimationClip("", -1, [new NumberKeyframeTrack(".morphTargetInfluences[0]", times, values)]);

  it("is drawn so, shows the hook the app's own weight in each frame, and goes back to that", async () => {
    const { model, mesh, run } = await stage(ARM);
    mesh.morphTargetInfluences[0] = 0.3;
    const remove = model.addPoseHook((pose) => pose.setMorphWeight("smile", pose.getMorphWeight("smile") + 0.2));
    run(5);
    expect(Math.fround(mesh.morphTargetInfluences[0])).toBe(0.5);
    remove();
    run();
    expect(mesh.morphTargetInfluences[0]).toBe(0.3);
  });

  it.each([0, 1])("follows a mixer that has meanwhile come to rest at the override's own %d", async (weight) => {
    const { model, mesh, run } = await stage(ARM, {
      options: { animation: smile([0, 0.1, 9], [0.5, weight, weight]) },
    });
    const remove = model.addPoseHook((pose) => pose.setMorphWeight("smile", weight));
    run(20);
    remove();
    run();
    expect(mesh.morphTargetInfluences[0]).toBe(weight);
  });

  it("does not stay so when an action that began during the override stops", async () => {
    const { model, mesh, run } = await stage(ARM);
    const remove = model.addPoseHook((pose) => pose.setMorphWeight("smile", 0.7));
    run();
    const mixer = new AnimationMixer(mesh);
    const action = mixer.clipAction(smile([0, 1], [0.2, 0.2])).play();
    remove();
    run(3, () => mixer.update(FRAME));
    action.stop();
    run();
    expect(mesh.morphTargetInfluences[0]).toBe(0);
  });
});

it("a hook that throws is logged once and told to onError each time, and the frame goes on", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => undefined);
  const { runtime, model, run } = await stage(ARM);
  const errors = [];
  runtime.onError = (error) => errors.push(error.message);
  model.addPoseHook((pose) => pose.getLocalRotation(new Object3D()));
  run(3);
  expect(errors).toEqual(Array(3).fill(expect.stringMatching(/pose hook .* not one of this model's runtimeBones/)));
  expect(logged.mock.calls).toEqual([[errors[0]]]);
  logged.mockRestore();
});

it("a bone hangs from another model's", async () => {
  const holder = await stage(ARM, { arrange: ROOTS["turned and scaled"] });
  const held = await stage(ARM, { runtime: holder.runtime });
  holder.bone("arm").quaternion.copy(turn(1, 2, 3, 0.8));
  held.model.setOutsideParent("root", holder.bone("hand"));
  held.run(2);
  expect(held.placeOf("root").distanceTo(holder.placeOf("hand"))).toBeLessThan(1e-4);
  expect(isSameTurn(held.turnOf("root"), holder.turnOf("hand"))).toBe(true);
});
