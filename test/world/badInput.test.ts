import { describe, expect, it } from "vitest";
import { MODES, openWorld } from "./kit.js";
import { addBody, addStatic, box, buildYard, grid, sphere, v } from "./parts.js";

const adding = (options) => (world) => world.addActor(options);
const shaped = (shape) => (world) => world.addActor({ mass: 1, shapes: [sphere(), shape] });
const on = (name, act) => (world) => act(world.getActor(name), world);
const joining = (options) => on("bob", (b, world) => world.addJoint({ kind: "hinge", a: null, b, ...options }));

const MISTAKES: [string, (world) => unknown][] = [
  ["actor.mass or actor.density", adding({ shapes: [box()] })],
  ["actor.mass and actor.density", adding({ mass: 1, density: 1, shapes: [box()] })],
  ["actor.density", adding({ density: 1 })],
  ["actor.mass", adding({ mass: -1 })],
  ["actor.shapes", adding({ type: "static" })],
  ["actor.position", adding({ mass: 1, position: v(NaN) })],
  ["actor.rotation", adding({ mass: 1, rotation: { ...v(), w: 0 } })],
  ["actor.linearVelocity", adding({ type: "kinematic", linearVelocity: v(1) })],
  ["actor.frozenRotation[0]", adding({ mass: 1, frozenRotation: ["w"] })],
  ["masss", adding({ masss: 1 })],
  ["actor.shapes[1].radius", shaped(sphere(-1))],
  ["actor.shapes[1].halfExtents.y", shaped(box(v(1, NaN, 1)))],
  ["actor.shapes[1].points", shaped({ kind: "hull", points: [0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1] })],
  ["actor.shapes[1].kind", shaped(null)],
  ["actor.shapes[1] is a mesh", shaped(grid(1, 1))],
  ["actor.shapes[1].material.restitution", shaped(sphere(1, { material: { restitution: 2 } }))],
  ["actor.shapes[0].indices", (world) => addStatic(world, grid(1, 1, { indices: [0, 1, 9] }))],
  ['"static"', on("floor", (floor) => (floor.position = v(1)))],
  ['"static"', on("floor", (floor) => floor.moveTo(v(1)))],
  ['"static"', on("floor", (floor) => floor.applyForce(v(1)))],
  ["actor.type", on("floor", (floor) => floor.set({ type: "kinematic" }))],
  ["actor.shapes", on("floor", (floor) => floor.shapes[0].remove())],
  ["actor.mass", on("pusher", (pusher) => pusher.set({ type: "dynamic" }))],
  ["rotation", on("pusher", (pusher) => pusher.moveTo(v(1), v()))],
  ["point", on("bob", (bob) => bob.applyImpulse(v(1), v(Infinity)))],
  ["actor.iterations", on("bob", (bob) => bob.set({ mass: 5, iterations: 0.5 }))],
  ["joint.limits", joining({ limits: [1, -1] })],
  ["joint.axis", joining({ axis: v() })],
  ["joint.spring.stiffness", joining({ spring: {} })],
  ["joint.b", joining({ b: null })],
  ["field.radius", (world) => world.addField({ radius: -1 })],
  ["settings.timeStep", (world) => world.set({ gravity: v(), timeStep: 0 })],
  ["seconds", (world) => world.update(NaN)],
  ["direction", (world) => world.castRay(v(), v())],
  ["shape.kind", (world) => world.findOverlaps(grid(1, 1))],
];

describe.each(MODES)("in %s mode", (threading) => {
  it("each mistake throws at the call, names its field, and leaves the world unchanged", async () => {
    const world = await openWorld({ threading });
    buildYard(world);
    await world.step(10);
    const before = await world.snapshot();
    for (const [field, make] of MISTAKES) expect(() => make(world), field).toThrow(field);
    await expect(world.step(-1)).rejects.toThrow("count");
    expect(await world.snapshot()).toEqual(before);
  });

  it("a removed actor is refused by name, and leaves the heir of its id alone", async () => {
    const world = await openWorld({ threading, gravity: v() });
    const gone = addBody(world, box(), { name: "crate" });
    gone.remove();
    const heir = addBody(world, box());
    const uses = [
      () => gone.position,
      () => gone.applyImpulse(v(1)),
      () => gone.shapes[0].set({}),
      () => gone.remove(),
    ];
    for (const use of uses) expect(use).toThrow('"crate" has been removed');
    expect(() => world.addJoint({ kind: "fixed", a: gone, b: heir })).toThrow("joint.a has been removed");
    await world.step();
    expect(heir.position).toEqual(v());
  });
});

describe("a world", () => {
  it("refuses another's actor, and everything once it is disposed", async () => {
    const world = await openWorld();
    const other = world.createCompartment();
    const b = addBody(other, box());
    expect(() => world.addJoint({ kind: "fixed", a: null, b })).toThrow("joint.b is in another world");
    other.dispose();
    for (const use of [() => b.position, () => addBody(other, box()), () => other.update(1)])
      expect(use).toThrow("disposed");
  });

  it("refuses a field past its limit, also after a restore", async () => {
    const world = await openWorld();
    for (let i = 0; i < 256; i++) world.addField({});
    await world.restore(await world.snapshot());
    expect(() => world.addField({})).toThrow("may hold 256 force fields");
    world.fields[7].remove();
    expect(world.addField({}).isRemoved).toBe(false);
  });
});
