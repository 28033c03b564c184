import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it, vi } from "vitest";
import { yuremono } from "../../scenes/harness/runtimes.js";
import { CHARACTER, batchesIn, eachSubject, farthest, standing, watch } from "./support.js";

async function resting(fixture = CHARACTER) {
  const dancer = await watch(standing(fixture));
  dancer.run(900);
  expect(batchesIn(dancer, 10)).toBe(0);
  return dancer;
}

describe("a model that nothing moves", () => {
  eachSubject(
    it,
    "uka",
    "mei",
  )("stops taking steps, and stays as it is: %s", async (_name, fixture) => {
    const dancer = await resting(fixture);
    const before = dancer.model.worldTransformMatrices.slice();
    dancer.run(60);
    expect(dancer.model.worldTransformMatrices).toEqual(before);
  });

  const turn = Quaternion.FromEulerAngles(0.3, 0.3, 0);
  const hair = ({ model }) => model.bodies.findLast(({ type }) => type === "dynamic");
  it.each([
    ["its root moves", ({ mesh }) => (mesh.position.x += 0.4)],
    ["a bone is written", ({ bone }) => (bone("頭").linkedBone.rotationQuaternion = turn)],
    [
      "a pose hook turns a bone",
      ({ model, bone }) => model.addPoseHook((pose) => pose.setLocalRotation(bone("頭"), turn)),
    ],
    [
      "a post-swap hook does",
      ({ model, bone }) => model.addPostSwapHook((pose) => pose.setLocalRotation(bone("頭"), turn)),
    ],
    ["wind blows", ({ runtime }) => (runtime.physics.wind = { velocity: new Vector3(40, 0, 0) })],
    ["gravity changes", ({ runtime }) => runtime.physics.setGravity(new Vector3(98, 0, 0))],
    ["a body is pushed", (dancer) => hair(dancer).applyImpulse(new Vector3(50 * hair(dancer).mass, 0, 0))],
    ["a field is added", ({ model }) => model.world.addField({ push: new Vector3(100, 0, 0) })],
  ])("wakes at once, and sways, when %s", async (_cause, disturb) => {
    const dancer = await resting();
    const before = dancer.centres();
    disturb(dancer);
    expect(batchesIn(dancer, 3)).toBe(3);
    dancer.run(7);
    expect(farthest(dancer.centres(), before)).toBeGreaterThan(0.02);
  });

  it("drops a write to its matrices after one frame, as when it moves", async () => {
    const { model, bone, run } = await resting();
    const before = model.worldTransformMatrices.slice();
    bone("頭").setWorldTranslation(new Vector3(5, 5, 5));
    run(1);
    expect(model.worldTransformMatrices).toEqual(before);
  });

  it("takes a write to its matrices between beforePhysics and afterPhysics, as when it moves", async () => {
    const { runtime, bone } = await resting();
    for (let frame = 0; frame < 3; frame++) {
      runtime.beforePhysics(1000 / 60);
      bone("頭").setWorldTranslation(new Vector3(5, 5, 5));
      runtime.afterPhysics();
      expect([...bone("頭").worldMatrix.subarray(12, 15)]).toEqual([5, 5, 5]);
    }
  });

  it.each([100, 900])("has the same future after a snapshot taken at frame %i", async (frames) => {
    const [first, second] = [await watch(standing(CHARACTER)), await watch(standing(CHARACTER))];
    first.run(frames);
    await second.runtime.restore(await first.runtime.snapshot());
    for (const { run, mesh } of [first, second]) {
      run(800);
      mesh.position.x += 0.4;
      run(20);
    }
    expect(second.model.worldTransformMatrices).toEqual(first.model.worldTransformMatrices);
  });
});

describe("a paused model", () => {
  it("keeps its pose, runs no hooks and takes no steps while the motion plays on", async () => {
    const dancer = await watch(CHARACTER);
    const hook = vi.fn();
    dancer.run(100);
    dancer.model.addPostSwapHook(hook);
    dancer.model.isPaused = true;
    const before = dancer.model.worldTransformMatrices.slice();
    expect(batchesIn(dancer, 100)).toBe(0);
    expect(dancer.model.worldTransformMatrices).toEqual(before);
    expect(hook).not.toHaveBeenCalled();
    expect(dancer.runtime.currentFrameTime).toBeCloseTo(100);
  });

  it("finishes the frame in which it was paused", async () => {
    const [paused, other] = [await watch(CHARACTER), await watch(CHARACTER)];
    paused.run(50);
    paused.model.addPoseHook(() => (paused.model.isPaused = true));
    paused.run(5);
    other.run(51);
    expect(paused.model.worldTransformMatrices).toEqual(other.model.worldTransformMatrices);
  });

  it.each(["inline", "shared"])("rejoins the dance without bursting, in %s mode", async (mode) => {
    const [dancer, other] = [await watch(CHARACTER, yuremono(mode)), await watch(CHARACTER)];
    let [widest, usual] = [0, 0];
    for (let frame = 0; frame < 400; frame++) {
      dancer.model.isPaused = frame >= 100 && frame < 300;
      await dancer.runtime.stepAsync(1000 / 60);
      other.run(1);
      [widest, usual] = [Math.max(widest, dancer.gap()), Math.max(usual, other.gap())];
    }
    expect(widest).toBeLessThan(usual + 0.1);
    expect(dancer.bone("頭").worldMatrix).toEqual(other.bone("頭").worldMatrix);
  });
});
