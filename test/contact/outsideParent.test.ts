import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { unpackSnapshot, packSnapshot } from "../../src/solver/snapshot/container.js";
import { dancer, difference } from "../editor/support.js";
import { apart, boneOf, figure, sway, theatre } from "../scene/support.js";
import { positionOf } from "../support/rigs.js";

const at = (x, y, z) => new Vector3(x, y, z);
const inScene = (model, name) =>
  boneOf(model, name).getWorldMatrixToRef(new Matrix()).multiply(model.mesh.computeWorldMatrix(true));
const placeOf = (model, name) => inScene(model, name).getTranslation();
const axisOf = (model, name, axis) => Vector3.TransformNormal(axis, inScene(model, name)).normalize();
const isAsleep = (model) => model.core.physics.rigWorld.isAsleep;

/** Two bones are at one place in the scene, and their Y and Z axes agree. Their X axes do not if one is mirrored. */
function expectOn(child, bone, parent, parentBone) {
  expect(apart(placeOf(child, bone), placeOf(parent, parentBone))).toBeLessThan(1e-3);
  for (const axis of [at(0, 1, 0), at(0, 0, 1)])
    expect(apart(axisOf(child, bone, axis), axisOf(parent, parentBone, axis))).toBeLessThan(1e-4);
}

/** A swaying figure whose head a hook turns, one that hangs from its hair, and one that hangs from that one's hand. */
async function chain(order = [0, 1, 2], threading = "inline") {
  const stage = await theatre(threading);
  const models = [];
  for (const index of order) models[index] = await stage.add();
  const [top, middle, bottom] = models;
  let time = 0;
  bottom.setOutsideParent("root", boneOf(middle, "hand"));
  middle.setOutsideParent("head", boneOf(top, "hair3"));
  top.addPostSwapHook((pose) => pose.setLocalRotation(boneOf(top, "head"), Quaternion.FromEulerAngles(0, time, 0)));
  // A bone that is not below the linked one stays with its own root, so this ties the hand to the head.
  middle.addPostSwapHook((pose) =>
    pose.setWorldPosition(boneOf(middle, "hand"), pose.getWorldPosition(boneOf(middle, "head")).add(at(3, 0, 0))),
  );
  const play = async (count, start = 0, check = () => {}) => {
    for (let frame = start; frame < start + count; frame++) {
      sway(top, (time = frame / 60));
      await stage.run(1);
      check();
    }
    return models.map((model) => model.worldTransformMatrices.slice());
  };
  return { ...stage, top, middle, bottom, play };
}

describe("a bone with an outside parent", () => {
  it("is on a simulated or hooked bone in every frame, with the same bits in any order of creation and mode", async () => {
    const outcomes = [];
    for (const [order, threading] of [[[0, 1, 2]], [[2, 1, 0]], [[1, 2, 0], "transfer"]] as [number[], string?][]) {
      const { top, middle, bottom, play } = await chain(order, threading);
      outcomes.push(
        await play(40, 0, () => {
          expectOn(middle, "head", top, "hair3");
          expectOn(bottom, "root", middle, "hand");
        }),
      );
      expect(apart(placeOf(middle, "hand"), placeOf(top, "hair3"))).toBeCloseTo(3, 3);
    }
    expect(outcomes.slice(1)).toEqual([outcomes[0], outcomes[0]]);
  });

  it("swings its hair as the same motion of its own would", async () => {
    const { add, run } = await theatre();
    const [child, parent] = [await add(), await add()];
    child.setOutsideParent("root", boneOf(parent, "root"));
    let swing = 0;
    await run(120, (frame) => {
      expect(difference(child.worldTransformMatrices, parent.worldTransformMatrices)).toBeLessThan(0.01);
      swing = Math.max(swing, Math.abs(axisOf(child, "hair4", at(0, 1, 0)).x));
      sway(parent, (frame - 1) / 60);
    });
    expect(swing).toBeGreaterThan(0.1);
  });

  it.each([
    ["scaled", [0.08, 0.08, 0.08], [2, 2, 2]],
    ["with the parent mirrored", [-1, 1, 1], [1, 1, 1]],
    ["with the child mirrored", [1, 1, 1], [-0.5, 0.5, 0.5]],
    ["both mirrored", [-2, 2, 2], [-1, 1, 1]],
  ])("meets it in the scene with the roots turned and %s, and keeps its size", async (_, parentScale, childScale) => {
    const { add, run } = await theatre();
    const placed = (scale, x) => (mesh) => {
      mesh.scaling.fromArray(scale);
      mesh.position.set(x, 2, -x);
      mesh.rotation.set(0.1 * x, x, 0.2);
    };
    const [child, parent] = [
      await add({ arrange: placed(childScale, 7) }),
      await add({ arrange: placed(parentScale, -2) }),
    ];
    child.setOutsideParent("head", boneOf(parent, "hand"));
    await run(10, (frame) => sway(parent, frame / 10));
    expectOn(child, "head", parent, "hand");
    expect(Vector3.TransformNormal(at(0, 1, 0), inScene(child, "head")).length()).toBeCloseTo(childScale[1], 4);
  });

  it("adds its own motion in the parent's frame, and shows so to its pose hooks, without physics too", async () => {
    const { scene, runtime, add, run } = await theatre();
    const child = runtime.createMmdModel(await loadModel(scene, writePmx(figure())), { buildPhysics: false });
    const parent = await add();
    const turn = Quaternion.FromEulerAngles(0.3, 0, 0.5);
    Object.assign(boneOf(child, "head").linkedBone, { position: at(1, 10, 0), rotationQuaternion: turn });
    child.setOutsideParent(boneOf(child, "head"), boneOf(parent, "hand"));
    let hooked;
    child.addPoseHook((pose) => (hooked = pose.getWorldPosition(boneOf(child, "head"))));
    await run(5, (frame) => sway(parent, frame / 10));
    const expected = Matrix.Compose(Vector3.One(), turn, at(1, 0, 0)).multiply(inScene(parent, "hand"));
    expect(difference(inScene(child, "head").m, expected.m)).toBeLessThan(1e-5);
    expect(apart(hooked, expected.getTranslation())).toBeLessThan(1e-5);
  });

  it("sleeps with its parent, and wakes in the frame in which that moves", async () => {
    const { add, run } = await theatre();
    const [child, parent] = [await add(), await add()];
    child.setOutsideParent("root", boneOf(parent, "hand"));
    await run(300);
    expect([isAsleep(child), isAsleep(parent)]).toEqual([true, true]);
    for (let frame = 1; frame <= 10; frame++) {
      parent.mesh.position.x += 0.2;
      await run(1);
      expectOn(child, "root", parent, "hand");
      expect(isAsleep(child)).toBe(false);
    }
    expect(placeOf(child, "hair1").x - placeOf(child, "tip").x).toBeGreaterThan(0.5);
  });

  it("follows a paused parent, stays behind while paused, and goes home without a whip once the parent is gone", async () => {
    const { runtime, add, run } = await theatre();
    const [child, parent] = [await add(), await add()];
    child.setOutsideParent("root", boneOf(parent, "hand"));
    await run(3);
    parent.isPaused = true;
    await run(3, () => (parent.mesh.position.z += 0.1));
    expectOn(child, "root", parent, "hand");
    child.isPaused = true;
    await run(3, () => (parent.mesh.position.z += 0.1));
    expect(placeOf(child, "root").z).toBeCloseTo(0.3);
    child.isPaused = false;
    await run(1);
    expectOn(child, "root", parent, "hand");
    const remove = child.addPostSwapHook(() => (remove(), runtime.destroyMmdModel(parent)));
    for (let frame = 0; frame < 20; frame++) {
      await run(1);
      expect(apart(positionOf(boneOf(child, "tip")), at(0, 6.5, 2))).toBeLessThan(0.1);
    }
  });

  it("is refused in a cycle or with a bad bone, and nothing changes", async () => {
    const [{ runtime, top, middle, bottom, add, play }, untouched] = [await chain(), await chain()];
    const gone = await add();
    runtime.destroyMmdModel(gone);
    const refusals = [
      [top, "hand", boneOf(bottom, "head"), "that would be a cycle"],
      [middle, "head", boneOf(middle, "hand"), "a bone of another model"],
      [middle, "hed", null, /not "hed". It has "root", "head"/],
      [middle, boneOf(top, "head"), null, 'not this "head"'],
      [middle, "head", undefined, "parent must be null"],
      [middle, "head", boneOf(gone, "head"), "has not destroyed"],
      [middle, "head", boneOf(untouched.top, "head"), "this runtime"],
      [gone, "head", null, "has been destroyed"],
    ];
    for (const [model, bone, parent, error] of refusals)
      expect(() => model.setOutsideParent(bone, parent)).toThrow(error);
    expect(await play(5)).toEqual(await untouched.play(5));
  });
});

describe("a snapshot", () => {
  it("brings outside parents back, with the same future", async () => {
    const { runtime, top, middle, play } = await chain();
    await play(15);
    const snapshot = await runtime.snapshot();
    const future = await play(15, 15);
    middle.setOutsideParent("head", null);
    top.setOutsideParent("root", boneOf(middle, "hand"));
    await play(3);
    await runtime.restore(snapshot);
    expect(await play(15, 15)).toEqual(future);
  });

  it.each([
    [{ parent: 2 }, "make a cycle"],
    [{ pose: [0, 0, 0, 0, 0, 0, 0] }, "has no rotation"],
    [{ parentBone: 99 }, "a bone that is not there"],
    [{ model: 2, bone: 0 }, "two outside parents"],
  ])("is refused with a link changed to %o", async (change, error) => {
    const { runtime } = await chain();
    const { content } = unpackSnapshot("runtime", await runtime.snapshot()) as { content };
    Object.assign(content.durable.outsideParents[0], change);
    await expect(runtime.restore(packSnapshot("runtime", content))).rejects.toThrow(error);
  });
});

describe("on a dancer's wrist", () => {
  async function held(bone = "右手首") {
    const stage = await dancer({ isDressed: false });
    const child = await stage.add();
    const hang = (name) => child.setOutsideParent("head", boneOf(stage.model, name));
    hang(bone);
    const show = async (frame) => (await stage.runtime.simulateTo(frame), child.worldTransformMatrices.slice());
    return { ...stage, child, hang, show };
  }

  it("simulateTo owes nothing to the past, or to an earlier parent", async () => {
    const [fresh, used] = [await held(), await held("頭")];
    const expected = await fresh.show(35);
    await used.show(40);
    used.hang("右手首");
    expect(difference(await used.show(35), expected)).toBe(0);
    expect(difference(await used.show(35), expected)).toBe(0);
  });

  it("a model without a motion has its hair reset by a far seek", async () => {
    const { runtime, child, run } = await held();
    await run(2);
    const { rig } = child.core.physics;
    await runtime.seekAnimation(200, true);
    runtime.beforePhysics(1000 / 60);
    runtime.afterPhysics();
    expect(rig.isSettling).toBe(true);
  });
});
