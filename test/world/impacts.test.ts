// Impacts against their closed forms. Where in a step the surfaces meet must make no difference, so each shot is
// repeated at several phases of the step.
import { describe, it } from "vitest";
import { expectNear } from "../support/near.js";
import { expectVector, openSpace, openWorld } from "./kit.js";
import { addBody, addFloor, addStatic, box, sphere, v } from "./parts.js";

const RADIUS = 0.11;
const PHASES = [0.03, 0.18, 0.33, 0.48, 0.63, 0.78, 0.93];
const SPEEDS = [2, 6, 20, 100];
const shots = SPEEDS.flatMap((speed) => PHASES.map((phase) => ({ speed, phase })));

/** Two walls that meet in an edge along Y, and reach from it along +X and +Z. */
const CORNER = {
  kind: "mesh",
  positions: [0, -1, 0, 0, 1, 0, 0, 1, 1, 0, -1, 1, 1, -1, 0, 1, 1, 0],
  indices: [0, 1, 2, 0, 2, 3, 0, 4, 5, 0, 5, 1],
};

/**
 * What a ball that flies along +X meets. `reach` is how near its centre can come to the target's origin. The target
 * has the share `approach` of the closing speed, and the ball takes the share `recoil` of the change in that speed.
 */
const TARGETS = {
  "a static ball": { shape: sphere(RADIUS), reach: 2 * RADIUS },
  "a post": { shape: { kind: "capsule", radius: 0.05, length: 1 }, reach: RADIUS + 0.05 },
  "a box's edge": { shape: box(undefined, { position: v(0.5, 0, 0.5) }), reach: RADIUS },
  "a mesh's edge": { shape: CORNER, reach: RADIUS },
  "a free ball": { shape: sphere(RADIUS), reach: 2 * RADIUS, type: "dynamic", recoil: 0.5 },
  "an oncoming ball": { shape: sphere(RADIUS), reach: 2 * RADIUS, type: "dynamic", recoil: 0.5, approach: 0.5 },
  "a large ball that runs it down": { shape: sphere(1), reach: RADIUS + 1, type: "dynamic", recoil: 0.5, approach: 1 },
  "a kinematic bat": { shape: sphere(0.05), reach: RADIUS + 0.05, type: "kinematic", approach: 1 },
};

/** Returns the change in the ball's velocity, when the target's origin is `offset` from its path. */
async function shoot(root, target, { speed, phase }, offset, restitution = 0, settings = {}) {
  const { shape, reach, type = "static", approach = 0 } = target;
  const world = root.createCompartment({ gravity: v(), timeStep: 1 / 60, ...settings });
  const travel = speed * (settings.timeStep ?? 1 / 60);
  const material = { friction: 0, restitution };
  const motion = type === "dynamic" ? { mass: 1, linearVelocity: v(-approach * speed) } : {};
  const other = world.addActor({ type, position: v(0, 0, offset), shapes: [{ ...shape, material }], ...motion });
  const steps = Math.ceil(reach / travel) + 2;
  const start = { position: v(-(steps + phase) * travel), linearVelocity: v((1 - approach) * speed) };
  const ball = addBody(world, sphere(RADIUS, { material }), start);
  for (let step = 1; step <= 2 * steps; step++) {
    if (type === "kinematic") other.moveTo(v(-step * travel, 0, offset));
    await world.step();
  }
  const { x, y, z } = ball.linearVelocity;
  world.dispose();
  return v(x - start.linearVelocity.x, y, z);
}

/** Without friction the impulse lies along the line of centres, which makes this angle with the path. */
function expectGlance(change, speed, angle, share) {
  const size = share * speed * Math.cos(angle);
  expectVector(change, v(-size * Math.cos(angle), 0, -size * Math.sin(angle)), 0.015 * size);
}

describe.each(Object.entries(TARGETS))("a ball and %s", (_, target) => {
  it.each([0.03, 0.003])("do not touch if they pass %f m clear", async (clearance) => {
    const root = await openSpace();
    for (const shot of shots) expectVector(await shoot(root, target, shot, target.reach + clearance), v(), 1e-4);
  });

  it.each([
    [30, 1],
    [30, 0],
    [60, 0.5],
  ])("part along the line of centres in a hit at %i° with restitution %f", async (degrees, restitution) => {
    const root = await openSpace();
    const angle = (degrees * Math.PI) / 180;
    for (const shot of shots) {
      const change = await shoot(root, target, shot, target.reach * Math.sin(angle), restitution);
      expectGlance(change, shot.speed, angle, (1 + restitution) * (target.recoil ?? 1));
    }
  });
});

describe("a glancing hit", () => {
  it.each([{ timeStep: 1 / 30, iterations: 1 }, { timeStep: 1 / 240 }])("is the same with %o", async (settings) => {
    const root = await openSpace();
    for (const shot of shots)
      expectGlance(await shoot(root, TARGETS["a static ball"], shot, RADIUS, 0, settings), shot.speed, Math.PI / 6, 1);
  });

  it("is the same in the first step after a kick", async () => {
    const world = await openSpace();
    const shape = sphere(0.5, { material: { friction: 0, restitution: 1 } });
    addStatic(world, shape, { position: v(0, 0, 0.5) });
    const ball = addBody(world, shape, { position: v(-1.25) });
    await world.step();
    ball.linearVelocity = v(29);
    await world.step(3);
    expectVector(ball.linearVelocity, v(-29 / 2, 0, -29 * Math.sin(Math.PI / 3)), 0.1);
  });

  it("turns a free plank about the place where the ball arrives", async () => {
    const root = await openSpace();
    for (const phase of PHASES) {
      const world = root.createCompartment({ gravity: v() });
      const material = { friction: 0, restitution: 1 };
      const plank = addBody(world, box(v(2, 0.1, 0.5), { material }), { mass: 30, inertia: v(40, 40, 40) });
      const time = (3 + phase) / 60;
      const start = { position: v(0.5 - 12 * time, 0.4 + 6 * time), linearVelocity: v(12, -6) };
      addBody(world, sphere(0.3, { material }), start);
      await world.step(8);
      const impulse = (2 * 6) / (1 + 1 / 30 + 0.5 ** 2 / 40);
      expectNear(plank.angularVelocity.z, (-0.5 * impulse) / 40, 0.002);
      world.dispose();
    }
  });

  it.each([
    ["slides throughout, and loses μ (1 + e) of its speed of approach", 0.1, 10 - 0.1 * 1.8 * 5],
    ["grips, and rolls off at 5/7 of its speed", 1, (5 / 7) * 10],
  ])("with friction %s", async (_, friction, speed) => {
    const world = await openSpace();
    const material = { friction, restitution: 0.8 };
    addFloor(world, { material });
    const ball = addBody(world, sphere(0.2, { material }), { position: v(0, 0.5), linearVelocity: v(10, -5) });
    await world.step(10);
    expectVector(ball.linearVelocity, v(speed, 4), 0.05);
  });
});

describe("a box that slides over flush tiles without friction", () => {
  it.each([0.21, 1.03, 2.3, 5.3])("keeps a speed of %f m/s", async (speed) => {
    const world = await openWorld();
    const material = { friction: 0 };
    for (let x = 0; x < 24; x++) addStatic(world, box(undefined, { material }), { position: v(x, -0.5) });
    const body = addBody(world, box(v(0.3, 0.3, 0.3), { material }), { position: v(0, 0.3), linearVelocity: v(speed) });
    await world.step(240);
    expectVector(body.linearVelocity, v(speed), 0.01 * speed);
  });
});
