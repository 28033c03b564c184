import { describe, expect, it, vi } from "vitest";
import { loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { CommandKind, Transform } from "../../src/wasm/records.generated.js";
import { openWorld, run as runCloth, upright } from "../cloth/support.js";
import { banner } from "../garment/rigs.js";
import { farthest, fitting } from "../garment/support.js";
import { eachSubject } from "../robust/support.js";
import { CORPUS_MODELS } from "../support/corpus.js";
import { expectNear } from "../support/near.js";
import { BALL_JOINT, play, ponytail, positionOf } from "../support/rigs.js";
import { listen, xyz } from "./support.js";

const NOWHERE = { position: [NaN, 0, 0], rotation: [0, 0, 0, 1] };

/** The ponytail, and beside it a second chain of one body that swings. */
function twoChains() {
  const { bones, bodies, joints } = ponytail();
  return {
    bones: [...bones, { name: "ear", parent: "head", position: [2, 10, 0] }],
    bodies: [...bodies, { bone: "ear", position: [3, 10, 0], mask: 0, linearDamping: 0, angularDamping: 0 }],
    joints: [...joints, { bodyA: "head", bodyB: "ear", ...BALL_JOINT }],
  };
}

/** The API lets nothing non-finite in, so this goes behind it. */
const insides = (model) => {
  const { rigWorld, rig } = model.core.requirePhysics();
  return { world: rigWorld.world, ids: rig.parts.bodies };
};

describe.each([
  ["is given a speed of NaN", ({ world, ids }) => world.setVelocity(ids[3], [NaN, 0, 0], [0, 0, 0])],
  ["is put at NaN", ({ world, ids }) => world.place(ids[3], NOWHERE)],
  ["runs away", ({ world, ids }) => world.setVelocity(ids[3], [1e12, 0, 0], [0, 0, 0])],
  [
    "is flung, with its chain, at a finite speed",
    ({ world, ids }) => ids.slice(1, 5).forEach((id) => world.place(id, { ...NOWHERE, position: [1e4, 0, 0] })),
  ],
])("when a body %s", (_, upset) => {
  it("its chain comes back, another does not feel it, and the app is told", async () => {
    const [calm, hit] = [await play(twoChains()), await play(twoChains())];
    const { errors, log } = listen(hit.runtime);
    for (let round = 1; round <= 2; round++) {
      for (const { run } of [calm, hit]) run(14);
      upset(insides(hit.model));
      for (const { run } of [calm, hit]) run(21);
      expectNear(positionOf(hit.bone("tip")), positionOf(calm.bone("tip")), 0.05);
      expect(hit.bone("ear").worldMatrix).toEqual(calm.bone("ear").worldMatrix);
      expect(hit.runtime.statistics.rescues).toBe(round);
    }
    expect(errors).toEqual(Array(2).fill(expect.stringMatching(/chain of the rigid body "hair\d" ran away/)));
    expect(log).toHaveBeenCalledTimes(1);
  });
});

describe("a rescue", () => {
  it("is not needed by a body that falls freely, or that its joint lets slide away", async () => {
    const sliding = { bodyA: "post", bodyB: "bead", linearMin: [1, 1, 1], linearMax: [-1, -1, -1] };
    const { run, runtime, bone } = await play({
      bones: ["post", "bead", "ball"].map((name) => ({ name })),
      bodies: ["post", "bead", "ball"].map((name, i) => ({ bone: name, mode: i ? 1 : 0, mask: 0 })),
      joints: [sliding],
    });
    run(300);
    expect(positionOf(bone("bead")).y).toBeLessThan(-200);
    expect(runtime.statistics.rescues).toBe(0);
  });

  it("may be answered by destroying the model", async () => {
    const { run, runtime, model, scene } = await play(ponytail());
    runtime.createMmdModel(await loadModel(scene, writePmx(ponytail())));
    listen(runtime);
    runtime.onErrorObservable.add(() => runtime.destroyMmdModel(model));
    run(3);
    const { world, ids } = insides(model);
    world.place(ids[2], NOWHERE);
    run(5);
    expect([runtime.models.length, runtime.statistics.rescues]).toEqual([1, 1]);
  });

  eachSubject(it, ...CORPUS_MODELS)("is not needed in a dance of %s", async (_, { model, ...fixture }) => {
    const { run, runtime } = await play(model, fixture);
    run(300);
    expect(runtime.statistics.rescues).toBe(0);
  });
});

describe("cloth that leaves the finite numbers", () => {
  it("goes back to the skin if it is a garment, and is counted", async () => {
    const { run, runtime, model, wear, shown, skinned } = await fitting(banner());
    const { errors } = listen(runtime);
    wear();
    run(5);
    insides(model).world.write(CommandKind.TeleportCloth, 0, Transform, NOWHERE);
    run(10);
    expect(farthest(shown(), skinned())).toBeLessThan(0.1);
    expect(errors).toEqual([expect.stringMatching(/A garment ran away/)]);
    expect(runtime.statistics.rescues).toBe(1);
  });

  it("goes back to its targets in a ClothWorld, with one line in the log", async () => {
    const log = vi.spyOn(console, "error").mockReturnValue();
    const world = await openWorld({ gravity: xyz(0, -1e9, 0), timeStep: 1e12 });
    const sheet = upright(4, 4);
    const cloth = world.addCloth(sheet);
    await runCloth(world, 3);
    expectNear(cloth.positions, sheet.positions, 1e-6);
    expect(log).toHaveBeenCalledTimes(1);
    log.mockRestore();
  });
});
