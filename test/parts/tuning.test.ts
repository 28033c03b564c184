import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { checkSavedTuning } from "../../src/core/rig/tuning/savedTuning.js";
import { dancer, difference, expectSameFilm } from "../editor/support.js";
import { batchesIn } from "../robust/support.js";
import { boneOf, figure, sway, theatre } from "../scene/support.js";
import { fromAnotherKernel } from "../snapshots/support.js";
import { play, ponytail, positionOf, rotationOf } from "../support/rigs.js";
import { pendulum } from "./pendulum.js";

const DEFAULTS = { weight: 1, stiffness: 0, damping: 0, gravityScale: 1, windResponse: 1, rootMotion: 1 };
const TUNED = { weight: [1, 0.4], stiffness: 0.3, damping: 0.2, gravityScale: 2, windResponse: 3, rootMotion: 0.4 };
const LINKS = ["hair1", "hair2", "hair3", "hair4", "tip"];

/** A figure that sways in a wind while its root wanders. */
async function swaying(threading = "inline", def = figure()) {
  const stage = await theatre(threading);
  const model = await stage.add({ def });
  stage.runtime.physics.wind = { velocity: { x: 5, y: 0, z: 5 }, gust: 0.5 };
  const film = async (from, to, hertz = 60) => {
    const pictures = [];
    for (let frame = from; frame < to; frame++) {
      sway(model, frame / hertz);
      model.mesh.position.z = 3 * Math.sin((2 * frame) / hertz);
      await stage.runtime.stepAsync(1000 / hertz);
      pictures.push(model.worldTransformMatrices.slice());
    }
    return pictures;
  };
  return { ...stage, model, hair: model.getPart("hair"), film };
}

describe("a part's settings", () => {
  it("read back as they were given, and as undefined where parts overlap and differ", async () => {
    const { model, hair } = await swaying();
    expect(hair.settings).toEqual(DEFAULTS);
    hair.set(TUNED, { fade: 500 });
    expect(hair.settings).toEqual(TUNED);
    const end = model.createPart({ bones: ["hair3"] });
    end.set({ stiffness: 1 });
    expect(end.settings).toEqual({ ...TUNED, stiffness: 1 });
    expect(hair.settings).toEqual({ ...TUNED, stiffness: undefined });
    hair.set(DEFAULTS);
    expect(end.settings).toEqual(DEFAULTS);
    model.getPart("skirt").set(TUNED);
    expect(hair.settings).toEqual(DEFAULTS);
  });

  it("change no bit at their defaults, nor once a reset follows their return there", async () => {
    const [plain, tuned] = [await swaying(), await swaying()];
    tuned.hair.set(DEFAULTS, { fade: 100 });
    expectSameFilm(await tuned.film(0, 20), await plain.film(0, 20));
    tuned.hair.set(TUNED);
    expect(difference((await tuned.film(20, 40))[19], (await plain.film(20, 40))[19])).toBeGreaterThan(0.1);
    tuned.hair.set(DEFAULTS, { fade: 100 });
    for (const { film, model } of [plain, tuned]) await film(40, 50).then(() => model.initializePhysics());
    expectSameFilm(await tuned.film(50, 80), await plain.film(50, 80));
  });

  it("leave the solver alone if they are weights", async () => {
    const [plain, tuned] = [await swaying(), await swaying()];
    tuned.hair.set({ weight: 0.2 });
    for (const { film } of [plain, tuned]) await film(0, 30);
    tuned.hair.set({ weight: 1 });
    expectSameFilm(await tuned.film(30, 40), await plain.film(30, 40));
  });

  it("wake a sleeping model only if they change, and let it sleep again", async () => {
    const stage = await play(ponytail());
    const hair = stage.model.getPart("hair");
    stage.run(600);
    hair.set(DEFAULTS);
    expect(batchesIn(stage, 5)).toBe(0);
    hair.set({ stiffness: 0.5 }, { fade: 5000 });
    stage.run(280);
    expect(batchesIn(stage, 5)).toBe(5);
    stage.run(600);
    expect(batchesIn(stage, 5)).toBe(0);
  });

  it("keep a dancer sound at their extremes", async () => {
    const stage = await theatre();
    const model = await stage.add({ def: characterPmx(), motion: danceVmd() });
    stage.runtime.physics.wind = { velocity: { x: 50, y: 0, z: 0 }, gust: 1 };
    await stage.runtime.playAnimation();
    const reach = () =>
      Math.max(
        ...model.runtimeBones.map((bone) => Vector3.Distance(positionOf(bone), positionOf(boneOf(model, "頭")))),
      );
    for (const extreme of [
      { stiffness: 1, damping: 1, gravityScale: 4, windResponse: 10, rootMotion: 0 },
      { stiffness: [0, 1], damping: [1, 0], gravityScale: [4, -4], rootMotion: [0, 1] },
      { stiffness: 0, damping: 0, gravityScale: -4 },
    ]) {
      for (const part of model.parts) part.set(extreme);
      await stage.run(120, () => expect(reach()).toBeLessThan(25));
    }
  });

  it.each([
    [{ stifness: 1 }, {}, /cannot hold "stifness".*weight, stiffness, damping, gravityScale, windResponse, rootMotion/],
    [{ damping: 1, weight: 2 }, {}, /settings\.weight must be a number from 0 to 1, not 2/],
    [{ stiffness: NaN }, {}, /stiffness must be a number from 0 to 1, not NaN/],
    [{ stiffness: [0, "1"] }, {}, /stiffness\[1\] must be a number/],
    [{ gravityScale: [1] }, {}, /two numbers, for the root and the tip, not 1/],
    [{ weight: 0 }, { fade: -1 }, /fade must be a finite number of 0 or more \(ms\)/],
    [{ weight: 0 }, 500, /options must be an object, not 500/],
    [undefined, {}, /settings must be an object/],
  ])("refuse %j with %j, and change nothing", async (settings, options, message) => {
    const { hair } = await swaying();
    expect(() => hair.set(settings, options)).toThrow(message);
    expect(hair.settings).toEqual(DEFAULTS);
  });

  it("are refused once the model is destroyed", async () => {
    const { runtime, model, hair } = await swaying();
    runtime.destroyMmdModel(model);
    expect(() => hair.set({ weight: 0 })).toThrow(/has been destroyed/);
  });
});

describe("a blended chain", () => {
  /** The same strand, held together only by its joints. */
  const flat = () => {
    const def = figure();
    for (const bone of def.bones) if (bone.name.startsWith("hair")) bone.parent = "head";
    return def;
  };

  it.each([
    ["a chain of bones", figure],
    ["bones side by side", flat],
  ])("keeps its lengths, and its bodies on its bones, as %s", async (_, def) => {
    const { model, hair, film, runtime } = await swaying("inline", def());
    runtime.physics.wind = { velocity: { x: 80, y: 0, z: 0 }, gust: 0 };
    hair.set({ weight: 0.5 });
    await film(0, 90);
    const places = LINKS.map((name) => positionOf(boneOf(model, name)));
    expect(places[4].x - places[0].x).toBeGreaterThan(1);
    for (let i = 0; i < 3; i++) expect(Vector3.Distance(places[i], places[i + 1])).toBeCloseTo(1, 1);
    const shown = new Vector3();
    hair.bodies[3].readPose(shown, { x: 0, y: 0, z: 0, w: 1 });
    expect(Vector3.Distance(shown.subtract(model.mesh.position), places[4])).toBeLessThan(1e-3);
  });

  it("goes from its root's value to its tip's", async () => {
    const { model, hair, film } = await swaying();
    const bend = (name) => {
      const bone = boneOf(model, name);
      return 1 - Math.abs(rotationOf(bone.parentBone).conjugate().multiply(rotationOf(bone)).w);
    };
    hair.set({ weight: [0, 1] });
    await film(0, 50);
    expect([bend("hair1") < 1e-6, bend("hair4") < 1e-6]).toEqual([true, false]);
    hair.set({ weight: [1, 0] });
    await film(50, 51);
    expect([bend("hair1") < 1e-6, bend("hair4") < 1e-6]).toEqual([false, true]);
  });

  it("takes a garment that follows the rig along", async () => {
    const skirts = [];
    for (const weight of [1, 0]) {
      const { model, runtime, film } = await dancer();
      model.getPart("skirt").set({ weight });
      await runtime.playAnimation();
      skirts.push((await film(90))[89].slice(model.worldTransformMatrices.length));
    }
    expect(difference(...skirts)).toBeGreaterThan(0.05);
  });
});

describe("a fade", () => {
  async function leaning() {
    const stage = await pendulum({ damping: 1 });
    stage.runtime.physics.wind = { velocity: { x: 20, y: 0, z: 0 }, gust: 0 };
    return { ...stage, lean: (await stage.watch(4)).at(-1) };
  }

  it.each([30, 144])("takes its time at %d Hz, also if it is asked for in every frame", async (hertz) => {
    const { hair, watch, lean } = await leaning();
    const angles = await watch(1, hertz, () => hair.set({ weight: 0 }, { fade: 1000 }));
    expect(angles[0] / lean).toBeCloseTo(1, 1);
    expect(angles[hertz / 2 - 1] / lean).toBeCloseTo(0.5, 2);
    expect(angles.at(-1)).toBe(0);
  });

  it("starts from where another has come to, and waits in frames of no length", async () => {
    const { hair, watch, lean, runtime, angle } = await leaning();
    hair.set({ weight: 0 }, { fade: 1000 });
    await watch(0.5);
    hair.set({ weight: 1 }, { fade: 100 });
    for (let i = 0; i < 9; i++) await runtime.stepAsync(0);
    expect(angle() / lean).toBeCloseTo(0.5, 2);
  });

  it("is ended by initializePhysics", async () => {
    const { hair, watch, model } = await leaning();
    hair.set({ weight: 0 }, { fade: 60_000 });
    model.initializePhysics();
    expect((await watch(1)).at(-1)).toBe(0);
  });
});

describe("a tuned model", () => {
  it("gives the same bits in a worker", async () => {
    const stages = [await swaying(), await swaying("transfer")];
    for (const { hair } of stages) hair.set(TUNED, { fade: 200 });
    expectSameFilm(await stages[1].film(0, 40), await stages[0].film(0, 40));
  });

  it.each([60, 45])("goes on from a snapshot in mid-fade at %d Hz, in another runtime too", async (hertz) => {
    const [first, second] = [await swaying(), await swaying()];
    first.hair.set(TUNED, { fade: 1000 });
    await first.film(0, 31, hertz);
    const snapshot = await first.runtime.snapshot();
    const future = await first.film(31, 70, hertz);
    await second.runtime.restore(snapshot);
    expect(second.hair.settings).toEqual(TUNED);
    expectSameFilm(await second.film(31, 70, hertz), future);
    await first.runtime.restore(fromAnotherKernel("runtime", snapshot));
    expect(difference((await first.film(31, 70, hertz)).at(-1), future.at(-1))).toBeLessThan(0.02);
  });

  it.each([{ setting: "mass" }, { body: 6 }, { target: 2 }, { given: [0, NaN] }, { left: 2 }, { from: undefined }])(
    "refuses saved tuning that is damaged to %j",
    (damage) => {
      const check = checkSavedTuning({ bodies: Array(6) });
      const tune = { setting: "weight", body: 5, given: [0, 1], target: 0.5, from: 1, duration: 1, left: 0.5 };
      expect(check("tuning", [tune])).toEqual([tune]);
      expect(() => check("tuning", [{ ...tune, ...damage }])).toThrow(/tuning\[0\]/);
    },
  );

  it("loses its tuning to a snapshot that has none", async () => {
    const { runtime, hair, film } = await swaying();
    await film(0, 10);
    const snapshot = await runtime.snapshot();
    const future = await film(10, 20);
    hair.set(TUNED, { fade: 100 });
    await runtime.restore(snapshot);
    expectSameFilm(await film(10, 20), future);
  });

  it("is replayed with its present settings, and not with a checkpoint's", async () => {
    const [scrubbed, fresh] = [await dancer({ isDressed: false }), await dancer({ isDressed: false })];
    await scrubbed.runtime.simulateTo(100);
    for (const { model, runtime } of [scrubbed, fresh]) {
      model.getPart("hair").set(TUNED, { fade: model === fresh.model ? 0 : 9000 });
      await runtime.simulateTo(100);
    }
    expect(difference(scrubbed.picture(), fresh.picture())).toBe(0);
  });
});
