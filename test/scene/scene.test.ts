import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { Garment } from "../../src/entries/cloth.js";
import { drawn } from "../garment/support.js";
import { positionOf } from "../support/rigs.js";
import { HAIR_RADIUS, HEAD_RADIUS, PLACES, apart, ball, boneOf, standing, sway, theatre } from "./support.js";

const cape = (model) => drawn(model, model.mesh.metadata.meshes[1]);
const lowest = (points) => Math.min(...points.map(({ y }) => y));
const DOWN = { x: 0, y: -1, z: 0 };

describe.each(Object.entries(PLACES))("a model %s", (_name, place) => {
  it("has its hair, its garment and a prop held up by the floor", async () => {
    const { runtime, model, world, run, point, local, unit, bone } = await standing(place);
    new Garment(model, { material: "cloth" });
    const prop = world.addActor({ mass: 1, position: point(-4, 8, 0), shapes: ball(0.5 * unit) });
    runtime.physics.groundHeight = point(0, 5, 0).y;
    // It crouches and steps aside, so that the strand is laid down and not stood on its end.
    await run(180, (frame) => {
      const done = Math.min(1, frame / 60);
      boneOf(model, "root").linkedBone.position = new Vector3(2 * done, -3 * done, done);
    });
    expect(bone("tip").y).toBeCloseTo(5 + HAIR_RADIUS, 1);
    expect(lowest(cape(model))).toBeGreaterThan(5);
    expect(lowest(cape(model))).toBeLessThan(5.2);
    expect(local(prop.position).y).toBeCloseTo(5.5, 1);
  });

  it("has hair and cloth blown the same way", async () => {
    const { runtime, model, run, vector, bone } = await standing(place);
    new Garment(model, { material: "cloth" });
    runtime.physics.wind = { velocity: vector(20, 0, 20) };
    await run(240);
    const hem = cape(model).at(-1);
    expect(Math.min(bone("tip").x, bone("tip").z - 2)).toBeGreaterThan(0.5);
    expect(hem.z).toBeGreaterThan(5.3);
  });

  it("has a body pushed by name, and by a field", async () => {
    const { model, world, run, point, vector, local, unit, bone } = await standing(place);
    const tip = model.getBody("hair4");
    expect(apart(local(tip.position), { x: 0, y: 6.5, z: 2 })).toBeLessThan(0.1);
    tip.applyImpulse(vector(10, 0, 0));
    await run(6);
    expect(bone("tip").x).toBeGreaterThan(0.3);
    // A level pull as strong as gravity holds a strand at 45°.
    const pull = 98 * (place.host ?? 1);
    world.addField({ position: point(0, 8, 2), radius: 10 * unit, push: vector(-pull, 0, 0), drag: 3 });
    await run(240);
    expect(bone("tip").x / (10 - bone("tip").y)).toBeCloseTo(-1, 1);
  });

  it("has its hair struck by a ball, and tells of it", async () => {
    const { world, run, point, vector, local, unit, bone } = await standing(place);
    const thrown = { mass: 2, gravityScale: 0, contactEvents: ["begin"], shapes: ball(0.4 * unit) };
    const actor = world.addActor({ ...thrown, position: point(-3, 6.5, 2), linearVelocity: vector(20, 0, 0) });
    const contacts = [];
    world.on("contactBegin", (contact) => contacts.push(contact));
    await run(16);
    const [{ a, b, points }] = contacts;
    expect([a.body, b.body].map(({ name }) => name).sort()).toEqual(["", "hair4"]);
    expect(apart(local(points[0].position), { x: -HAIR_RADIUS, y: 6.5, z: 2 })).toBeLessThan(0.4);
    expect(bone("tip").x).toBeGreaterThan(0.5);
    expect(Math.abs(actor.linearVelocity.x)).toBeLessThan(16 * unit);
  });

  it("bounces a ball off its head", async () => {
    const { world, run, point, vector, unit } = await standing(place);
    const shapes = ball(0.4 * unit, { restitution: 0.5, restitutionCombine: "max" });
    const actor = world.addActor({ mass: 1, gravityScale: 0, shapes, position: point(0, 13, 0) });
    actor.linearVelocity = vector(0, -30, 0);
    await run(15);
    expect(actor.linearVelocity.y / unit).toBeCloseTo(15, 0);
  });

  it("is found by rays and overlaps", async () => {
    const { model, world, point, local, unit } = await standing(place);
    const hit = await world.castRay(point(0, 20, 0), DOWN);
    expect(hit.shape.body).toBe(model.getBody("head"));
    expect(local(hit.position).y).toBeCloseTo(10 + HEAD_RADIUS, 2);
    expect(hit.shape.geometry.radius / unit).toBeCloseTo(HEAD_RADIUS, 5);
    const shapes = await world.findOverlaps({ kind: "sphere", radius: 0.2 * unit, position: point(4.4, 9, 0) });
    expect(shapes.map(({ body }) => body.name)).toEqual(["hand"]);
  });

  it("has its hair dragged by a spring", async () => {
    const { model, world, run, point, unit, bone } = await standing(place);
    const tip = model.getBody("hair4");
    const grip = world.addActor({ type: "kinematic", position: tip.position });
    const spring = { stiffness: 3000, damping: 60, target: 0 };
    const joint = world.addJoint({ kind: "sixDof", a: grip, b: tip, ...loose({ spring }) });
    await run(120, (frame) => grip.moveTo(point(Math.min(2, frame / 10), 8, 2)));
    expect(apart(bone("tip"), { x: 2, y: 8, z: 2 })).toBeLessThan(0.2);
    expect(apart(joint.frameA.position, joint.frameB.position) / unit).toBeLessThan(0.2);
  });

  it.each(["hand", "hair4"])("keeps a prop on its %s through a dance, a reset and teleports", async (name) => {
    const { model, mesh, world, run, unit } = await standing(place);
    const body = model.getBody(name);
    const { x, y, z } = body.position;
    const prop = world.addActor({ mass: 0.2, position: { x, y: y - unit, z }, shapes: ball(0.2 * unit) });
    world.addJoint({ kind: "spherical", a: body, b: prop, anchor: body.position });
    let [widest, fastest] = [0, 0];
    await run(200, (frame) => {
      sway(model, frame / 60 + (frame > 50 ? 1 : 0));
      if (frame === 51) model.initializePhysics();
      if (frame === 100) mesh.position.x += 100 * unit;
      if (frame === 150) mesh.position.z += 3000 * unit;
      widest = Math.max(widest, Math.abs(apart(prop.position, body.position) / unit - 1));
      fastest = Math.max(fastest, apart(prop.linearVelocity, Vector3.ZeroReadOnly) / unit);
    });
    expect(widest).toBeLessThan(0.25);
    expect(fastest).toBeLessThan(30);
  });
});

const loose = (axis) => ({ x: axis, y: axis, z: axis, twist: "free", swingY: "free", swingZ: "free" });

describe("a dance", () => {
  it("keeps every bit under no wind, and over a floor that nothing touches", async () => {
    const dance = async (settings) => {
      const { runtime, add, run } = await theatre();
      Object.assign(runtime.physics, settings);
      const model = await add({ def: characterPmx(), motion: danceVmd() });
      await runtime.playAnimation();
      await run(150);
      return [...model.worldTransformMatrices];
    };
    const plain = await dance({});
    expect(await dance({ groundHeight: 0, wind: { velocity: Vector3.Zero(), gust: 1 } })).toEqual(plain);
    expect(await dance({ iterations: 4 })).not.toEqual(plain);
  });
});

describe("gusts", () => {
  it("reach models that were made at different times together", async () => {
    const { runtime, add, run } = await theatre();
    runtime.physics.wind = { velocity: { x: 20, y: 0, z: 0 }, gust: 1 };
    const models = [await add()];
    await run(77);
    models.push(await add());
    await run(400);
    const trail = [];
    await run(180, () => trail.push(models.map((model) => positionOf(boneOf(model, "tip")).x)));
    expect(Math.max(...trail.map(([a]) => a)) - Math.min(...trail.map(([a]) => a))).toBeGreaterThan(0.5);
    expect(Math.max(...trail.map(([a, b]) => Math.abs(a - b)))).toBeLessThan(0.1);
  });
});

describe("the ground", () => {
  it("holds hair up from the first frame after a reset", async () => {
    const { runtime, add, run } = await theatre();
    const model = await add();
    runtime.physics.groundHeight = 8;
    boneOf(model, "hair1").linkedBone.rotation = new Vector3(-1.4, 0, 0);
    await run(2);
    expect(positionOf(boneOf(model, "tip")).y).toBeCloseTo(8 + HAIR_RADIUS, 1);
  });

  it("lifts hair that the animation puts under it", async () => {
    const { runtime, add, run } = await theatre();
    const model = await add();
    runtime.physics.groundHeight = 8;
    boneOf(model, "hair1").linkedBone.rotation = new Vector3(-0.2, 0, 0);
    await run(2);
    expect(positionOf(boneOf(model, "tip")).y).toBeGreaterThan(8);
  });

  it("can be found, and neither removed nor changed", async () => {
    const { runtime, world, run } = await standing();
    runtime.physics.groundHeight = 1;
    await run();
    const { shape, position } = await world.castRay({ x: 20, y: 5, z: 0 }, DOWN);
    expect([shape.body.name, shape.body.type, position.y]).toEqual(["ground", "static", 1]);
    expect(world.actors).toEqual([]);
    expect(() => shape.set({ mask: 0 })).toThrow(/groundHeight/);
    expect(() => shape.remove()).toThrow(/groundHeight/);
  });

  it("wakes what sleeps on it when it moves or goes", async () => {
    const { runtime, world, run } = await standing();
    const prop = world.addActor({ mass: 1, position: { x: 20, y: 0.5, z: 0 }, shapes: ball(0.5) });
    for (const height of [0, -2, -1.8]) {
      runtime.physics.groundHeight = height;
      await run(90);
      expect(prop.position.y).toBeCloseTo(height + 0.5, 1);
      expect(prop.isAsleep).toBe(true);
    }
    runtime.physics.groundHeight = null;
    await run(30);
    expect(prop.position.y).toBeLessThan(-10);
  });
});

describe("props", () => {
  it("can be joined to a model before its first frame", async () => {
    const { add, run } = await theatre();
    const model = await add({ arrange: (mesh) => mesh.position.set(5, 0, 0) });
    const prop = model.world.addActor({ mass: 1, position: { x: 9, y: 8, z: 0 } });
    model.world.addJoint({ kind: "fixed", a: model.getBody("hand"), b: prop });
    expect((await model.world.castRay({ x: 9, y: 20, z: 0 }, DOWN)).shape.body.name).toBe("hand");
    await run(2);
    expect(apart(prop.position, { x: 9, y: 8, z: 0 })).toBeLessThan(0.05);
  });

  it("stay where they are in the scene when the model leaves, or is scaled or mirrored", async () => {
    const { runtime, world, mesh, run } = await standing();
    runtime.physics.groundHeight = 0;
    const position = { x: 20, y: 0.5, z: 3 };
    const prop = world.addActor({ mass: 1, position, shapes: ball(0.5) });
    for (const change of [() => (mesh.position.x = 2000), () => mesh.scaling.setAll(2), () => (mesh.scaling.x *= -1)]) {
      change();
      await run(20, () => expect(apart(prop.position, position)).toBeLessThan(0.05));
    }
  });

  it("keep their place on a hand when the model is scaled", async () => {
    const { model, world, mesh, run } = await standing();
    const prop = world.addActor({ mass: 1, position: { x: 5, y: 9, z: 0 } });
    world.addJoint({ kind: "fixed", a: model.getBody("hand"), b: prop });
    await run(5);
    mesh.scaling.setAll(3);
    await run(3);
    expect(apart(prop.position, { x: 15, y: 27, z: 0 })).toBeLessThan(0.1);
  });

  it("fall when the model that held them is destroyed, in a world that lasts", async () => {
    const { runtime, model, world, run, point } = await standing(PLACES["in a smaller model's world"]);
    const [hand, prop] = [model.getBody("hand"), world.addActor({ mass: 1, position: point(4, 8, 0) })];
    const joint = world.addJoint({ kind: "fixed", a: hand, b: prop });
    await run(5);
    runtime.destroyMmdModel(model);
    await run(30);
    expect([hand.isRemoved, joint.isRemoved, world.isDisposed]).toEqual([true, true, false]);
    expect(prop.position.y).toBeLessThan(4);
    expect(() => hand.applyImpulse(DOWN)).toThrow(/removed/);
  });
});

describe.each(["inline", "transfer"])("a listener, with threading %s", (threading) => {
  const EVENTS = ["frame", "beforeStep", "contactBegin"];
  const listening = async (event, act) => {
    const stage = await standing({}, threading);
    const { world, model } = stage;
    const prop = world.addActor({
      mass: 1,
      position: { x: 0, y: 11.5, z: 0 },
      shapes: ball(0.4),
      contactEvents: ["begin"],
    });
    world.addJoint({ kind: "distance", a: model.getBody("hand"), b: prop });
    const stop = world.on(event, () => {
      stop();
      act(stage);
    });
    return stage;
  };

  it.each(EVENTS)("may destroy the model on %s, and the next one is sound", async (event) => {
    const { add, run, world } = await listening(event, ({ runtime, model }) => runtime.destroyMmdModel(model));
    const other = await add();
    await run(20, undefined, 30);
    expect(world.isDisposed).toBe(true);
    const next = await add();
    await run(20);
    expect([...next.worldTransformMatrices].every(Number.isFinite)).toBe(true);
    expect(next.world.bodies).toHaveLength(6);
    expect(apart(next.getBody("hair4").position, other.getBody("hair4").position)).toBeLessThan(0.05);
  });

  it.each(EVENTS)("may dispose the runtime on %s", async (event) => {
    const { run } = await listening(event, ({ runtime }) => runtime.dispose());
    await expect(run(20)).rejects.toThrow(/disposed/);
  });

  it("may make a garment before a step", async () => {
    const { run, model } = await listening("beforeStep", ({ model }) => new Garment(model, { material: "cloth" }));
    await run(20);
    expect(lowest(cape(model))).toBeCloseTo(6, 1);
  });
});
