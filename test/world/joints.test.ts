import { describe, expect, it } from "vitest";
import { expectNear } from "../support/near.js";
import { expectVector, listen, openSpace, openWorld, periodOf, trace } from "./kit.js";
import { G, addBody, addKinematic, box, distance, sizeOf, sphere, turn, v } from "./parts.js";

const Z = v(0, 0, 1);
const INERTIA = v(2, 2, 2);

async function wheelOn(settings, others = {}) {
  const world = await openSpace();
  const wheel = addBody(world, sphere(), { inertia: INERTIA, ...others });
  const joint = world.addJoint({ kind: "hinge", a: null, b: wheel, axis: Z, ...settings });
  return { world, wheel, joint };
}

/** Ten balls in a row along X, each joined to the last, and the first to the world. */
function addChain(world, kind, lastMass) {
  const links = [];
  for (let i = 0; i < 10; i++) {
    const b = addBody(world, sphere(0.2, { mask: 0 }), {
      mass: i === 9 ? lastMass : 1,
      position: v(0.25 + i / 2),
      canSleep: false,
    });
    world.addJoint({ kind, a: links.at(-1) ?? null, b, anchor: v(i / 2) });
    links.push(b);
  }
  return links[9];
}

describe("a spring", () => {
  it("on a slider has the period 2π √(m / k)", async () => {
    const world = await openSpace();
    const b = addBody(world, sphere(), { mass: 2, linearVelocity: v(1, 1, 1) });
    world.addJoint({ kind: "slider", a: null, b, spring: { stiffness: 50 } });
    expectNear(periodOf(await trace(world, 300, () => b.position.x)), 2 * Math.PI * Math.sqrt(2 / 50), 0.003);
    expectNear([b.position.y, b.position.z], [0, 0], 1e-4);
  });

  it("on a distance joint stretches by m g / k", async () => {
    const world = await openWorld();
    const b = addBody(world, sphere(), { position: v(0, -1, 0), canSleep: false });
    world.addJoint({ kind: "distance", a: null, b, spring: { stiffness: 100, damping: 10 } });
    await world.step(240);
    expectNear(b.position.y, -1 - G / 100, 1e-3);
  });

  it("on a hinge takes the long way round when a limit bars the short one", async () => {
    const { world, joint } = await wheelOn({ limits: [-3, 3], spring: { stiffness: 100, damping: 30, target: -2.8 } });
    await world.step(120);
    joint.set({ spring: { stiffness: 100, damping: 30, target: 2.8 } });
    await world.step(120);
    expectNear(joint.angle, 2.8, 0.02);
  });
});

describe("a motor", () => {
  it("speeds up at its torque over the inertia, and then holds its speed", async () => {
    const { world, wheel } = await wheelOn({ motor: { speed: 3, maxForce: 4 } });
    await world.step(60);
    expectVector(wheel.angularVelocity, v(0, 0, 2), 1e-3);
    await world.step(120);
    expectVector(wheel.angularVelocity, v(0, 0, 3), 1e-3);
  });

  it("keeps turning however slow it is, and sleeps once it is stopped", async () => {
    const { world, wheel, joint } = await wheelOn({ motor: { speed: 0.01 } });
    await world.step(300);
    expectNear(joint.angle, 0.05, 1e-3);
    joint.set({ motor: { speed: 0 } });
    await world.step(60);
    expect(wheel.isAsleep).toBe(true);
  });

  it("turns a body whose other axes are frozen", async () => {
    const frozen = { frozenPosition: ["z"], frozenRotation: ["x", "y"], rotation: turn(Z, 0.4) };
    const { world, wheel } = await wheelOn({ motor: { speed: 3, maxForce: 100 }, anchor: v(1, 0.5) }, frozen);
    await world.step(120);
    expectVector(wheel.angularVelocity, v(0, 0, 3), 0.02);
  });
});

describe("limits", () => {
  it.each([
    [-0.5, 1],
    [-Math.PI, Math.PI],
    [-3.1, 3.1],
    [0, 2 * Math.PI],
    [-6, 5],
  ])("of a hinge hold at %f and %f", async (lower, upper) => {
    const { world, wheel, joint } = await wheelOn({ limits: [lower, upper] });
    for (const limit of [upper, lower]) {
      joint.set({ motor: { speed: limit === upper ? 8 : -8, maxForce: 100 } });
      await world.step(150);
      expectVector(wheel.frame.directionToWorld(v(1)), v(Math.cos(limit), Math.sin(limit)), 0.01);
      expectNear(wheel.angularVelocity.z, 0, 0.01);
    }
  });

  it("on one side of a hinge leave the other side free", async () => {
    const { world, wheel } = await wheelOn({ limits: [0, Infinity] }, { angularVelocity: v(0, 0, 5) });
    await world.step(240);
    expectNear(wheel.angularVelocity.z, 5, 1e-3);
  });

  it("make a distance joint a rope", async () => {
    const world = await openWorld();
    const b = addBody(world, sphere(), { position: v(0, 1, 0) });
    world.addJoint({ kind: "distance", a: null, b, limits: [0, 2] });
    await world.step(180);
    expectVector(b.position, v(0, -2, 0), 2e-3);
  });

  it("keep a spherical joint within its cone", async () => {
    const world = await openWorld();
    const b = addBody(world, sphere(0.2), { position: v(1), linearVelocity: v(0, 0, 2) });
    world.addJoint({ kind: "spherical", a: null, b, anchor: v(), swingLimit: 0.5 });
    const swings = await trace(world, 120, () => Math.acos(b.frame.directionToWorld(v(1)).x));
    expectNear(Math.max(...swings), 0.5, 0.01);
  });

  it("apply to each coordinate of a six-axis joint", async () => {
    const world = await openWorld({ gravity: v(5, -5, 5) });
    const b = addBody(world, sphere());
    world.addJoint({ kind: "sixDof", a: null, b, x: { limits: [-1, 0.5] }, y: "free" });
    await world.step(60);
    expectVector(b.position, v(0.5, -2.5, 0), 0.01);
  });
});

describe("a joint with a break force", () => {
  it.each([0.95, 1.05])("of %f times its load breaks only if that is less than 1", async (share) => {
    const world = await openWorld();
    const breaks = listen(world, "jointBreak");
    const b = addBody(world, sphere(), { mass: 2 });
    const joint = world.addJoint({ kind: "fixed", a: null, b, breakForce: share * 2 * G });
    await world.step(60);
    expect([joint.isBroken, b.position.y < -1]).toEqual([share < 1, share < 1]);
    expect(breaks).toEqual(share < 1 ? [joint] : []);
  });

  it.each([0.95, 1.05])("does the same for %f times its torque", async (share) => {
    const world = await openWorld();
    const b = addBody(world, sphere(), { position: v(2) });
    const joint = world.addJoint({ kind: "fixed", a: null, b, anchor: v(), breakTorque: share * 2 * G });
    await world.step(60);
    expect(joint.isBroken).toBe(share < 1);
  });
});

describe("a small ball that is welded at the end of a long lever", () => {
  it("sags less than a step's fall, even in one iteration", async () => {
    const world = await openWorld({ iterations: 1 });
    const b = addBody(world, sphere(0.2), { position: v(1) });
    world.addJoint({ kind: "fixed", a: null, b, anchor: v() });
    await world.step(120);
    expectVector(b.position, v(1), G / 60 ** 2);
  });
});

describe("ten links", () => {
  it("that are welded into a beam come to rest", async () => {
    const world = await openWorld();
    const tip = addChain(world, "fixed", 1);
    await world.step(3600);
    expect(sizeOf(tip.linearVelocity)).toBeLessThan(0.05);
    expect(tip.position.x).toBeGreaterThan(4.4);
  });

  it("swing a weight a hundred times their own, and stretch little", async () => {
    const world = await openWorld();
    const weight = addChain(world, "spherical", 100);
    const reach = await trace(world, 900, () => sizeOf(weight.position));
    expect(Math.max(...reach)).toBeLessThan(1.1 * 4.75);
  });
});

describe("two joined bodies", () => {
  it.each([false, true])("push each other apart only if collides is true (%s)", async (collides) => {
    const world = await openSpace();
    const [a, b] = [0, 0.5].map((x) => addBody(world, sphere(), { position: v(x) }));
    world.addJoint({ kind: "slider", a, b, collides });
    await world.step(60);
    expectNear(distance(a.position, b.position), collides ? 1 : 0.5, 0.01);
  });

  it("pull on each other whatever their dominance", async () => {
    const world = await openSpace();
    const a = addBody(world, sphere(), { dominance: 5 });
    const b = addBody(world, sphere(), { position: v(2), linearVelocity: v(2) });
    world.addJoint({ kind: "fixed", a, b });
    await world.step(10);
    expectVector(a.linearVelocity, v(1), 1e-3);
  });

  it("wake when the kinematic one moves, and part when it is removed", async () => {
    const world = await openWorld();
    const a = addKinematic(world, box());
    const b = addBody(world, sphere(), { position: v(0, -2, 0) });
    const joint = world.addJoint({ kind: "fixed", a, b });
    await world.step(60);
    expect(b.isAsleep).toBe(true);
    a.moveTo(v(1));
    await world.step(30);
    expectVector(b.position, v(1, -2, 0), 0.01);
    await world.step(60);
    a.remove();
    await world.step(60);
    expect([joint.isRemoved, b.position.y < -6]).toEqual([true, true]);
  });
});
