import { describe, expect, it } from "vitest";
import { Dice } from "../support/Dice.js";
import { expectNear } from "../support/near.js";
import { expectVector, listen, openSpace, openWorld, periodOf, trace } from "./kit.js";
import { G, addBody, addFloor, addStatic, box, distance, grid, sizeOf, sphere, turn, v, xyz } from "./parts.js";

const Z = v(0, 0, 1);

describe.each([1, 100, 0.01])("with %f units to a metre", (m) => {
  it("a body falls by g t² / 2", async () => {
    const world = await openWorld({ unitsPerMeter: m });
    const ball = addBody(world, sphere(0.5 * m));
    await world.step(120);
    expectNear(ball.position.y / m, -2 * G, 0.03);
    expectNear(ball.linearVelocity.y / m, -2 * G, 1e-3);
  });

  it.each([0.5, 0.9])("a ball of restitution %f bounces to e² of its height", async (restitution) => {
    const world = await openWorld({ unitsPerMeter: m });
    addFloor(world, { material: { restitution } });
    const ball = addBody(world, sphere(0.1 * m, { material: { restitution } }), { position: v(0, 2.1 * m, 0) });
    const heights = await trace(world, 100, () => ball.position.y / m - 0.1);
    expectNear(Math.max(...heights.slice(40)), 2 * restitution ** 2, 0.02);
  });

  it("a box rests on the floor, which gives it m g h in each step", async () => {
    const world = await openWorld({ unitsPerMeter: m });
    addFloor(world);
    const crate = addBody(world, box(v(m / 2, m / 2, m / 2)), { mass: 3, position: v(0, m, 0) });
    await world.step(120);
    const [contact] = await world.getContacts();
    expectNear(contact.impulse / m, (3 * G) / 60, 1e-3);
    expectNear(crate.position.y / m, 0.5, 1e-3);
    expect(crate.isAsleep).toBe(true);
  });
});

describe("a pendulum", () => {
  it.each(["hinge", "spherical", "distance"] as const)("on a %s joint has the period 2π √(L / g)", async (kind) => {
    const world = await openWorld();
    const b = addBody(world, sphere(0.05), { position: v(2 * Math.sin(0.2), -2 * Math.cos(0.2), 0) });
    world.addJoint({ kind, a: null, b, anchor: v(), axis: Z });
    const swing = await trace(world, 600, () => b.position.x);
    expectNear(periodOf(swing), 2 * Math.PI * Math.sqrt(2 / G) * (1 + 0.2 ** 2 / 16), 0.005);
    expectNear(Math.max(...swing.slice(-180)), 2 * Math.sin(0.2), 0.01);
    expectNear(sizeOf(b.position), 2, 0.002);
  });
});

describe("on a slope", () => {
  async function release(shape, angle, friction) {
    const world = await openWorld();
    const rotation = turn(Z, angle);
    addFloor(world, { rotation, material: { friction } });
    const position = v(-0.5 * Math.sin(angle), 0.5 * Math.cos(angle), 0);
    const body = addBody(world, { ...shape, material: { friction } }, { position, rotation, canSleep: false });
    await world.step(120);
    return { body, travel: distance(body.position, position) };
  }

  it("a box slides at g (sin θ − μ cos θ)", async () => {
    const { body } = await release(box(), 0.5, 0.3);
    expectNear(sizeOf(body.linearVelocity), 2 * G * (Math.sin(0.5) - 0.3 * Math.cos(0.5)), 0.02);
  });

  it("a box sticks when μ is just above tan θ", async () => {
    expect((await release(box(), 0.5, 1.05 * Math.tan(0.5))).travel).toBeLessThan(1e-3);
  });

  it("a ball rolls at 5/7 g sin θ", async () => {
    const { body } = await release(sphere(), 0.3, 1);
    const speed = (10 / 7) * G * Math.sin(0.3);
    expectNear([sizeOf(body.linearVelocity), 0.5 * body.angularVelocity.z], [speed, speed], 0.05);
  });
});

describe("in a collision", () => {
  it.each([0, 0.5, 1])("two balls of restitution %f leave at the textbook speeds", async (restitution) => {
    const world = await openSpace();
    const shape = sphere(0.5, { material: { restitution } });
    const a = addBody(world, shape, { linearVelocity: v(4) });
    const b = addBody(world, shape, { mass: 3, position: v(2) });
    await world.step(40);
    expectNear([a.linearVelocity.x, b.linearVelocity.x], [1 - 3 * restitution, 1 + restitution], 1e-3);
  });

  it("two tumbling boxes keep their momentum", async () => {
    const world = await openSpace();
    const a = addBody(world, box(), { linearVelocity: v(5, 1, 0), angularVelocity: v(1, 2, 3) });
    const b = addBody(world, box(), { mass: 2, position: v(2, 0.6, 0.2) });
    await world.step(60);
    expect(sizeOf(b.linearVelocity)).toBeGreaterThan(0.5);
    expectNear(
      xyz(a.linearVelocity).map((speed, i) => speed + 2 * xyz(b.linearVelocity)[i]),
      [5, 1, 0],
      1e-4,
    );
  });
});

describe("a body that tumbles about its middle axis", () => {
  it("flips, and keeps its angular momentum and energy", async () => {
    const world = await openSpace();
    const body = addBody(world, box(v(0.1, 0.3, 0.5)), { angularVelocity: v(0.1, 3, 0.1) });
    const measure = () => {
      const { massFrame, inertia, angularVelocity } = body;
      const { x, y, z } = massFrame.directionFromWorld(angularVelocity);
      const momentum = massFrame.directionToWorld(v(inertia.x * x, inertia.y * y, inertia.z * z));
      return { momentum, energy: inertia.x * x * x + inertia.y * y * y + inertia.z * z * z };
    };
    const before = measure();
    const ups = await trace(world, 600, () => body.frame.directionToWorld(v(0, 1, 0)).y);
    expect(Math.min(...ups)).toBeLessThan(-0.9);
    expectVector(measure().momentum, before.momentum, 0.02 * sizeOf(before.momentum));
    expectNear(measure().energy / before.energy, 1, 0.01);
  });
});

describe.each([
  { side: 1, untidiness: 0 },
  { side: 1, untidiness: 0.05 },
  { side: 0.2, untidiness: 0 },
  { side: 0.2, untidiness: 0.05 },
])("a stack of 20 boxes of $side m, placed to within $untidiness of that", ({ side, untidiness }) => {
  it.each([false, true])("stands for a minute when canSleep is %s", async (canSleep) => {
    const world = await openWorld();
    const dice = new Dice(5);
    const slip = () => dice.between(-untidiness, untidiness);
    addFloor(world);
    const boxes = Array.from({ length: 20 }, (_, i) =>
      world.addActor({
        density: 500,
        canSleep,
        shapes: [box(v(side / 2, side / 2, side / 2))],
        position: v(slip() * side, (i + 0.5) * side * (1 + untidiness / 5), slip() * side),
        rotation: turn(v(0, 1, 0), 2 * slip()),
      }),
    );
    const top = boxes[19];
    const start = { ...top.position, y: 19.5 * side };
    await world.step(3600);
    expect(distance(top.position, start)).toBeLessThan(0.1 * side);
    expect(sizeOf(top.linearVelocity)).toBeLessThan(0.005);
    expect(boxes.map(({ isAsleep }) => isAsleep)).toEqual(boxes.map(() => canSleep));
  });
});

describe("a box under one a hundred times as heavy", () => {
  it("bears it, and both sleep", async () => {
    const world = await openWorld();
    addFloor(world);
    addBody(world, box(), { position: v(0, 0.5, 0) });
    const top = addBody(world, box(), { mass: 100, position: v(0.1, 1.55, 0) });
    await world.step(600);
    expectVector(top.position, v(0.1, 1.5, 0), 0.02);
    expect(top.isAsleep).toBe(true);
  });
});

describe("a bullet", () => {
  const walls = {
    static: (world) => addStatic(world, box(v(0.005, 2, 2))),
    dynamic: (world) => addBody(world, box(v(0.005, 2, 2)), { mass: 50 }),
    mesh: (world) => addStatic(world, grid(4, 1), { rotation: turn(Z, Math.PI / 2) }),
  };
  const bullets = [sphere(0.01), box(v(0.02, 0.01, 0.01)), { kind: "capsule", radius: 0.005, length: 0.03 }];

  it.each(Object.keys(walls))("does not pass a thin %s wall", async (kind) => {
    const root = await openWorld();
    const dice = new Dice(1);
    for (let i = 0; i < 45; i++) {
      const world = root.createCompartment({ gravity: v() });
      const wall = walls[kind](world);
      const speed = [5, 30, 300, 1000, 100][i % 5];
      const bullet = addBody(world, bullets[i % 3], {
        mass: 0.01,
        position: v(-dice.between(0.05, 1.5), dice.between(-1, 1), dice.between(-1, 1)),
        rotation: dice.rotation(),
        linearVelocity: v(speed),
      });
      // One that glances off may leave past an edge.
      const path = await trace(world, 30, () => wall.frame.pointFromWorld(bullet.position));
      const across = path.map(({ x, y, z }) => (kind === "mesh" ? v(-y, x, z) : v(x, y, z)));
      expect(
        across.filter(({ x, y, z }) => x > 0 && Math.abs(y) < 2 && Math.abs(z) < 2),
        `shot ${i}`,
      ).toEqual([]);
      world.dispose();
    }
  });

  it("passes it below its continuousThreshold", async () => {
    const world = await openSpace();
    walls.static(world);
    const bullet = addBody(world, sphere(0.01), { position: v(-2), linearVelocity: v(300), continuousThreshold: 400 });
    await world.step(2);
    expectNear(bullet.position.x, 8, 1e-3);
  });
});

describe.each(["flush tiles", "a mesh"])("a body that slides over %s without friction", (ground) => {
  it.each([box(v(0.3, 0.3, 0.3)), sphere(0.3)])("keeps its speed, as a $kind", async (shape) => {
    const world = await openWorld();
    const material = { friction: 0 };
    if (ground === "a mesh") addStatic(world, grid(24, 1, { material }));
    else for (let x = -12; x <= 12; x++) addStatic(world, box(undefined, { material }), { position: v(x, -0.5, 0) });
    const body = addBody(world, { ...shape, material }, { position: v(-10, 0.3, 0.1), linearVelocity: v(5) });
    const heights = await trace(world, 240, () => body.position.y);
    expectVector(body.linearVelocity, v(5), 0.02);
    expect(Math.max(...heights)).toBeLessThan(0.302);
  });
});

describe("thousands of bodies on one spot", () => {
  it("stay finite and near", async () => {
    const world = await openWorld();
    const rescues = listen(world, "rescue");
    addFloor(world);
    const bodies = Array.from({ length: 2000 }, (_, i) =>
      addBody(world, i % 2 ? box() : sphere(), { position: v(0, 1, 0) }),
    );
    await world.step(10);
    expect(Math.max(...bodies.map(({ position }) => sizeOf(position)))).toBeLessThan(10);
    expect(rescues).toEqual([]);
  });
});
