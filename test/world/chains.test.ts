// A light link under a great pull is the hardest case for joints. Nothing drives these chains, so they may not gain
// energy.
import { describe, expect, it } from "vitest";
import { expectNear } from "../support/near.js";
import { expectVector, listen, openSpace, openWorld, periodOf, trace } from "./kit.js";
import { G, addBody, addKinematic, box, distance, sizeOf, sphere, v } from "./parts.js";

/** Links of 1 kg in a row from the origin, which `root` holds. The last has the mass `load`. */
function addChain(world, options) {
  const { load, count = 20, pitch = 0.2, along = v(1), kind = "spherical", root = null, joint = {} } = options;
  const { shape = box(v(pitch / 2, 0.15 * pitch, 0.15 * pitch)) } = options;
  const at = (place) => v(along.x * pitch * place, along.y * pitch * place, along.z * pitch * place);
  const links = [];
  for (let i = 0; i < count; i++) {
    const mass = i === count - 1 ? load : 1;
    const b = addBody(world, { ...shape, mask: 0 }, { mass, position: at(i + 0.5), canSleep: false });
    const ends = kind === "distance" ? { anchor: at(Math.max(0, i - 0.5)) } : { anchor: at(i), axis: v(0, 0, 1) };
    world.addJoint({ kind, a: links.at(-1) ?? root, b, ...ends, ...joint });
    links.push(b);
  }
  return links;
}

function energyOf({ mass, inertia, massFrame, position, linearVelocity, angularVelocity }) {
  const { x, y, z } = massFrame.directionFromWorld(angularVelocity);
  const turning = inertia.x * x * x + inertia.y * y * y + inertia.z * z * z;
  return mass * G * position.y + (mass * sizeOf(linearVelocity) ** 2 + turning) / 2;
}

/** Lets a level chain fall for five seconds. Returns its furthest reach, as a multiple of its length. */
async function swing(options, settings = {}) {
  const world = await openWorld(settings);
  const rescues = listen(world, "rescue");
  const links = addChain(world, options);
  const length = links.length * (options.pitch ?? 0.2);
  const states = await trace(world, 5 / (settings.timeStep ?? 1 / 60), () => ({
    energy: links.reduce((sum, link) => sum + energyOf(link), 0),
    reach: Math.max(...links.map(({ position }) => sizeOf(position))),
  }));
  expect(rescues).toEqual([]);
  expect(Math.max(...states.map(({ energy }) => energy))).toBeLessThan(0.01 * options.load * G * length);
  return Math.max(...states.map(({ reach }) => reach)) / length;
}

describe("a chain with a thousand times a link's mass on its end", () => {
  it.each(["spherical", "hinge", "fixed", "distance"])("keeps its length on %s joints", async (kind) => {
    expect(await swing({ load: 1000, kind })).toBeLessThan(1.1);
  });

  it.each([
    ["three links", { count: 3 }],
    ["sixty links", { count: 60 }],
    ["small beads", { shape: sphere(0.02) }],
    ["limits", { joint: { swingLimit: 0.5, twistLimits: [-0.2, 0.2] } }],
  ])("keeps its length with %s", async (_, options) => {
    expect(await swing({ load: 1000, ...options })).toBeLessThan(1.1);
  });

  it("has the period of a pendulum, and keeps swinging", async () => {
    const world = await openWorld();
    const along = v(Math.sin(0.2), -Math.cos(0.2));
    const weight = addChain(world, { load: 1000, along, shape: sphere(0.02) }).at(-1);
    const places = await trace(world, 900, () => weight.position.x);
    const length = sizeOf(weight.position);
    expectNear(length, 3.9, 0.1);
    expectNear(periodOf(places), 2 * Math.PI * Math.sqrt(length / G) * (1 + 0.2 ** 2 / 16), 0.02);
    expectNear(Math.max(...places.slice(-240)), length * Math.sin(0.2), 0.03);
  });

  it("follows a holder that is jerked about at 20 m/s", async () => {
    const world = await openWorld();
    const root = addKinematic(world, sphere(0.1, { mask: 0 }));
    const links = addChain(world, { load: 1000, along: v(0, -1), root });
    for (let step = 0; step < 300; step++) {
      root.moveTo(v(Math.abs(((step + 15) % 60) - 30) / 3 - 5));
      await world.step();
      expect(Math.max(...links.map(({ position }) => distance(position, root.position)))).toBeLessThan(12);
    }
  });

  it("goes on from a snapshot bit for bit", async () => {
    const world = await openWorld();
    addChain(world, { load: 1000, shape: sphere(0.02) });
    await world.step(60);
    const bytes = await world.snapshot();
    const copy = await openWorld();
    await copy.restore(bytes);
    for (const each of [world, copy]) await each.step(30);
    expect(copy.actors.map(({ position }) => position)).toEqual(world.actors.map(({ position }) => position));
  });
});

describe("a chain that is loaded beyond what its substeps can hold", () => {
  // A joint gives way by F h² / m. The chain can stretch until, as a spring, it holds all the energy of the fall.
  it.each([
    { load: 1e4, timeStep: 1 / 60, iterations: 4, substeps: 32 },
    { load: 1e6, timeStep: 1 / 60, iterations: 4, substeps: 32 },
    { load: 1000, timeStep: 1 / 30, iterations: 1, substeps: 6 },
  ])("stretches like a spring with %o", async ({ load, substeps, ...settings }) => {
    const sag = (load * G * (settings.timeStep / substeps) ** 2) / 0.2;
    expect(await swing({ load }, settings)).toBeLessThan(1 + sag + Math.sqrt(sag * sag + 2 * sag));
  });
});

describe("a link with little inertia", () => {
  it("does not shake a chain of its like apart", async () => {
    expect(await swing({ load: 1, shape: sphere(0.02) })).toBeLessThan(1.05);
  });

  it("turns by its own inertia again once its load is gone", async () => {
    const world = await openSpace();
    const link = addBody(world, sphere(0.02), { position: v(1) });
    const joint = world.addJoint({ kind: "spherical", a: null, b: link, anchor: v() });
    for (let step = 0; step < 10; step++) {
      link.applyForce(v(1000));
      await world.step();
    }
    joint.remove();
    link.applyTorque(v(0, 0, 60 * link.inertia.z));
    await world.step();
    expectVector(link.angularVelocity, v(0, 0, 1), 1e-3);
  });
});
