import { describe, expect, it } from "vitest";
import { characterPmx } from "../../scenes/index.js";
import { batchesIn } from "../robust/support.js";
import { play, ponytail } from "../support/rigs.js";

const namesOf = (things) => things.map(({ name }) => name);

describe("a model's parts", () => {
  it("hold the model's own bones and bodies, and keep their identity", async () => {
    const { model } = await play(ponytail());
    const hair = model.getPart("hair");
    expect(model.parts).toHaveLength(1);
    expect(model.parts[0]).toBe(hair);
    expect(hair.bones.map((bone) => model.runtimeBones.indexOf(bone))).toEqual([2, 3, 4, 5, 6]);
    expect(hair.bodies.map((body) => model.bodies.indexOf(body))).toEqual([1, 2, 3, 4]);
  });

  it("include a fixed bone that is named for one, but no IK bone", async () => {
    const def = ponytail();
    def.bones.push(
      { name: "髪親", parent: "head", position: [0, 11, 0] },
      { name: "髪IK", parent: "root", position: [0, 6, 1], ik: { target: "tip", links: [{ bone: "hair4" }] } },
    );
    const { model } = await play(def);
    expect(namesOf(model.getPart("hair").bones).slice(-2)).toEqual(["tip", "髪親"]);
  });

  it("are empty for a kind that the model lacks, and refuse one that does not exist", async () => {
    const { model } = await play(ponytail());
    expect(model.getPart("skirt")).toMatchObject({ kind: "skirt", bones: [], bodies: [] });
    expect(() => model.getPart("hiar")).toThrow(/no part "hiar".*"skirt", "chest".*This model has "hair"\./);
    expect(() => model.getPart()).toThrow(/no part undefined/);
  });

  it("leave a sleeping model asleep", async () => {
    const dancer = await play(characterPmx());
    dancer.run(900);
    expect(dancer.model.parts.flatMap(({ bodies }) => bodies)).not.toEqual([]);
    expect(batchesIn(dancer, 10)).toBe(0);
  });

  it("say why a model has none to give", async () => {
    const still = await play(ponytail(), { options: { buildPhysics: false } });
    expect(() => still.model.parts).toThrow(/has no physics/);
    const { model, runtime } = await play(ponytail());
    const hair = model.getPart("hair");
    runtime.destroyMmdModel(model);
    for (const use of [() => model.parts, () => hair.bodies, () => model.createPart({ bones: ["tip"] })])
      expect(use).toThrow(/has been destroyed/);
  });
});

describe("an app's own part", () => {
  it("takes a bone with all that hangs from it", async () => {
    const { model, bone } = await play(ponytail());
    for (const top of ["hair3", bone("hair3")]) {
      const part = model.createPart({ bones: [top] });
      expect(part.kind).toBe("custom");
      expect(namesOf(part.bones)).toEqual(["hair3", "hair4", "tip"]);
      expect(namesOf(part.bodies)).toEqual(["hair3", "hair4"]);
    }
    expect(model.parts).toHaveLength(1);
  });

  it("takes a body with its bone alone", async () => {
    const { model } = await play(ponytail());
    const part = model.createPart({ bodies: [model.getBody("hair3"), "hair1", "hair1"] });
    expect([namesOf(part.bones), namesOf(part.bodies)]).toEqual(Array(2).fill(["hair1", "hair3"]));
  });

  it("refuses what the model does not have, and lists what it has", async () => {
    const [{ model }, other] = [await play(ponytail()), await play(ponytail())];
    expect(() => model.createPart({ bones: ["hair9"] })).toThrow(/bones\[0\].*not "hair9". It has "root", "head"/);
    expect(() => model.createPart({ bones: [other.bone("tip")] })).toThrow(/one of the model's bones/);
    expect(() => model.createPart({ bodies: other.model.bodies })).toThrow(/one of the model's bodies/);
    expect(() => model.createPart({ bones: "tip" })).toThrow(/must be an array/);
    expect(() => model.createPart({ bone: ["tip"] })).toThrow(/cannot hold "bone"/);
    expect(() => model.createPart({ bones: [] })).toThrow(/needs bones, or bodies/);
  });
});

it("a model's body tells its bone, if it has one", async () => {
  const def = ponytail();
  def.bodies.push({ name: "loose" });
  const { model } = await play(def);
  expect(model.getBody("hair2").bone).toBe(model.runtimeBones[3]);
  expect(model.getBody("loose").bone).toBeUndefined();
});
