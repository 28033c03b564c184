import { describe, expect, it } from "vitest";
import { characterPmx, gownPmx } from "../../scenes/index.js";
import { corpusModel, hasCorpus } from "../support/corpus.js";
import { BALL_JOINT, play, ponytail } from "../support/rigs.js";
import { PLACES, eraseNames, figure, kindsIn, kindsOf } from "./figures.js";

describe("a strand's names", () => {
  // In each row the place alone would give another kind.
  it.each([
    ["ｽｶｰﾄ前", "tail", "skirt"],
    ["すそ１", "tail", "skirt"],
    ["后裙", "tail", "skirt"],
    ["qz_0_1", "tail", "skirt"],
    ["BackSkirt01", "tail", "skirt"],
    ["CoatTail_L", "tail", "skirt"],
    ["コート", "ribbons", "cape"],
    ["マント裾", "skirt", "cape"],
    ["ズボン裾", "accessories", "other"],
    ["披风", "ribbons", "cape"],
    ["左袖裾", "ribbons", "sleeves"],
    ["ﾈｸﾀｲ", "chest", "ribbons"],
    ["胸リボン", "chest", "ribbons"],
    ["飘带", "sleeves", "ribbons"],
    ["おっぱい", "ribbons", "chest"],
    ["Breast_L", "ribbons", "chest"],
    ["しっぽ", "skirt", "tail"],
    ["双马尾", "ears", "hair"],
    ["头发", "ears", "hair"],
    ["髪リボン", "ears", "hair"],
    ["PonyTail", "ears", "hair"],
    ["ねこみみ", "hair", "ears"],
    ["J_L_earB", "hair", "ears"],
    ["耳飾り", "hair", "accessories"],
    ["Earring_L", "hair", "accessories"],
    ["翅膀", "cape", "wings"],
  ])("make %s, at the place of the %s, the %s", async (name, place, kind) => {
    expect(await kindsIn(figure({ [place]: { name } }))).toEqual([kind]);
  });

  it.each(["englishName", "bodyName", "bodyEnglishName"])("include its %s", async (field) => {
    expect(await kindsIn(figure({ tail: { name: "x1", [field]: "ribbon" } }))).toEqual(["ribbons"]);
  });

  it.each([
    ["a skirt on the head", "hair", { name: "スカート_0_1" }],
    ["a skirt on an arm", "sleeves", { englishName: "Skirt" }],
    ["a tail on the head", "hair", { name: "左テール" }],
    ["the lattice plug-in's English name", "cape", { name: "wt_0_1", englishName: "Skirt_0_1" }],
    ["a word inside another", "hair", { name: "rear" }],
    ["an English name against the Japanese one", "ribbons", { name: "リボン", englishName: "hair" }],
  ])("are not believed for %s", async (_case, place, names) => {
    expect(await kindsIn(figure({ [place]: names }))).toEqual([place]);
  });

  it("pass down a strand until a bone has a name of its own", async () => {
    const def = figure({ hair: { name: "リボン" } });
    def.bones.at(-1).name = "x";
    expect(await kindsIn(def)).toEqual(["ribbons"]);
    def.bones.at(-1).name = "後髪";
    expect(await kindsIn(def)).toEqual(["ribbons", "hair"]);
  });
});

describe("where names say nothing", () => {
  const everything = () => figure(Object.fromEntries(Object.keys(PLACES).map((place) => [place, {}])));

  it.each([
    ["on the standard skeleton", undefined],
    ["when the skeleton has no names either", eraseNames],
  ])("each strand is known by its place, %s", async (_case, arrange) => {
    const { model } = await play(everything(), { arrange });
    const expected = Object.entries(PLACES).flatMap(([kind, [, ...strands]]) => [
      undefined,
      ...strands.flatMap(() => [kind, kind]),
    ]);
    expect(kindsOf(model)).toEqual(expected);
  });

  it("does not depend on the model's scale in the scene", async () => {
    const arrange = (mesh) => mesh.scaling.setAll(0.08);
    expect(await kindsIn(everything(), { arrange })).toEqual(Object.keys(PLACES));
  });

  it("goes by the joints, where a strand's bone has another parent", async () => {
    const def = figure({ sleeves: {} });
    def.bones.at(-2).parent = "全ての親";
    expect(await kindsIn(def)).toEqual(["sleeves"]);
  });

  it("gives a body without a bone to what it is tied to, and a loose one to the rest", async () => {
    const def = figure({ tail: {} });
    def.joints.push({ bodyA: def.bodies.length - 1, bodyB: def.bodies.length, ...BALL_JOINT });
    def.bodies.push({ name: "a", position: [0, 10, 5] }, { name: "b", position: [9, 9, 9] });
    expect(kindsOf((await play(def)).model).slice(-2)).toEqual(["tail", "other"]);
  });

  it("makes no guess about a model that is no humanoid", async () => {
    expect(await kindsIn(ponytail(), { arrange: eraseNames })).toEqual(["other"]);
  });
});

describe("a whole model", () => {
  const countsOf = ({ parts }) => Object.fromEntries(parts.map(({ kind, bodies }) => [kind, bodies.length]));

  it.each([
    ["the character", characterPmx],
    ["the gown", gownPmx],
  ])("has each simulated body in one part, and its skirt with or without names: %s", async (_name, make) => {
    const [{ model }, nameless] = [await play(make()), await play(make(), { arrange: eraseNames })];
    const indices = (bodies, owner = model) => bodies.map((body) => owner.bodies.indexOf(body)).sort((a, b) => a - b);
    const onBones = (pattern) => indices(model.bodies.filter(({ bone }) => pattern.test(bone?.name)));
    const simulated = model.bodies.filter(({ type }) => type === "dynamic");
    expect(indices(model.parts.flatMap(({ bodies }) => bodies))).toEqual(indices(simulated));
    expect(indices(model.getPart("hair").bodies)).toEqual(onBones(/髪|テール|アホ毛/));
    expect(indices(model.getPart("skirt").bodies)).toEqual(onBones(/スカート/));
    expect(indices(nameless.model.getPart("skirt").bodies, nameless.model)).toEqual(onBones(/スカート/));
  });

  it.skipIf(!hasCorpus).each([
    ["mei", { hair: 16, ribbons: 4 }],
    ["lowpoly-miku", { hair: 17, skirt: 4, sleeves: 0, ribbons: 3, accessories: 1 }],
    ["gene", { hair: 36, skirt: 6, cape: 18, accessories: 2 }],
    ["api-miku", { hair: 39, skirt: 6, sleeves: 0, ribbons: 4 }],
    ["uka", { hair: 106, skirt: 20, sleeves: 0, tail: 4, ears: 4, accessories: 3 }],
  ])("has the parts that its author named, and all but trifles without the names: %s", async (name, counts) => {
    const { model: file, extension } = corpusModel(name);
    const { model } = await play(file, { extension });
    expect(countsOf(model)).toEqual(counts);
    const nameless = kindsOf((await play(file, { extension, arrange: eraseNames })).model);
    const lost = kindsOf(model).filter((kind, body) => kind !== nameless[body]);
    expect(lost.filter((kind) => kind !== "ribbons" && kind !== "accessories")).toEqual([]);
  });
});
