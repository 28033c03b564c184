import { expect, it } from "vitest";
import { startDancer, wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { writePmx } from "../../scenes/index.js";
import { expectNear } from "../support/near.js";

const PLACES = [0, 1, 2, 3].map((level) => [0.1 * (level % 2), 1 + 2 * level, 0]);

/** How far each of four stacked cubes has moved after ten seconds. */
async function drifts(factory, twist) {
  const cube = { shape: "box", size: [1, 1, 1], friction: 0.8, linearDamping: 0, angularDamping: 0 } as const;
  const { model, frame } = await startDancer(factory, {
    model: writePmx({
      bones: [
        ...PLACES.map((position, level) => ({ name: `box${level}`, position })),
        { name: "floor", position: [0, -1, 0] },
      ],
      bodies: [
        ...PLACES.map((_, level) => ({ ...cube, bone: `box${level}`, rotation: [0, twist * level, 0] })),
        { bone: "floor", mode: 0, shape: "box", size: [50, 1, 50], friction: 1 },
      ],
    }),
  });
  for (let i = 0; i < 600; i++) frame();
  return PLACES.map((place, level) => place.map((at, axis) => model.runtimeBones[level].worldMatrix[12 + axis] - at));
}

// Bullet's friction has one direction and no warm start, so a stack creeps by an amount that depends on row order.
it("a stack of four boxes keeps its height, and creeps less than half as far as under Bullet", async () => {
  const creep = { ours: 0, bullet: 0 };
  const total = (moves) => moves.reduce((sum, [x, , z]) => sum + Math.hypot(x, z), 0);
  for (const twist of [0.2, 0.25, 0.3, 0.35]) {
    const ours = await drifts(yuremono(), twist);
    expectNear(
      ours.map(([, y]) => y),
      [0, 0, 0, 0],
      0.1,
    );
    creep.ours += total(ours);
    creep.bullet += total(await drifts(wasmRuntime(true), twist));
  }
  expect(creep.ours).toBeLessThan(creep.bullet / 2);
});
