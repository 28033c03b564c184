import { describe, expect, it } from "vitest";
import { expectNear } from "../support/near.js";
import { expectVector, listen, openSpace, openWorld, trace } from "./kit.js";
import {
  G,
  TETRAHEDRON,
  addBody,
  addFloor,
  addKinematic,
  addStatic,
  box,
  sizeOf,
  sphere,
  turn,
  v,
  xyz,
} from "./parts.js";

const Y = v(0, 1, 0);
const Z = v(0, 0, 1);

describe("an actor", () => {
  it("is found by name, keeps its userData, and falls without a shape", async () => {
    const world = await openWorld();
    const userData = {};
    const actor = world.addActor({ mass: 1, name: "point", userData });
    await world.step(60);
    expect(world.getActor("point")).toBe(actor);
    expect(actor.userData).toBe(userData);
    expectNear(actor.linearVelocity.y, -G, 1e-3);
  });

  it("shows what was written before any step has taken it", async () => {
    const world = await openWorld();
    const actor = addBody(world, box());
    actor.position = v(1, 2, 3);
    actor.linearVelocity = v(4);
    expect([actor.position, actor.linearVelocity]).toEqual([v(1, 2, 3), v(4)]);
  });

  it("stops when made kinematic, and forgets its forces", async () => {
    const world = await openSpace();
    const actor = addBody(world, box(), { linearVelocity: v(1) });
    actor.applyForce(v(100));
    actor.set({ type: "kinematic" });
    expect(actor.linearVelocity).toEqual(v());
    await world.step(5);
    actor.set({ type: "dynamic" });
    await world.step(5);
    expectVector(actor.position, v(), 0);
  });

  it("is thrown when made dynamic on the move", async () => {
    const world = await openSpace();
    const actor = addKinematic(world, box(), { mass: 1 });
    actor.moveTo(v(1));
    await world.step(30);
    actor.set({ type: "dynamic" });
    await world.step(30);
    expectVector(actor.position, v(2), 1e-3);
  });
});

describe("a kinematic actor", () => {
  it("pushes dynamic actors, and ignores forces, statics and its own kind", async () => {
    const world = await openSpace();
    const pusher = addKinematic(world, box());
    const other = addKinematic(world, box(), { position: v(1.5) });
    addStatic(world, box(), { position: v(1.2) });
    const ball = addBody(world, sphere(), { position: v(3), isAsleep: true });
    pusher.applyImpulse(v(0, 100));
    pusher.moveTo(v(4));
    await world.step(120);
    expect([pusher.position, other.position]).toEqual([v(4), v(1.5)]);
    expectNear([ball.position.x, ball.linearVelocity.x], [5, 2], 0.01);
  });

  it("reaches a target from beforeStep in that step", async () => {
    const world = await openSpace();
    const actor = addKinematic(world, box());
    world.on("beforeStep", () => actor.moveTo(v(world.time + 1 / 60)));
    await world.step(60);
    expectVector(actor.linearVelocity, v(1), 1e-3);
  });

  it("carries its rider, who sleeps while the same target is given again", async () => {
    const world = await openWorld();
    const deck = addKinematic(world, box(v(3, 0.5, 3), { position: v(0.3, 0, 0.1), rotation: turn(Y, 0.7) }), {
      mass: 5,
    });
    const rider = addBody(world, box(), { position: Y });
    world.on("beforeStep", () => deck.moveTo(v((1 - Math.cos(Math.min(world.time, Math.PI))) / 2, 0, 0)));
    await world.step(300);
    expectVector(rider.position, v(1, 1, 0), 0.01);
    expect(rider.isAsleep).toBe(true);
  });

  it("wakes a sleeper that it reaches in one step", async () => {
    const world = await openSpace();
    const actor = addKinematic(world, sphere());
    const ball = addBody(world, sphere(), { position: v(5), isAsleep: true });
    await world.step();
    actor.moveTo(v(4.3));
    await trace(world, 30, () => 0);
    expect(ball.position.x).toBeGreaterThan(5.29);
  });
});

describe("mass", () => {
  it("comes from density and shapes, with the centre and the moments", async () => {
    const world = await openWorld();
    const shapes = [
      box(undefined, { position: v(1) }),
      box(undefined, { position: v(3) }),
      sphere(9, { isTrigger: true }),
    ];
    const actor = world.addActor({ density: 3, shapes });
    expectNear([actor.mass, ...xyz(actor.inertia).sort()], [6, 1, 7, 7], 1e-6);
    expectVector(actor.massFrame.position, v(2), 1e-6);
    actor.shapes[1].remove();
    await world.step(0);
    expectNear([actor.mass, actor.massFrame.position.x, actor.position.x], [3, 1, 0], 1e-6);
  });

  it.each([
    [sphere(2), (32 / 3) * Math.PI],
    [{ kind: "capsule", radius: 1, length: 2 }, (10 / 3) * Math.PI],
    [{ kind: "hull", points: TETRAHEDRON }, 1 / 6],
  ])("of %o follows its volume", async (shape, volume) => {
    expectNear((await openWorld()).addActor({ density: 1, shapes: [shape as never] }).mass, volume, 1e-5);
  });

  it("can be given with its centre and inertia, about which the actor then turns", async () => {
    const world = await openSpace();
    const actor = addBody(world, box(), { centerOfMass: v(1), inertia: v(1, 2, 4) });
    actor.applyAngularImpulse(v(0, 0, 4 * Math.PI));
    await world.step(60);
    expectVector(actor.position, v(2), 1e-3);
  });
});

describe("frames", () => {
  it("convert between the world, an actor and a shape", async () => {
    const world = await openWorld();
    const shape = box(undefined, { position: v(1), rotation: turn(Z, Math.PI / 2) });
    const actor = addBody(world, shape, { position: v(0, 0, 5), rotation: turn(Z, Math.PI / 2) });
    expectVector(actor.frame.pointToWorld(v(2)), v(0, 2, 5), 1e-6);
    expectVector(actor.massFrame.position, v(0, 1, 5), 1e-6);
    expectVector(actor.shapes[0].frame.pointFromWorld(v(-1, 1, 5)), v(1), 1e-6);
    expectVector(actor.shapes[0].frame.directionToWorld(v(1)), v(-1), 1e-6);
  });
});

describe("materials", () => {
  it.each([
    ["average", 0.4],
    ["min", 0.2],
    ["multiply", 0.12],
    ["max", 0.6],
  ])("combine by %s", async (frictionCombine, friction) => {
    const world = await openWorld();
    addFloor(world, { material: { friction: 0.2, frictionCombine } });
    const shape = box(undefined, { material: { friction: 0.6 } });
    const crate = addBody(world, shape, { position: v(0, 0.5), linearVelocity: v(5) });
    await world.step(30);
    expectNear(crate.linearVelocity.x, 5 - (friction * G) / 2, 0.02);
  });
});

describe("motion", () => {
  it("answers forces for one step, and impulses at a point", async () => {
    const world = await openSpace();
    const actor = addBody(world, sphere(), { mass: 2, inertia: v(4, 4, 4) });
    actor.applyForce(v(120));
    actor.applyTorque(v(240));
    actor.applyImpulse(v(0, 2), v(6));
    await world.step(10);
    expectVector(actor.linearVelocity, v(1, 1), 1e-5);
    expectVector(actor.angularVelocity, v(1, 0, 3), 1e-5);
  });

  it("decays at the damping rates, within the most spin, with gravity off", async () => {
    const world = await openWorld();
    const start = { linearVelocity: v(3), angularVelocity: v(50), gravityScale: 0, maxAngularVelocity: 5 };
    const actor = addBody(world, sphere(), { ...start, linearDamping: 1, angularDamping: 2 });
    await world.step(60);
    expectVector(actor.linearVelocity, v(3 / Math.E), 0.01);
    expectVector(actor.angularVelocity, v(5 / Math.E ** 2), 0.01);
  });

  it("is finer for an actor with more iterations", async () => {
    const world = await openWorld();
    const actors = [1, 30].map((iterations) => world.addActor({ mass: 1, iterations }));
    await world.step(60);
    expectNear(
      actors.map(({ position }) => position.y),
      [60, 1800].map((parts) => (-G / 2) * (1 + 1 / parts)),
      1e-3,
    );
  });

  it("that runs away is stopped and reported, and its joints and contacts work afterwards", async () => {
    const world = await openWorld();
    const rescues = listen(world, "rescue");
    addFloor(world);
    const [a, b] = [0, 2].map((x) => addBody(world, box(), { mass: 1e-12, position: v(x, 0.5) }));
    world.addJoint({ kind: "fixed", a, b });
    await world.step(5);
    a.applyImpulse(v(1e9, -1e9));
    await world.step(60);
    expect(rescues.length).toBe(2);
    expectVector(b.position, v(2, 0.5), 0.01);
  });
});

describe("frozen axes", () => {
  it("leave a tilted body the moment that it has about the free one, and its spin", async () => {
    const world = await openSpace();
    const tilted = { inertia: v(1, 5, 5), rotation: turn(Z, Math.PI / 4), frozenRotation: ["x", "z"] };
    const actor = addBody(world, box(), tilted);
    actor.applyAngularImpulse(v(7, 9, 7));
    await world.step(300);
    expectVector(actor.angularVelocity, v(0, 3, 0), 1e-3);
  });

  it("keep a lopsided body in its plane as it lands", async () => {
    const world = await openWorld();
    addFloor(world, { rotation: turn(v(1), 0.2) });
    const flat = { frozenPosition: ["z"], frozenRotation: ["x", "y"], centerOfMass: v(0.2, 0.1, 0.3) };
    const actor = addBody(world, box(), { ...flat, position: v(0, 2), rotation: turn(Z, 0.6) });
    await world.step(300);
    expectNear([actor.position.z, actor.rotation.x, actor.rotation.y], [0, 0, 0], 1e-6);
    expect(actor.isAsleep).toBe(true);
  });

  it("do not fling a body that overlaps along one", async () => {
    const world = await openWorld();
    addFloor(world, { rotation: turn(Z, 1e-4) });
    const actor = addBody(world, box(), {
      position: v(0, 0.45),
      frozenPosition: ["y"],
      frozenRotation: ["x", "y", "z"],
    });
    await world.step(60);
    expectVector(actor.position, v(0, 0.45), 1e-3);
  });
});

describe("sleep", () => {
  async function sleepingPair() {
    const world = await openWorld();
    const base = addStatic(world, box(v(9, 0.5, 9)), { position: v(0, -0.5) });
    const [low, high, apart] = [v(0, 0.5), v(0, 1.5), v(5, 0.5)].map((position) => addBody(world, box(), { position }));
    const sleeps = listen(world, "sleep");
    await world.step(60);
    expect(sleeps.length).toBe(3);
    return { world, base, low, high, apart, wakes: listen(world, "wake") };
  }

  it("ends for a whole island, whose actors are then the ones that moved", async () => {
    const { world, low, high, wakes } = await sleepingPair();
    await world.step();
    expect(world.getMovedActors()).toEqual([]);
    high.wake(2);
    await world.step(100);
    expect([wakes, world.getMovedActors()]).toEqual([
      [high, low],
      [low, high],
    ]);
    await world.step(30);
    expect(low.isAsleep).toBe(true);
  });

  it("ends for what rested on a removed actor, and not for that actor", async () => {
    const { world, low, high, wakes } = await sleepingPair();
    low.remove();
    await world.step(60);
    expect(wakes).toEqual([high]);
    expectNear(high.position.y, 0.5, 1e-3);
  });

  it("ends when the ground is lowered a little", async () => {
    const { world, base, apart } = await sleepingPair();
    base.shapes[0].set({ position: v(0, -0.01) });
    await world.step(60);
    expectNear(apart.position.y, 0.49, 1e-3);
  });

  it("can be asked for in mid-air, until gravity changes", async () => {
    const world = await openWorld();
    const actor = addBody(world, box(), { linearVelocity: v(1) });
    actor.sleep();
    await world.step(10);
    expect(actor.position).toEqual(v());
    world.set({ gravity: v(0, 1) });
    await world.step(60);
    expectVector(actor.linearVelocity, Y, 1e-4);
  });

  it.each([
    [{}, false],
    [{ sleepLinearThreshold: 0.3 }, true],
    [{ sleepLinearThreshold: 0.3, sleepDelay: 2 }, false],
    [{ sleepLinearThreshold: 0.3, canSleep: false }, false],
    [{ sleepLinearThreshold: 0.3, angularVelocity: v(0.2) }, false],
    [{ sleepEnergyThreshold: 0.021 }, true],
    [{ sleepEnergyThreshold: 0.019 }, false],
  ])("comes within a second at 0.2 m/s with %o: %s", async (settings, sleeps) => {
    const world = await openSpace();
    const actor = addBody(world, box(), { linearVelocity: v(0.2), ...settings });
    await world.step(60);
    expect(actor.isAsleep).toBe(sleeps);
  });

  it.each([false, true])("comes to a trembling body only with sleepFilter (%s)", async (sleepFilter) => {
    const world = await openSpace();
    const b = addBody(world, sphere(), { linearVelocity: v(0.2), sleepFilter });
    world.addJoint({ kind: "slider", a: null, b, spring: { stiffness: 400 } });
    await world.step(90);
    expect(b.isAsleep).toBe(sleepFilter);
  });

  it("is hastened by sleepDamping", async () => {
    const world = await openSpace();
    const actor = addBody(world, box(), { linearVelocity: v(0.04), sleepDamping: 3 });
    await world.step(20);
    expectNear(sizeOf(actor.linearVelocity), 0.04 / Math.E, 1e-3);
  });
});

describe("filtering", () => {
  it("lets a body through once the floor's mask leaves out its groups", async () => {
    const world = await openWorld();
    const floor = addFloor(world);
    const [kept, dropped] = [1, 2 ** 31].map((groups, i) =>
      addBody(world, box(undefined, { groups }), { position: v(2 * i, 0.5) }),
    );
    await world.step(60);
    floor.shapes[0].set({ mask: 1 });
    await world.step(60);
    expectNear([kept.position.y, dropped.position.y], [0.5, 0.5 - G / 2], 0.02);
  });

  it("leaves a dominant body unmoved by a heavier one", async () => {
    const world = await openSpace();
    const light = addBody(world, sphere(), { dominance: 1, linearVelocity: v(1) });
    const heavy = addBody(world, sphere(), { mass: 100, position: v(2), linearVelocity: v(-1) });
    await world.step(60);
    expectNear([light.linearVelocity.x, heavy.linearVelocity.x], [1, 1], 1e-3);
  });
});

describe("wind and fields", () => {
  it("bring each actor to the wind's speed at its own rate", async () => {
    const world = await openSpace();
    const actors = [0, 1, 2].map((windResponse) => world.addActor({ mass: 1, windResponse, isAsleep: true }));
    world.set({ wind: { velocity: v(5) } });
    await world.step(60);
    expectNear(
      actors.map(({ linearVelocity }) => linearVelocity.x),
      [0, 1, 2].map((rate) => 5 * (1 - Math.exp(-rate))),
      0.03,
    );
  });

  it("gust within their share", async () => {
    const world = await openSpace({ wind: { velocity: v(4), gust: 0.5, gustPeriod: 1 } });
    const leaf = world.addActor({ mass: 1, windResponse: 60 });
    world.on("beforeStep", () => (leaf.linearVelocity = v()));
    const speeds = await trace(world, 300, () => leaf.linearVelocity.x);
    expectNear([Math.min(...speeds), Math.max(...speeds)], [2.5, 5.5], 0.5);
  });

  it.each([
    [{ push: v(0, 3) }, v(0, 3)],
    [{ push: v(0, 3), isForce: true }, v(0, 1.5)],
    [{ radial: -4, radius: 4, falloff: 1 }, v(-3)],
    [{ vortex: v(0, 2) }, v(0, 0, -2)],
    [{ radial: 4, radius: 0.5 }, v()],
    [{ radial: 4, vortex: Y, position: v(1) }, v()],
  ])("of %o give the acceleration %o", async (settings, { x, y, z }) => {
    const world = await openSpace();
    const actor = world.addActor({ mass: 2, position: v(1), fieldResponse: 60, isAsleep: true });
    const field = world.addField(settings);
    await world.step();
    field.remove();
    await world.step();
    expectVector(actor.linearVelocity, v(x, y, z), 1e-4);
  });

  it("with drag give a falling body the speed g / drag", async () => {
    const world = await openWorld();
    const actor = world.addActor({ mass: 1 });
    world.addField({ drag: 5 });
    await world.step(180);
    expectNear(actor.linearVelocity.y, -G / 5, 1e-3);
  });
});
