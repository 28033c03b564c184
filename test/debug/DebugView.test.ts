import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createHeadless } from "../../scenes/harness/headless.js";
import { DebugView } from "../../src/entries/debug.js";
import { PhysicsWorld } from "../../src/entries/physics.js";
import { play, ponytail } from "../support/rigs.js";

const COLORS = {
  static: "8a8fa3",
  kinematic: "1c7ef2",
  dynamic: "0fa84e",
  asleep: "9a6ad6",
  trigger: "10b5c4",
  joint: "f59300",
  contact: "f01e2c",
};

const at = (x, y, z) => ({ x, y, z });
const BALL = { mass: 1, shapes: [{ kind: "sphere", radius: 0.5 }] };
const FLOOR = { type: "static", shapes: [{ kind: "plane" }] };
const CORNERS = [-1, 1].flatMap((x) => [-2, 2].flatMap((y) => [-3, 3].flatMap((z) => [x, y, z])));
const SQUARE = { kind: "mesh", positions: [0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1], indices: [0, 1, 2, 0, 2, 3] };

async function open(options = {}, threading = "inline") {
  const { scene } = createHeadless();
  const world = await PhysicsWorld.create({ threading });
  onTestFinished(() => [world, scene].forEach((thing) => thing.dispose()));
  return { scene, world, view: new DebugView(scene, world, options) };
}

const debugMeshes = (scene) => scene.meshes.filter(({ name }) => name.startsWith("debug "));

/** Renders, and returns both ends of each line that the GPU is given, by the name of its colour. */
function picture(scene) {
  scene.render();
  const ends = {};
  for (const mesh of debugMeshes(scene).filter(({ isVisible }) => isVisible)) {
    // Babylon has no getter for a buffer that was updated in part.
    const matrices = mesh._thinInstanceDataStorage.matrixData;
    const colors = mesh._userThinInstanceBuffersStorage.data.instanceColor;
    const positions = mesh.getVerticesData("position");
    for (let i = 0; i < mesh.thinInstanceCount; i++) {
      const bytes = [...colors.subarray(4 * i, 4 * i + 3)].map((share) => Math.round(255 * share));
      const name = Object.keys(COLORS).find((key) => COLORS[key] === Buffer.from(bytes).toString("hex"));
      const matrix = Matrix.FromArray(matrices, 16 * i);
      for (const index of mesh.getIndices())
        (ends[name] ??= []).push(Vector3.TransformCoordinates(Vector3.FromArray(positions, 3 * index), matrix));
    }
  }
  return ends;
}

const colorsIn = (scene) => Object.keys(picture(scene)).sort();
const gapTo = (points, { x, y, z }) => Math.min(...points.map((point) => point.subtractFromFloats(x, y, z).length()));

/** A ball that rests on a floor, and a pendulum. */
async function furnish(world) {
  const floor = world.addActor(FLOOR);
  const ball = world.addActor({ ...BALL, position: at(0, 0.5, 0), canSleep: false });
  const bob = world.addActor({ ...BALL, position: at(5, 5, 0) });
  const joint = world.addJoint({ kind: "spherical", a: null, b: bob, anchor: at(3, 5, 0) });
  await world.step(10);
  await world.getContacts();
  return { floor, ball, bob, joint };
}

describe("a shape that is placed on a turned actor", () => {
  const outsideBox = ({ x, y, z }) => Math.max(Math.abs(x) - 1, Math.abs(y) - 2, Math.abs(z) - 3);
  const outsideCapsule = ({ x, y, z }) => Math.hypot(x, Math.max(0, Math.abs(y) - 1.5), z) - 0.5;

  it.each([
    [{ kind: "sphere", radius: 2 }, (point) => point.length() - 2, at(0, -2, 0), 72],
    [{ kind: "box", halfExtents: at(1, 2, 3) }, outsideBox, at(-1, 2, -3), 12],
    [{ kind: "capsule", radius: 0.5, length: 3 }, outsideCapsule, at(0, -2, 0), 100],
    [{ kind: "hull", points: [...CORNERS, 0, 0, 0] }, outsideBox, at(1, -2, 3), 12],
    [{ kind: "plane" }, ({ y }) => y, at(0, 0, 0), 34],
    [SQUARE, ({ y }) => y, at(1, 0, 1), 5],
  ])("has its lines on its surface: $kind", async (geometry, distance, farPoint, lines) => {
    const { scene, world } = await open();
    const placement = { position: at(1, 0, -2), rotation: { x: 1, y: 2, z: 0, w: 2 } };
    const { shapes } = world.addActor({
      type: "static",
      position: at(3, 4, 5),
      rotation: Quaternion.FromEulerAngles(0.3, 1, -0.7),
      shapes: [{ ...geometry, ...placement }],
    });
    await world.step();
    const ends = picture(scene).static.map((end) =>
      new Vector3().copyFromFloats(...Object.values(shapes[0].frame.pointFromWorld(end))),
    );
    expect(ends).toHaveLength(2 * lines);
    expect(Math.max(...ends.map((end) => Math.abs(distance(end))))).toBeLessThan(1e-4);
    if (geometry.kind !== "plane") expect(gapTo(ends, farPoint)).toBeLessThan(1e-4);
  });
});

describe("a view of a world", () => {
  it("colours bodies by type, and triggers apart", async () => {
    const { scene, world } = await open();
    const actor = world.addActor(BALL);
    expect(colorsIn(scene)).toEqual(["dynamic"]);
    actor.set({ type: "kinematic" });
    expect(colorsIn(scene)).toEqual(["kinematic"]);
    actor.addShape({ kind: "sphere", radius: 1, isTrigger: true });
    expect(colorsIn(scene)).toEqual(["kinematic", "trigger"]);
  });

  it("shows sleep, unless that is switched off", async () => {
    const { scene, world, view } = await open();
    const actor = world.addActor({ ...BALL, gravityScale: 0 });
    await world.step(60);
    expect(colorsIn(scene)).toEqual(["asleep"]);
    view.sleep = false;
    expect(colorsIn(scene)).toEqual(["dynamic"]);
    view.sleep = true;
    actor.wake();
    expect(colorsIn(scene)).toEqual(["dynamic"]);
  });

  it("joins a pendulum's pivot to its bob, and marks where a ball rests", async () => {
    const { scene, world } = await open();
    const { bob } = await furnish(world);
    const { joint, contact } = picture(scene);
    expect(bob.position.y).toBeLessThan(4.9);
    expect(gapTo(joint, at(3, 5, 0))).toBeLessThan(1e-4);
    expect(gapTo(joint, bob.position)).toBeLessThan(1e-4);
    expect(gapTo(contact, at(0, 0, 0))).toBeLessThan(0.01);
  });

  it.each([
    ["shapes", ["contact", "joint"]],
    ["joints", ["contact", "dynamic", "static"]],
    ["contacts", ["dynamic", "joint", "static"]],
  ])("leaves out %s while they are switched off", async (name, others) => {
    const { scene, world, view } = await open({ [name]: false });
    await furnish(world);
    expect(colorsIn(scene)).toEqual(others);
    view[name] = true;
    await world.step();
    await world.getContacts();
    expect(colorsIn(scene)).toEqual(["contact", "dynamic", "joint", "static"]);
  });

  it("leaves out hidden bodies, and the joints and contacts that have no other", async () => {
    const { scene, world } = await open();
    const { floor, ball, bob } = await furnish(world);
    floor.showsInDebugView = bob.showsInDebugView = false;
    expect(colorsIn(scene)).toEqual(["contact", "dynamic"]);
    ball.showsInDebugView = false;
    expect(colorsIn(scene)).toEqual([]);
  });

  it("follows what breaks, moves and goes", async () => {
    const { scene, world } = await open();
    const { floor, ball, bob, joint } = await furnish(world);
    joint.set({ breakForce: 0.01 });
    await world.step(2);
    bob.remove();
    ball.shapes[0].set({ position: at(0, 10, 0) });
    floor.remove();
    const { dynamic, ...others } = picture(scene);
    expect(others).toEqual({});
    expect(gapTo(dynamic, at(0, 11, 0))).toBeLessThan(0.01);
  });

  it("frees the mesh of a triangle mesh that has gone", async () => {
    const { scene, world } = await open();
    const actor = world.addActor({ type: "static", shapes: [SQUARE] });
    scene.render();
    expect(debugMeshes(scene)).toHaveLength(1);
    actor.remove();
    scene.render();
    expect(debugMeshes(scene)).toHaveLength(0);
  });

  it("draws 2,000 actors in five calls, over all else and out of reach of picking", async () => {
    const { scene, world } = await open();
    const kinds = [
      () => ({ kind: "sphere", radius: 1 }),
      () => ({ kind: "box", halfExtents: at(1, 1, 1) }),
      () => ({ kind: "capsule", radius: 1, length: 1 }),
      (i) => ({ kind: "hull", points: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1 + i / 1000] }),
    ];
    for (let i = 0; i < 2000; i++) world.addActor({ mass: 1, shapes: [kinds[i % 4](i)] });
    scene.render();
    const counts = debugMeshes(scene).map(({ thinInstanceCount }) => thinInstanceCount);
    expect(counts).toEqual([500, 500, 1000, 500, 3000]);
    for (const mesh of debugMeshes(scene)) expect(mesh).toMatchObject({ renderingGroupId: 3, isPickable: false });
  });
});

describe.each(["inline", "transfer", "shared"])("a view that asks for contacts in %s mode", (threading) => {
  it("has one query on its way at most, and none while they are switched off", async () => {
    const { world, view } = await open({}, threading);
    const asked = vi.spyOn(world, "getContacts");
    for (let frame = 0; frame < 20; frame++) world.update(1 / 60);
    expect(asked).toHaveBeenCalledTimes(1);
    view.contacts = false;
    await world.step();
    world.update(1 / 60);
    expect(asked).toHaveBeenCalledTimes(1);
  });

  it("adds no trip to the solver, and changes nothing in the motion", async () => {
    const run = async (contacts) => {
      const { world } = await open({ contacts }, threading);
      const { bob } = await furnish(world);
      const { channel } = world._registry.world;
      const sent = vi.spyOn(channel.transport, "send");
      for (let frame = 0; frame < 30; frame++) {
        world.update(1 / 60);
        await channel.catchUp();
        await new Promise(setImmediate);
      }
      return [sent.mock.calls.length, bob.position];
    };
    expect(await run(true)).toEqual(await run(false));
  });
});

describe("a view of a model's world", () => {
  it.each([
    ["as it was made", [1, 1, 1]],
    ["scaled", [0.5, 0.5, 0.5]],
    ["mirrored", [-2, 2, 2]],
  ])("draws the model's joints where its bones are, with the model %s", async (_, scaling) => {
    const { scene, model, bone, run } = await play(ponytail());
    new DebugView(scene, model.world);
    scene.render();
    model.mesh.scaling.set(...scaling);
    model.mesh.position.set(3, 0, 0);
    model.mesh.rotation.set(0, 0.5, 0.6);
    run(400);
    const { joint, ...shapes } = picture(scene);
    expect(Object.keys(shapes).sort()).toEqual(["dynamic", "kinematic"]);
    for (const name of ["hair1", "hair2", "hair3", "hair4"]) {
      const origin = Vector3.FromArray(bone(name).worldMatrix, 12);
      expect(gapTo(joint, Vector3.TransformCoordinates(origin, model.mesh.getWorldMatrix()))).toBeLessThan(0.02);
    }
  });

  it("goes when the model does", async () => {
    const { scene, model, runtime } = await play(ponytail());
    const view = new DebugView(scene, model.world);
    expect(colorsIn(scene)).not.toEqual([]);
    runtime.destroyMmdModel(model);
    scene.render();
    expect([view.isDisposed, debugMeshes(scene)]).toEqual([true, []]);
  });
});

describe("the end of a view", () => {
  it.each(["view", "world", "scene"])(
    "leaves nothing behind when the %s is disposed with a query on its way",
    async (first) => {
      const things = await open({}, "transfer");
      const { scene, world, view } = things;
      await furnish(world);
      scene.render();
      world.update(1 / 60);
      const asked = vi.spyOn(world, "getContacts");
      things[first].dispose();
      if (first !== "scene") scene.render();
      if (first !== "world") await world.step(2).then(() => world.step());
      await new Promise((resolve) => setTimeout(resolve));
      expect(view.isDisposed).toBe(true);
      expect(asked).not.toHaveBeenCalled();
      expect([scene.meshes, scene.geometries, scene.materials]).toEqual([[], [], []]);
      expect(scene.onBeforeActiveMeshesEvaluationObservable.hasObservers()).toBe(false);
      view.dispose();
    },
  );
});

describe("bad input", () => {
  it("is refused by name", async () => {
    const { scene, world } = await open();
    expect(() => new DebugView(world, scene)).toThrow(/scene must be/);
    expect(() => new DebugView(scene, {})).toThrow(/world must be/);
    expect(() => new DebugView(scene, world, { shape: true })).toThrow(/cannot hold .shape./);
    expect(() => new DebugView(scene, world, { sleep: 0 })).toThrow(/options\.sleep must be true or false, not 0/);
    world.dispose();
    expect(() => new DebugView(scene, world)).toThrow(/world has been disposed/);
    scene.dispose();
    expect(() => new DebugView(scene, world)).toThrow(/scene has been disposed/);
  });
});
