import { describe, expect, it } from "vitest";
import { characterPmx } from "../../scenes/index.js";
import { Garment } from "../../src/entries/cloth.js";
import { corpusModel, hasCorpus } from "../support/corpus.js";
import { play } from "../support/rigs.js";

/** The vertices that a garment takes from the GPU's skinning, by the name of their mesh. */
function takenBy(model, options) {
  const { meshes } = model.mesh.metadata;
  const read = () => meshes.map((mesh) => [...mesh.getVerticesData("matricesIndices")]);
  const before = read();
  const garment = new Garment(model, { ...options, pins: () => false });
  const after = read();
  garment.dispose();
  const taken = before.map((bones, m) => [...bones.keys()].filter((i) => i % 4 === 0 && bones[i] !== after[m][i]));
  return Object.fromEntries(taken.map((slots, m) => [meshes[m].name, slots]).filter(([, slots]) => slots.length > 0));
}

/** A `vertices` option for those with weight on a bone that has such a name, or is below one. */
function weightedOn(model, pattern) {
  const isChosen = (bone) => !!bone && (pattern.test(bone.name) || isChosen(bone.parentBone));
  const chosen = new Map(
    model.mesh.metadata.meshes.map((mesh) => {
      const [bones, weights] = ["matricesIndices", "matricesWeights"].map((kind) => mesh.getVerticesData(kind));
      const slots = [...bones.keys()].filter((i) => weights[i] > 0 && isChosen(model.runtimeBones[bones[i]]));
      return [mesh, new Set(slots.map((slot) => slot >> 2))];
    }),
  );
  return ({ mesh, index }) => chosen.get(mesh).has(index);
}

describe("a garment made of a part", () => {
  it("takes all that the part swings, in whichever materials", async () => {
    const { model } = await play(characterPmx());
    const expected = takenBy(model, { vertices: weightedOn(model, /スカート/) });
    expect(Object.keys(expected).length).toBeGreaterThan(1);
    expect(takenBy(model, { part: "skirt" })).toEqual(expected);
    expect(takenBy(model, { part: model.getPart("skirt") })).toEqual(expected);
  });

  it.skipIf(!hasCorpus).each(["api-miku", "uka"])("does so on %s", async (name) => {
    const { model } = await play(corpusModel(name).model);
    expect(takenBy(model, { part: "skirt" })).toEqual(takenBy(model, { vertices: weightedOn(model, /スカート|裾/) }));
  });

  it("takes what hangs below the bodies of an app's own part", async () => {
    const { model } = await play(characterPmx());
    const part = model.createPart({ bodies: model.bodies.filter(({ bone }) => bone?.name === "左テール3") });
    expect(takenBy(model, { part })).toEqual(takenBy(model, { vertices: weightedOn(model, /左テール3/) }));
  });

  it("is narrowed by a material, and by vertices", async () => {
    const { model } = await play(characterPmx());
    const [whole, isSwung] = [takenBy(model, { part: "skirt" }), weightedOn(model, /スカート/)];
    expect(takenBy(model, { part: "skirt", material: "skirt" })).toEqual({ skirt: whole.skirt });
    expect(takenBy(model, { part: "skirt", vertices: ({ x }) => x > 0 })).toEqual(
      takenBy(model, { vertices: (vertex) => vertex.x > 0 && isSwung(vertex) }),
    );
  });

  it("refuses a part that the model lacks, or that is cloth already", async () => {
    const [{ model }, other] = [await play(characterPmx()), await play(characterPmx())];
    expect(() => new Garment(model, { part: "tail" })).toThrow(/no bones in the part "tail".*has "hair", "skirt"/);
    expect(() => new Garment(model, { part: "skrit" })).toThrow(/no part "skrit"/);
    expect(() => new Garment(model, { part: other.model.getPart("skirt") })).toThrow(/this model's own parts/);
    new Garment(model, { part: "skirt" });
    expect(() => new Garment(model, { part: "skirt" })).toThrow(/cloth already/);
  });

  it("says why a part gives no triangles", async () => {
    const { model } = await play(characterPmx());
    const part = model.createPart({ bones: ["左足ＩＫ"] });
    expect(() => new Garment(model, { part })).toThrow(/none has weight on the part's bones/);
    expect(() => new Garment(model, { part: "hair", material: "skirt" })).toThrow(
      /none of the part's is in the chosen/,
    );
  });
});
