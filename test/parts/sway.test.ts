import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { expectSameFilm } from "../editor/support.js";
import { HEAD_RADIUS, PLACES, boneOf, figure, standing, sway, theatre } from "../scene/support.js";
import { fromAnotherKernel } from "../snapshots/support.js";
import { positionOf } from "../support/rigs.js";

const CORD = ["cord1", "cord2", "cord3", "cord4", "cord5"];

/** The figure with an unrigged cord, whose links of 0.5 lead sideways from a place on its head. */
function corded([x, y, z] = [-3, 10, 0], hasBodies = true) {
  const def = figure();
  const cord = CORD.map((name, i) => ({ name, parent: CORD[i - 1] ?? "head", position: [x + i / 2, y, z] }));
  return { ...def, ...(!hasBodies && { bodies: [], joints: [] }), bones: [...def.bones, ...cord] };
}

async function staged(def = corded([-3, 10, -4]), threading = "inline") {
  const stage = await theatre(threading);
  const model = await stage.add({ def });
  await stage.run(3);
  return {
    ...stage,
    model,
    addSway: () => model.createPart({ bones: ["cord1"], sway: true }),
    at: (name) => positionOf(boneOf(model, name)),
    async film(from, to) {
      const pictures = [];
      for (let frame = from; frame < to; frame++) {
        sway(model, frame / 60);
        await stage.run();
        pictures.push(model.worldTransformMatrices.slice());
      }
      return pictures;
    },
  };
}

describe("a part with sway", () => {
  it.each([true, false])(
    "hangs, swings and keeps its lengths, whether the model has bodies (%s)",
    async (hasBodies) => {
      const { model, addSway, at, run, film } = await staged(corded([-3, 10, -4], hasBodies));
      const [bodies, states] = [model.bodies, [...model.rigidBodyStates]];
      const cord = addSway();
      expect(cord.bodies.map(({ bone }) => bone.name)).toEqual(CORD.slice(0, 4));
      expect(model.bodies).toBe(bodies);
      expect([...model.rigidBodyStates]).toEqual(states);
      await run();
      expect(at("cord5").y).toBeLessThan(8.7);
      const heights = [];
      for (let frame = 0; frame < 120; frame++) {
        await film(frame, frame + 1);
        heights.push(at("cord5").y);
        for (let i = 0; i < 4; i++) expect(Vector3.Distance(at(CORD[i]), at(CORD[i + 1]))).toBeCloseTo(0.5, 0.7);
      }
      expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(0.02);
    },
  );

  it("lies on the model's bodies from its first frame", async () => {
    const { addSway, at, run } = await staged(corded([-1, 11, 0]));
    addSway();
    for (let frame = 0; frame < 60; frame++) {
      await run();
      for (const name of CORD) expect(Vector3.Distance(at(name), new Vector3(0, 10, 0))).toBeGreaterThan(HEAD_RADIUS);
    }
    expect(at("cord5").y).toBeLessThan(10.6);
  });

  it("is not thrown out of a body that it starts in", async () => {
    const { addSway, at, run } = await staged(corded([0, 10, 0]));
    addSway().set({ gravityScale: 0 });
    await run(30);
    expect(Vector3.Distance(at("cord5"), new Vector3(2, 10, 0))).toBeLessThan(0.02);
  });

  it.each(Object.keys(PLACES))("hangs the same with its model %s", async (place) => {
    const { model, run, bone } = await standing(PLACES[place]);
    const hand = model.createPart({ bones: ["hand"], sway: true });
    await run(30);
    expect(hand.bodies).toHaveLength(1);
    expect(Vector3.Distance(bone("hand"), new Vector3(4, 9, 0))).toBeLessThan(0.02);
  });

  it("is tuned, and leaves the model's own hair as it was", async () => {
    const [plain, { addSway, at, film, model }] = [await staged(), await staged()];
    addSway().set({ stiffness: 1 });
    await Promise.all([film(0, 40), plain.film(0, 40)]);
    expect(at("cord5").y).toBeCloseTo(10, 1);
    expect(at("tip")).toEqual(plain.at("tip"));
    expect(model.getPart("hair").settings.stiffness).toBe(0);
  });

  it("gives its bones back when it is disposed, on a sleeping model too", async () => {
    const { addSway, at, run, runtime, model } = await staged();
    const cord = addSway();
    await run(900);
    cord.dispose();
    cord.dispose();
    await run();
    expect(at("cord5").asArray()).toEqual([-1, 10, -4]);
    expect(() => cord.set({ weight: 0 })).toThrow(/has been disposed/);
    const again = addSway();
    runtime.destroyMmdModel(model);
    again.dispose();
    expect(() => again.bodies).toThrow(/has been destroyed/);
  });

  it("may come and go in a hook", async () => {
    const { addSway, model, film } = await staged();
    let cord;
    model.addPostSwapHook(() => (cord = cord ? void cord.dispose() : addSway()));
    expect((await film(0, 9)).every((picture) => picture.every(Number.isFinite))).toBe(true);
  });

  it("is in snapshots, which need it to be there", async () => {
    const [first, second] = [await staged(), await staged(undefined, "transfer")];
    first.addSway().set({ rootMotion: 0.5, stiffness: [0.5, 0] }, { fade: 800 });
    await first.film(0, 30);
    const snapshot = await first.runtime.snapshot();
    const future = await first.film(30, 60);
    await expect(second.runtime.restore(snapshot)).rejects.toThrow(/had 1 of its parts made with sway, and has 0/);
    const cord = second.addSway();
    await second.runtime.restore(snapshot);
    expectSameFilm(await second.film(30, 60), future);
    await second.runtime.restore(fromAnotherKernel("runtime", snapshot));
    await second.film(30, 60);
    expect(Vector3.Distance(second.at("cord5"), first.at("cord5"))).toBeLessThan(0.02);
    expect(cord.settings.stiffness).toEqual([0.5, 0]);
  });

  it("is in a shared world's snapshot, whether it came before or after the next model", async () => {
    const [late, early] = [await theatre(), await theatre()];
    const add = (stage, x) => stage.add({ def: corded(), worldId: 1, arrange: (mesh) => (mesh.position.x = x) });
    const addSway = (model) => model.createPart({ bones: ["cord1"], sway: true });
    const models = [await add(late, 0), await add(late, 20)];
    await late.run(3);
    addSway(models[0]).set({ gravityScale: -1 });
    await late.run(5);
    const first = await add(early, 0);
    addSway(first);
    const copies = [first, await add(early, 20)];
    await early.runtime.restore(await late.runtime.snapshot());
    for (const { run } of [late, early]) await run(10);
    const picturesOf = (list) => list.map(({ worldTransformMatrices }) => worldTransformMatrices);
    expectSameFilm(picturesOf(copies), picturesOf(models));
  });

  it("forgets its past with the rest of the model", async () => {
    const [early, late] = [await staged(), await staged()];
    early.addSway();
    await early.film(0, 25);
    late.addSway();
    for (const { model } of [early, late]) model.initializePhysics();
    expectSameFilm(await early.film(25, 50), await late.film(25, 50));
  });

  it.each([
    [{ bones: ["hair2"], sway: true }, /"hair2" already swings/],
    [{ bones: ["head"], sway: true }, /"hair1" already swings/],
    [{ bones: ["tip"], sway: true }, /"tip" hangs from "hair4", which already swings/],
    [{ bones: ["cord3"], sway: true }, /"cord3" already swings/],
    [{ bodies: ["hair1"], sway: true }, /from bones alone/],
    [{ bones: ["hand"], sway: 1 }, /sway must be true or false/],
    [{ bones: ["crod1"], sway: true }, /not "crod1".*"cord1"/],
  ])("is refused for %j", async (options, message) => {
    const { model, addSway } = await staged();
    addSway();
    expect(() => model.createPart(options)).toThrow(message);
  });
});
