// Hooks of several models: their order, and what each finds of the others.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { boneOf, theatre } from "../scene/support.js";
import { positionOf } from "../support/rigs.js";

async function pair() {
  const stage = await theatre();
  const first = await stage.add();
  const second = await stage.add({ arrange: (mesh) => mesh.position.set(20, 0, 0) });
  return { ...stage, first, second };
}

describe.each(["addPoseHook", "addPostSwapHook"])("with %s", (add) => {
  it("hooks run by order across models, then by model, then as they were added", async () => {
    const { first, second, run } = await pair();
    const calls = [];
    const hooks = [
      [second, "c", 0],
      [first, "e", Infinity],
      [first, "b", 0],
      [second, "d", 0],
      [second, "a", -1],
    ];
    for (const [model, name, order] of hooks) model[add](() => void calls.push(name), { order });
    await run(1);
    expect(calls.join("")).toBe("abcde");
  });

  it("a later hook of an earlier model reads a bone that this frame has moved", async () => {
    const { first, second, run } = await pair();
    const hand = boneOf(second, "hand");
    let [lift, matrixHeight] = [0, 0];
    second[add]((pose) => pose.setLocalPosition(boneOf(second, "root"), new Vector3(0, ++lift, 0)));
    first[add](
      (pose) => {
        matrixHeight = positionOf(hand).y;
        pose.setWorldPosition(boneOf(first, "root"), pose.getWorldPosition(hand));
      },
      { order: 1 },
    );
    await run(3, (frame) => (second.mesh.position.z = frame));
    expect([positionOf(boneOf(first, "root")).asArray(), matrixHeight]).toEqual([[24, 12, 3], 12]);
  });

  it("a hook reads this frame's pose of a later model that has no hook", async () => {
    const { first, second, run } = await pair();
    const heights = [];
    first[add]((pose) => void heights.push(pose.getModelPosition(boneOf(second, "hand")).y));
    await run(3, (frame) => (boneOf(second, "root").linkedBone.position = new Vector3(0, frame, 0)));
    expect(heights).toEqual([10, 11, 12]);
  });

  it("a hook cannot set another model's bone, nor read one that is gone or of another runtime", async () => {
    const { first, second, run, runtime, add: addModel } = await pair();
    const [gone, foreign] = [await addModel(), await (await theatre()).add()];
    runtime.destroyMmdModel(gone);
    const errors = [];
    const attempt = (work) => {
      try {
        work();
      } catch ({ message }) {
        errors.push(message);
      }
    };
    first[add]((pose) => {
      attempt(() => pose.setLocalPosition(boneOf(second, "hand"), Vector3.Zero()));
      attempt(() => pose.getWorldPosition(boneOf(gone, "hand")));
      attempt(() => pose.getWorldPosition(boneOf(foreign, "hand")));
    });
    await run(1);
    expect(errors).toEqual(
      [/only its own hooks/, /destroyed/, /another runtime/].map((text) => expect.stringMatching(text)),
    );
  });
});
