// What a three.js app gives and gets in the scene's coordinates: gaze, wind, gravity, floor, props, parts and touch.
import { Group, Object3D, PerspectiveCamera, Vector2, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { characterPmx, danceVmd, writeVmd } from "../../scenes/index.js";
import { Garment, Gaze, bindNode } from "../../src/entries/three.js";
import { ponytail } from "../support/rigs.js";
import { gap, skinningOf, stage, turn } from "./support.js";

const character = characterPmx();
const DEGREE = Math.PI / 180;
const copy = ({ x, y, z }) => new Vector3(x, y, z);

/** A ponytail whose strand meets everything but itself. */
function solidPonytail() {
  const def = ponytail();
  for (const body of def.bodies) Object.assign(body, { group: 5, mask: 0xffff & ~(1 << 5), size: [0.3] });
  return def;
}

describe("a gaze", () => {
  const facing = ({ bone }) => new Vector3(0, 0, 1).transformDirection(bone("頭").matrixWorld);
  const missOf = (show, point) => {
    const eyes = show.placeOf("左目").add(show.placeOf("右目")).multiplyScalar(0.5);
    return facing(show).angleTo(point.clone().sub(eyes));
  };

  it("turns the face of a turned and scaled model to a point, an object or another model", async () => {
    const show = await stage(character, { arrange: (mesh) => mesh.rotateY(0.5).scale.setScalar(0.08) });
    const arrange = (mesh) => mesh.position.set(5, -1, 40);
    const other = await stage(character, { runtime: show.runtime, arrange, options: { buildPhysics: false } });
    const object = new Object3D();
    new Group().add(object).position.set(-1, 2, 4);
    const point = new Vector3(3, 1, 2);
    const gaze = new Gaze(show.model, { saccades: false });
    for (const [target, place] of [
      [point, point],
      [object, new Vector3(-1, 2, 4)],
      [other.model, other.placeOf("左目").setX(5)],
    ]) {
      gaze.target = target;
      show.run(90);
      expect(missOf(show, place)).toBeLessThan(1.5 * DEGREE);
    }
  });

  it("follows the pointer, and blinks without a trace", async () => {
    const show = await stage(character);
    const camera = new PerspectiveCamera(40);
    camera.position.set(0, 17, 30);
    const pointer = new Vector2(0.8, 0);
    const gaze = new Gaze(show.model, { target: { pointer, camera }, blinks: true, seed: 1 });
    const lids = [];
    const lid = () => show.mesh.morphTargetInfluences[show.mesh.morphTargetDictionary["まばたき"]];
    show.run(400, () => lids.push(lid()));
    expect(facing(show).x).toBeGreaterThan(0.2);
    pointer.set(-0.8, -0.8);
    show.run(60);
    expect(Math.max(facing(show).x, facing(show).y)).toBeLessThan(-0.15);
    gaze.dispose();
    show.run();
    expect([Math.max(...lids) > 0.9, lid()]).toEqual([true, 0]);
  });

  it("refuses what is no target", async () => {
    const { model } = await stage(character);
    expect(() => new Gaze(model, { target: "pointer" })).toThrow(/\{ pointer, camera \} or null, not "pointer"/);
  });
});

describe.each([
  ["X", new Vector3(1, 0, 0)],
  ["Z", new Vector3(0, 0, 1)],
])("along %s, hair goes the way of", (_, way) => {
  const shiftUnder = async (change, arrange) => {
    const { runtime, placeOf, run } = await stage(ponytail(), { arrange });
    run(5);
    const before = placeOf("tip");
    change(runtime.physics);
    run(240);
    return placeOf("tip").sub(before).dot(way);
  };

  it("the wind", async () => {
    expect(
      await shiftUnder((physics) => (physics.wind = { velocity: way.clone().multiplyScalar(60) })),
    ).toBeGreaterThan(0.3);
  });

  it.each([1, -1])("gravity, under a root whose scale along X is %d", async (sign) => {
    const gravity = way.clone().multiplyScalar(98).setY(-98);
    const change = (physics) => (physics.setGravity(gravity), expect(physics.getGravity()).toEqual(gravity));
    expect(await shiftUnder(change, (mesh) => mesh.scale.setX(sign))).toBeCloseTo(4 * Math.SQRT1_2, 0);
  });
});

describe("in the scene", () => {
  it("the floor holds up hair and a prop, which an object follows", async () => {
    const { runtime, model, bone, placeOf, run } = await stage(solidPonytail());
    runtime.physics.groundHeight = 4;
    const shapes = [{ kind: "box", halfExtents: { x: 0.5, y: 0.5, z: 0.5 } }];
    const box = model.world.addActor({ mass: 1, position: new Vector3(4, 6, 7), rotation: turn(0, 1, 0, 0.4), shapes });
    const node = new Object3D();
    new Group().add(node).rotateX(1).scale.set(-2, 2, 2);
    bindNode(box, node);
    run(180, (frame) => bone("head").position.set(frame / 60, 10 - frame / 45, 0));
    expect(placeOf("tip").y).toBeGreaterThan(3.7);
    expect(gap(node.getWorldPosition(new Vector3()), [4, 4.5, 7])).toBeLessThan(0.05);
    expect(Math.abs(node.getWorldQuaternion(turn(0, 1, 0, 0)).dot(turn(0, 1, 0, 0.4)))).toBeCloseTo(1, 3);
  });

  it("scenery that follows an object pushes the hair away", async () => {
    const { runtime, placeOf, run } = await stage(solidPonytail());
    const hand = new Object3D();
    hand.position.set(0, 7, 2);
    bindNode(runtime.addScenery({ shapes: [{ kind: "sphere", radius: 1 }] }), hand);
    run(120, () => (hand.position.z -= 0.025));
    expect(placeOf("tip").z).toBeLessThan(-2);
  });

  it("a ray finds a body where it is drawn, with its model and its bone, and a grip pulls it", async () => {
    const { runtime, model, bone, placeOf, run } = await stage(solidPonytail());
    run(5);
    const ray = [new Vector3(0, 6.5, -10), new Vector3(0, 0, 1)];
    const touch = await runtime.touch(...ray);
    expect([touch.model === model, touch.bone === bone("hair4")]).toEqual([true, true]);
    expect(gap(copy(touch.position), [0, 6.5, -1.3])).toBeLessThan(0.1);
    (await runtime.grab(...ray)).moveTo(new Vector3(2, 8, -3));
    run(90);
    expect(placeOf("tip").distanceTo(new Vector3(2, 8, -3))).toBeLessThan(1);
  });

  it("hair stays on the head, and is not flung, where a mixer's loop jumps", async () => {
    const boneKeys = [0, 30].map((frame) => ({ bone: "root", frame, position: [frame / 3, 0, 0] }));
    const { placeOf, run } = await stage(ponytail(), { motion: writeVmd({ boneKeys }) });
    const tips = [];
    run(150, () => tips.push(placeOf("tip").sub(placeOf("head"))));
    expect(Math.max(...tips.map((tip) => tip.length()))).toBeLessThan(4.5);
    const highest = (from, to) => Math.max(...tips.slice(from, to).map(({ y }) => y));
    expect(highest(58, 150)).toBeLessThan(highest(0, 58));
  });

  it("parts are found by their bones, and a weight of 0 shows the animated pose", async () => {
    const motion = danceVmd();
    const [show, still] = [
      await stage(character, { motion }),
      await stage(character, { motion, options: { buildPhysics: false } }),
    ];
    const hair = show.model.getPart("hair");
    expect(show.model.parts.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["hair", "skirt"]));
    const distance = () =>
      Math.max(...hair.bones.map(({ name }) => show.placeOf(name).distanceTo(still.placeOf(name))));
    for (const each of [show, still]) each.run(90);
    expect(distance()).toBeGreaterThan(0.3);
    hair.set({ weight: 0 });
    for (const each of [show, still]) each.run(2);
    expect(distance()).toBeLessThan(1e-3);
  });
});

describe("a dancer with a gaze, a cloth skirt and a sideways gravity", () => {
  async function dancer(threading) {
    const show = await stage(character, { threading, motion: danceVmd() });
    show.runtime.physics.setGravity({ x: 20, y: -98, z: 10 });
    new Gaze(show.model, { target: new Vector3(10, 15, 20), blinks: true, seed: 3 });
    new Garment(show.model, { part: "skirt" });
    const { mesh, runtime } = show;
    const step = async (count) => {
      await Promise.all(Array.from({ length: count }, () => runtime.stepAsync(1000 / 60)));
      return [skinningOf(mesh), mesh.geometry.attributes.position.array.slice(), [...mesh.morphTargetInfluences]];
    };
    return { ...show, step };
  }

  it("has the same bits in every threading mode", async () => {
    const results = [];
    for (const threading of ["inline", "shared", "transfer"]) {
      const { runtime, step } = await dancer(threading);
      results.push(await step(40));
      expect(runtime.threading).toBe(threading);
    }
    expect(results.slice(1).map((result) => result.map((list, i) => gap(list, results[0][i])))).toEqual([
      [0, 0, 0],
      [0, 0, 0],
    ]);
  });

  it("has the same future after a restore, in another runtime, once its mixer is put back", async () => {
    const [first, second] = [await dancer("inline"), await dancer("inline")];
    first.bone("左目").scale.setScalar(1.2);
    first.mesh.morphTargetInfluences[first.mesh.morphTargetInfluences.length - 1] = 0.25;
    await first.step(30);
    const [snapshot, time] = [await first.runtime.snapshot(), first.model.mixer.time];
    const future = await first.step(20);
    await second.step(3);
    second.bone("右目").position.y += 1;
    second.model.mixer.setTime(time);
    await second.runtime.restore(snapshot);
    expect((await second.step(20)).map((list, i) => gap(list, future[i]))).toEqual([0, 0, 0]);
  });
});
