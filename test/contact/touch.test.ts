import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { Garment } from "../../src/entries/cloth.js";
import { HAIR_RADIUS, HEAD_RADIUS, PLACES, apart, ball, boneOf, standing, theatre } from "../scene/support.js";

const at = (x, y, z) => new Vector3(x, y, z);
const [RIGHT, DOWN, FORWARD] = [at(1, 0, 0), at(0, -1, 0), at(0, 0, -1)];
/** A ray from here to the right meets the last ball of the strand. */
const BESIDE_TIP = at(-10, 6.5, 2);

describe.each(Object.entries(PLACES))("with the root %s", (_, place) => {
  it("a touch tells the model, body and bone, and a grip leads the hair and lets it fall", async () => {
    const { runtime, model, point, vector, unit, local, run, bone } = await standing(place);
    const touch = await runtime.touch(point(0, 20, 0), DOWN);
    expect([touch.model === model, touch.body.name, touch.bone === boneOf(model, "head")]).toEqual([
      true,
      "head",
      true,
    ]);
    expect(touch.distance / unit).toBeCloseTo(10 - HEAD_RADIUS, 2);

    const grip = await runtime.grab(point(-10, 6.5, 2), vector(1, 0, 0));
    expect([grip.model === model, grip.body.name, grip.bone.name]).toEqual([true, "hair4", "hair4"]);
    expect(apart(local(grip.position), at(-HAIR_RADIUS, 6.5, 2))).toBeLessThan(0.05);
    grip.moveTo(point(-2.5, 8, 2));
    await run(90);
    expect(apart(bone("tip"), at(-2.5, 8, 2))).toBeLessThan(HAIR_RADIUS + 0.2);
    grip.release();
    await run(240);
    expect(apart(bone("tip"), at(0, 6.5, 2))).toBeLessThan(0.2);
    expect([grip.isHolding, model.world.actors.length, model.world.joints.length]).toEqual([false, 0, 0]);
  });
});

describe("a ray", () => {
  it("finds the nearest of all models, and a model's own body rather than its copy", async () => {
    const { runtime, add, run } = await theatre();
    const far = await add({ worldId: 1 });
    const near = await add({ kinematicSharedWorldIds: [1], arrange: (mesh) => (mesh.position.x = -5) });
    await run(2);
    expect((await runtime.grab(BESIDE_TIP, RIGHT)).model).toBe(near);
    expect((await runtime.grab(at(10, 6.5, 2), at(-1, 0, 0))).model).toBe(far);
    expect((await runtime.touch(at(-5, 20, 0), DOWN)).body).toBe(near.getBody("head"));
    near.isPaused = true;
    expect(await runtime.grab(BESIDE_TIP, RIGHT)).toBe(null);
  });

  it("keeps to maxDistance, and looks beside itself by radius", async () => {
    const { runtime } = await standing();
    expect(await runtime.touch(BESIDE_TIP, RIGHT, { maxDistance: 9 })).toBe(null);
    expect(await runtime.grab(at(-10, 6.5, 2.7), RIGHT)).toBe(null);
    expect((await runtime.grab(at(-10, 6.5, 2.7), RIGHT, { radius: 0.5 })).body.name).toBe("hair4");
  });

  it("grabs nothing that follows a bone or lies behind a wall, and does grab a dynamic prop", async () => {
    const { runtime, world, run } = await standing();
    expect(await runtime.grab(at(0, 20, 0), DOWN)).toBe(null);
    world.addActor({ type: "static", position: at(-1, 6.5, 2), shapes: ball(0.2) });
    expect(await runtime.grab(BESIDE_TIP, RIGHT)).toBe(null);
    const prop = world.addActor({ mass: 2, position: at(9, 9, 9), shapes: ball(0.2) });
    const grip = await runtime.grab(at(9, 20, 9), DOWN);
    expect([grip.body === prop, grip.model, grip.bone]).toEqual([true, undefined, undefined]);
    grip.moveTo(at(20, 15, 9));
    await run(90);
    expect(apart(prop.position, at(20, 15, 9))).toBeLessThan(0.4);
  });

  it("grabs a garment in front of the hair, unless that has faded out", async () => {
    const { runtime, model, run } = await standing();
    const garment = new Garment(model, { material: "cloth" });
    await run(30);
    const behind = at(0.1, 6.6, 20);
    const grip = await runtime.grab(behind, FORWARD);
    expect([grip.garment === garment, grip.model === model, grip.body]).toEqual([true, true, undefined]);
    grip.moveTo(at(0.1, 8, 7.5));
    await run(60);
    expect(garment.castRay(at(0.1, 20, 7), DOWN)).toBeDefined();
    const second = await runtime.grab(at(0.1, 20, 7), DOWN);
    expect([grip.isHolding, second.isHolding]).toEqual([false, true]);
    garment.weight = 0;
    expect((await runtime.grab(behind, FORWARD)).body.name).toBe("hair4");
  });

  it("that is bad gets an error that names the cause", async () => {
    const { runtime } = await standing();
    await expect(runtime.touch(at(NaN, 0, 0), DOWN)).rejects.toThrow(/origin must have a finite/);
    await expect(runtime.grab(BESIDE_TIP, at(0, 0, 0))).rejects.toThrow("direction must not be zero");
    await expect(runtime.grab(BESIDE_TIP, RIGHT, { reach: 1 } as never)).rejects.toThrow(/maxDistance, radius/);
    const grip = await runtime.grab(BESIDE_TIP, RIGHT);
    expect(() => grip.moveTo(at(0, Infinity, 0))).toThrow(/position must have a finite/);
    runtime.dispose();
    await expect(runtime.touch(BESIDE_TIP, RIGHT)).rejects.toThrow("has been disposed");
  });
});

describe("a grip", () => {
  it("does not tear the hair off when it is far away, or when the model teleports", async () => {
    const { runtime, mesh, run, bone } = await standing();
    const grip = await runtime.grab(BESIDE_TIP, RIGHT);
    grip.moveTo(at(-500, 6, 2));
    await run(60, (frame) => {
      if (frame === 30) mesh.position.x = 300;
      expect(apart(bone("tip"), at(0, 10, 2))).toBeLessThan(4.5);
    });
    expect(runtime.statistics.rescues).toBe(0);
  });

  it("goes along with a teleport, and the hair feels nothing", async () => {
    const { runtime, mesh, run, bone } = await standing();
    const grip = await runtime.grab(BESIDE_TIP, RIGHT);
    grip.moveTo(at(-1, 6.7, 2));
    await run(90);
    const held = bone("tip");
    mesh.position.x = 300;
    grip.moveTo(at(299, 6.7, 2));
    await run(20, () => expect(apart(bone("tip"), held)).toBeLessThan(0.1));
  });

  it("ends with its model, also while the ray is on its way", async () => {
    const { runtime, model } = await standing({}, "transfer");
    const grip = await runtime.grab(BESIDE_TIP, RIGHT);
    const late = runtime.grab(BESIDE_TIP, RIGHT);
    runtime.destroyMmdModel(model);
    expect([await late, grip.isHolding]).toEqual([null, false]);
    grip.moveTo(RIGHT);
    grip.release();
  });

  it("ends at a restore or a replay, and a snapshot does not bring it back", async () => {
    const { runtime, world, run } = await standing();
    const first = await runtime.grab(BESIDE_TIP, RIGHT);
    await run(2);
    await runtime.restore(await runtime.snapshot());
    expect([first.isHolding, world.actors.length, world.joints.length]).toEqual([false, 0, 0]);
    const second = await runtime.grab(BESIDE_TIP, RIGHT);
    await runtime.simulateTo(0);
    expect([second.isHolding, world.actors.length]).toEqual([false, 0]);
  });
});

it("a model's body tells its model and bone in contact events", async () => {
  const { model, world, run } = await standing();
  const prop = world.addActor({ mass: 1, position: at(0, 12, 0), shapes: ball(0.2), contactEvents: ["begin"] });
  const met = [];
  world.on("contactBegin", ({ a, b }) => met.push(a.body === prop ? b.body : a.body));
  await run(30);
  expect([met[0].model === model, met[0].bone === boneOf(model, "head")]).toEqual([true, true]);
});
