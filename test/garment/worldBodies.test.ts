// Garments against props and the bodies of other models.
import { describe, expect, it } from "vitest";
import { fabrics } from "../../src/entries/cloth.js";
import { PLACES, standing } from "../scene/support.js";
import { LENGTH, TOP, banner, pendulum } from "./rigs.js";
import { THICKNESS, farthest, mean } from "./support.js";
import { LOSSLESS, at, drawnPlace, dress, hanging } from "./worlds.js";

/** Far smaller than the banner's cells. */
const SMALL = 0.12;
/** Inside a face of the banner, well away from its corners. */
const [X, Y] = [0.3, 7.4];
const BALL = { kind: "sphere", radius: SMALL };
const SHAPES = {
  sphere: BALL,
  capsule: { kind: "capsule", radius: SMALL, length: SMALL },
  box: { kind: "box", halfExtents: at(SMALL, SMALL, SMALL) },
  hull: { kind: "hull", points: [0, 0, 1, 1, 0, -1, -1, 1, -1, -1, -1, -1].map((length) => length * SMALL) },
};

/** Moves a kinematic prop into the banner until its front is at z = 1, and gives how deep it was ever drawn in the cloth. */
async function poke({ world, run, depthAt }, shape, frames = 30) {
  const prop = world.addActor({ type: "kinematic", position: at(X, Y, -1 - SMALL), shapes: [shape] });
  let deepest = -Infinity;
  for (let frame = 1; frame <= frames + 30; frame++) {
    prop.moveTo(at(X, Y, 2 * Math.min(1, frame / frames) - 1 - SMALL));
    await run();
    deepest = Math.max(deepest, drawnPlace(prop).z + SMALL - depthAt(X, Y));
  }
  return { prop, deepest };
}

describe("a prop that is smaller than the cloth's cells", () => {
  describe.each([0, 0.6, 1])("with keepShape at %d", (keepShape) => {
    it.each(Object.keys(SHAPES))("is never drawn through the cloth as a %s", async (kind) => {
      const stage = await hanging({ keepShape, maxStretch: 0.2 });
      await stage.run(5);
      const { deepest } = await poke(stage, SHAPES[kind]);
      expect(deepest).toBeLessThan(0.01);
      // The cloth lies on the prop, and has not been thrown off.
      expect(stage.depthAt(X, Y)).toBeLessThan(1 + 4 * THICKNESS);
    });
  });

  it("lets the cloth fall back once it is removed", async () => {
    const stage = await hanging();
    const { prop } = await poke(stage, BALL);
    expect(stage.depthAt(X, Y)).toBeGreaterThan(1);
    prop.remove();
    await stage.run(240);
    expect(Math.abs(stage.depthAt(X, Y))).toBeLessThan(0.05);
  });

  it("is felt when it is thrown several times its size in a step, and flies on as if it had met nothing", async () => {
    const { world, run, shown, garment } = await hanging();
    const rest = shown();
    const throwAt = (x) =>
      world.addActor({ mass: 0.01, position: at(x, Y, -5), linearVelocity: at(0, 0, 60), shapes: [BALL] });
    const [ball, twin] = [throwAt(X), throwAt(50)];
    await run(8);
    expect(farthest(shown(), rest)).toBeGreaterThan(1);
    await run(240);
    expect(garment.pushesBodies).toBe(false);
    expect(ball.linearVelocity).toEqual(twin.linearVelocity);
    expect(farthest(shown(), rest)).toBeLessThan(0.3);
  });

  it("stays behind cloth that keeps its shape and is carried against it", async () => {
    const { model, world, run, depthAt } = await hanging({ keepShape: 0.6 });
    world.addActor({ type: "static", position: at(X, Y, -1 - SMALL), shapes: [BALL] });
    await run(5);
    for (let frame = 1; frame <= 12; frame++) {
      model.mesh.position.z = -0.15 * frame;
      await run();
      expect(depthAt(X, Y)).toBeGreaterThan(-1.01);
    }
  });
});

it("a garment is drawn against a prop in the frames between a restore and the next step", async () => {
  const { runtime, model, world, run, shown } = await hanging({ keepShape: 0.6 });
  world.addActor({ type: "static", position: at(X, Y, -1 - SMALL), shapes: [BALL] });
  await run(10, (frame) => (model.mesh.position.z = -0.15 * frame));
  await run(1, undefined, 600);
  const future = async () => {
    await run(2, (frame) => (model.mesh.position.z = -1.5 - 0.1 * frame), 600);
    return shown();
  };
  const bytes = await runtime.snapshot();
  const expected = await future();
  await runtime.restore(bytes);
  expect(await future()).toEqual(expected);
});

describe("a static prop", () => {
  const HEIGHT = TOP - 1;
  const square = { positions: [-9, 0, -9, 9, 0, -9, 9, 0, 9, -9, 0, 9], indices: [0, 1, 2, 0, 2, 3] };

  it.each([
    ["plane", { kind: "plane" }],
    ["mesh", { kind: "mesh", ...square }],
    ["box", { kind: "box", halfExtents: at(9, 1, 9), position: at(0, -1, 0) }],
  ])("bears cloth that falls on it as a %s", async (_, shape) => {
    const { world, run, shown } = await hanging({}, { level: true });
    world.addActor({ type: "static", position: at(0, HEIGHT, 0), shapes: [shape] });
    await run(120);
    const before = shown();
    await run(30);
    expect(Math.min(...shown().map(({ y }) => y))).toBeCloseTo(HEIGHT + THICKNESS, 1);
    expect(farthest(shown(), before)).toBeLessThan(0.01);
  });

  it("that appears in the cloth eases it aside, and does not fling it", async () => {
    const { world, run, depthAt } = await hanging();
    await run(5);
    world.addActor({ type: "static", position: at(X, Y, -0.3), shapes: [{ kind: "sphere", radius: 1 }] });
    await run(60, () => expect(depthAt(X, Y)).toBeLessThan(1.2));
    expect(depthAt(X, Y)).toBeGreaterThan(0.7);
  });
});

it.each([
  ["a trigger", { shapes: [{ kind: "sphere", radius: 1, isTrigger: true }] }],
  ["a shape whose mask has none of MMD's groups", { shapes: [{ kind: "sphere", radius: 1, mask: 0xffff0000 }] }],
  ["a plane that it hangs from far behind", { position: at(0, TOP + 3, 0), shapes: [{ kind: "plane" }] }],
  ["a prop that is near and does not touch", { position: at(X, Y, -0.4), shapes: [BALL] }],
  ["the world's floor, if it has a floor of its own", undefined],
])("a garment moves to the last bit as it does without %s", async (_, prop) => {
  const options = { windVelocity: at(0, 0, 20), groundHeight: 0 };
  const [stage, alone] = [await hanging(options), await hanging(options)];
  if (prop) stage.world.addActor({ type: "static", position: at(X, Y, 0), ...prop });
  else stage.runtime.physics.groundHeight = Y;
  for (const { run } of [stage, alone]) await run(20);
  expect(stage.shown()).toEqual(alone.shown());
});

it.each(Object.entries(PLACES))("a garment meets a prop on a model %s", async (_, place) => {
  const { model, world, run, point, unit } = await standing(place);
  const { shown } = dress(model);
  const shapes = [{ kind: "box", halfExtents: at(3, 1, 1).scale(unit) }];
  const prop = world.addActor({ type: "kinematic", position: point(0, 6.5, 3.5), shapes });
  await run(60, (frame) => prop.moveTo(point(0, 6.5, 3.5 + Math.min(1.5, frame / 20))));
  expect((Math.max(...shown().map(({ z }) => z)) - point(0, 0, 6).z) / unit).toBeGreaterThan(0);
});

describe("another model's body", () => {
  const fist = { bones: [{ name: "fist" }], bodies: [{ bone: "fist", mode: 0, size: [SMALL], mask: 0xffff }] };

  it.each([
    ["pushes the cloth if the two share a world", { worldId: 1 }, true],
    ["pushes it if that model shares its anchors", { worldId: 2, kinematicSharedWorldIds: [1] }, true],
    ["passes through it from another world", { worldId: 2 }, false],
  ])("%s", async (_, worlds, meets) => {
    const { add, run, depthAt } = await hanging();
    const { mesh } = await add({ def: fist, ...worlds, arrange: (mesh) => mesh.position.set(X, Y, -1) });
    await run(5);
    for (let frame = 1; frame <= 20; frame++) {
      mesh.position.z = frame / 10 - 1;
      await run();
      if (meets) expect(depthAt(X, Y)).toBeGreaterThan(mesh.position.z + SMALL - 0.01);
      else expect(depthAt(X, Y)).toBeCloseTo(0, 3);
    }
  });

  it("that swings a garment is met only once that garment is gone", async () => {
    const { add, run, depthAt } = await hanging();
    const rig = pendulum([0, TOP - 2, 0], 3.08);
    rig.bodies[1].mask = 0xffff;
    const def = banner({ ...rig, skin: (v) => (v > 0 ? "swing" : "bar") });
    const model = await add({ def, worldId: 1, arrange: (mesh) => (mesh.position.z = -3) });
    const { garment } = dress(model, { colliders: [] });
    await run(60);
    expect(depthAt(0.01, TOP - 2)).toBeCloseTo(0, 2);
    garment.dispose();
    await run(60);
    expect(depthAt(0.01, TOP - 2)).toBeGreaterThan(0.08);
  });

  it("that sweeps through at 5 m/s dents the cloth, and does not carry it off", async () => {
    const { add, run, shown } = await hanging();
    const def = { ...fist, bodies: [{ ...fist.bodies[0], size: [0.5] }] };
    const { mesh } = await add({ def, worldId: 1, arrange: (mesh) => mesh.position.set(X, Y, -8) });
    await run(5);
    let farthest = 0;
    await run(14, (frame) => {
      mesh.position.z = frame - 8;
      farthest = Math.max(farthest, ...shown().map(({ z }) => z));
    });
    expect(farthest).toBeGreaterThan(0.1);
    expect(farthest).toBeLessThan(2);
  });
});

describe("with pushesBodies", () => {
  /** The banner's, in kg. A model unit is 8 cm. */
  const MASS = fabrics.leather.density * (0.08 * LENGTH) ** 2;
  const loose = { pushesBodies: true, pins: () => false, fabric: { ...fabrics.leather, ...LOSSLESS } };
  const board = { kind: "box", halfExtents: at(3, 0.2, 3) };

  it.each([0.5, 5])("a board of %d times its mass shares its momentum with loose cloth", async (ratio) => {
    const { runtime, world, run, shown } = await hanging(loose, { level: true });
    runtime.physics.setGravity(at(0, 0, 0));
    const position = at(0, TOP - 1, LENGTH / 2);
    const prop = world.addActor({ mass: ratio * MASS, position, linearVelocity: at(0, 6, 0), shapes: [board] });
    await run(40);
    const before = mean(shown());
    await run(60);
    const clothSpeed = mean(shown()).y - before.y;
    // An impact that keeps no energy leaves both at this speed, and one that keeps all would double the cloth's.
    expect(clothSpeed / ((6 * ratio) / (ratio + 1))).toSatisfy((factor) => factor > 0.99 && factor < 1.25);
    expect((ratio * prop.linearVelocity.y + clothSpeed) / (6 * ratio)).toBeCloseTo(1, 2);
  });

  it("a tray on a spring sinks by the weight of the cloth on it", async () => {
    const { world, run } = await hanging(loose, { level: true });
    const position = at(0, TOP - 0.3, LENGTH / 2);
    const tray = world.addActor({ mass: 0.2, gravityScale: 0, position, shapes: [board] });
    const spring = { stiffness: 20, damping: 3 };
    world.addJoint({ kind: "sixDof", a: null, b: tray, anchor: position, y: { spring } });
    await run(240);
    expect((position.y - tray.position.y) / ((MASS * 98) / spring.stiffness)).toBeCloseTo(1, 1);
  });

  it("a ball rests in a hammock, and falls once that is gone", async () => {
    const pins = ({ x, z }) => Math.abs(x) > 1.9 || Math.abs(z - 2) > 1.9;
    const { world, run, garment } = await hanging({ pushesBodies: true, pins }, { level: true });
    const ball = world.addActor({ mass: 0.02, position: at(X, TOP + 1, 2), shapes: [{ kind: "sphere", radius: 0.4 }] });
    await run(300);
    const { y } = ball.position;
    expect(y).toBeGreaterThan(TOP - 0.5);
    await run(10);
    expect(ball.position.y).toBeCloseTo(y, 1);
    garment.dispose();
    await run(30);
    expect(ball.position.y).toBeLessThan(TOP - 5);
  });

  it("a blow off the centre turns the body as its angular momentum says", async () => {
    const { runtime, world, run } = await hanging(loose, { level: true });
    runtime.physics.setGravity(at(0, 0, 0));
    const shapes = [{ kind: "box", halfExtents: at(3, 0.2, 3) }];
    const position = at(4, TOP - 0.5, LENGTH / 2);
    const prop = world.addActor({ mass: MASS, position, linearVelocity: at(0, 6, 0), angularDamping: 0, shapes });
    await run(5);
    // The cloth lies from 2 to 3 units left of the board's centre, and the board's inertia is m (6² + 0.4²) / 12.
    const lever = (prop.angularVelocity.z * (36.16 / 12)) / (6 - prop.linearVelocity.y);
    expect(lever).toBeGreaterThan(1.9);
    expect(lever).toBeLessThan(3.1);
  });

  it("anything but true or false is refused", async () => {
    await expect(hanging({ pushesBodies: 1 })).rejects.toThrow(/pushesBodies/);
  });
});
