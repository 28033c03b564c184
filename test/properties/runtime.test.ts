import { Logger } from "@babylonjs/core/Misc/logger.js";
import fc from "fast-check";
import { beforeAll, describe, expect, vi } from "vitest";
import { writePmx } from "../../scenes/index.js";
import { figure } from "../scene/support.js";
import { Dice } from "../support/Dice.js";
import { LIVE_UPSETS, Show, UPSETS } from "../support/Show.js";
import { checkBodies, checkBones, checkFinite, surfacesOf } from "../support/soundness.js";
import { addBody, sphere, stateOf, v } from "../world/parts.js";
import { ACTOR_CALLS, wind } from "./actorCalls.js";
import { damages } from "./damage.js";
import { flailing, rigs } from "./randomRig.js";
import { isRefused, property, sequencesOf } from "./support.js";
import { WildDice } from "./WildDice.js";

const MOTIONS = [1, 2].map((seed) => flailing(new Dice(seed)));

/** Rigs and arguments this wild may well have to be rescued. Any other fault is a failure. */
const RESCUE = /put back/;

const anyModel = (show, dice) => dice.pick(show.onStage).model;
const setPhysics = (name, make) => (show, dice) => (show.runtime.physics[name] = make(dice));

const CALLS = {
  ...UPSETS,
  ...Object.fromEntries(
    Object.entries(ACTOR_CALLS).map(([name, call]) => [name, (show, dice) => call(anyModel(show, dice).world, dice)]),
  ),
  shareWorld(show, dice) {
    const dancer = show.dancers.find(({ model }) => !model);
    if (dancer) show.enter(dancer, dice.pick([{ worldId: 0 }, { kinematicSharedWorldIds: [0] }]));
  },
  mirror: (show, dice) => (anyModel(show, dice).mesh.scaling.x *= -1),
  switchBodies(show, dice) {
    const states = anyModel(show, dice).rigidBodyStates;
    states.set(states.map(() => dice.whole(0, 1)));
  },
  gravity: (show, dice) => show.runtime.physics.setGravity(dice.point(100)),
  gale: setPhysics("wind", wind),
  ground: setPhysics("groundHeight", (dice) => (dice.chance(0.3) ? null : dice.number(-5, 10))),
  timeStep: setPhysics("fixedTimeStep", (dice) => dice.number(0.004, 0.04)),
  iterations: setPhysics("iterations", (dice) => dice.whole(0, 20)),
  timeScale: (show, dice) => (show.runtime.timeScale = dice.number(-2, 4)),
};
const LIVE_CALLS = { ...CALLS, ...LIVE_UPSETS };

const workerModes = fc.constantFrom("transfer", "shared");

beforeAll(() => {
  const log = vi.spyOn(Logger, "Error").mockReturnValue();
  return () => log.mockRestore();
});

/** Lends `use` a show of two such models in capes, and checks every frame of it. */
async function inShow(def, threading, use, profile = "babylon-mmd") {
  const dancer = { model: writePmx(def), garment: { material: "cloth" } };
  const show = await Show.open([dancer, dancer], MOTIONS, threading, profile);
  show.onFrame = () => {
    for (const { model } of show.onStage) {
      checkBones(model, true);
      checkBodies(model.world.bodies);
      for (const surface of surfacesOf(model)) checkFinite("A garment", surface);
    }
  };
  try {
    const result = await use(show);
    expect(show.errors.filter(({ message }) => !RESCUE.test(message))).toEqual([]);
    return result;
  } finally {
    show.close();
  }
}

async function futureOf(show) {
  for (let frame = 0; frame < 5; frame++) await show.frame();
  return show.onStage.map(({ model }) => ({
    bones: model.worldTransformMatrices.slice(),
    surfaces: surfacesOf(model).map((surface) => surface.slice()),
    props: stateOf(model.world),
  }));
}

/** Some frames follow each call, or none. A call without a name is left out, and its frames are not. */
function outcomeOf(def, calls, threading = "inline") {
  return inShow(def, threading, async (show) => {
    const accepted = [];
    for (const [name, seed] of calls) {
      const isLeftOut = !name || (await isRefused(() => LIVE_CALLS[name](show, new WildDice(seed))));
      accepted.push([isLeftOut ? null : name, seed]);
      for (let frames = [0, 0, 1, 2, 9][seed % 5]; frames > 0; frames--) await show.frame();
    }
    return { accepted, future: await futureOf(show) };
  });
}

describe("any rig, under any upsets", () => {
  const inputs = [rigs, sequencesOf(LIVE_UPSETS, 20), fc.constantFrom("babylon-mmd", "mmd")];
  property("is shown in finite numbers and pure rotations", 60, inputs, (def, calls, profile) =>
    inShow(
      def,
      "inline",
      async (show) => {
        for (const [name, seed] of calls) {
          await LIVE_UPSETS[name](show, new Dice(seed));
          for (let frame = 0; frame < 8; frame++) await show.frame();
        }
      },
      profile,
    ),
  );
});

describe("after any calls on a runtime and its models' worlds", () => {
  property("all is sound, also when results are late", 8, [rigs, sequencesOf(LIVE_CALLS, 60)], async (def, calls) => {
    await outcomeOf(def, calls, "transfer");
  });

  property("those that were refused have left no trace", 20, [rigs, sequencesOf(CALLS, 60)], async (def, calls) => {
    const outcome = await outcomeOf(def, calls);
    expect(await outcomeOf(def, outcome.accepted)).toEqual(outcome);
  });

  property(
    "a worker has the same bits as inline",
    8,
    [rigs, sequencesOf(CALLS, 60), workerModes],
    async (def, calls, mode) => expect(await outcomeOf(def, calls, mode)).toEqual(await outcomeOf(def, calls)),
  );
});

describe("a damaged snapshot of a runtime", () => {
  property("is refused and changes nothing, or gives sound frames", 100, [damages], (damage) =>
    inShow(figure(), "inline", async (show) => {
      const { runtime, dancers } = show;
      const { world, bodies } = dancers[0].model;
      runtime.physics.groundHeight = 7;
      world.addJoint({ kind: "distance", a: bodies.at(-1), b: addBody(world, sphere(), { position: v(0, 7.5, 3) }) });
      await futureOf(show);
      const sound = await runtime.snapshot();
      await show.frame();
      const before = await runtime.snapshot();
      if (await isRefused(() => runtime.restore(damage.apply("runtime", sound)))) {
        expect(Buffer.compare(await runtime.snapshot(), before)).toBe(0);
      } else expect(damage.isDisguised).toBe(true);
      await futureOf(show);
    }),
  );
});
