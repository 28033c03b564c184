// Each of a part's settings against the mechanics of a pendulum.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { ball, boneOf } from "../scene/support.js";
import { ponytail, positionOf } from "../support/rigs.js";
import { GRAVITY, LENGTH, RADIUS, SWING_RATE, crestsOf, pendulum, pendulumDef, widest } from "./pendulum.js";

/** What the manual says a part's springs are measured against: a rod with the ball at its middle. */
const ROD_RATE = (1.5 * GRAVITY) / (2 * LENGTH);
/** The acceleration that a steady wind gives the ball, at the default response of 2 per second. */
const [WIND, WIND_LOAD] = [{ velocity: { x: 5, y: 0, z: 0 }, gust: 0 }, 10];

const expectNear = (value, expected, share) => expect(Math.abs(value / expected - 1)).toBeLessThan(share);

async function leanInWind(settings, def = pendulumDef(), timeStep = 1 / 60) {
  const { runtime, watch } = await pendulum({ damping: 0.3, ...settings }, def);
  Object.assign(runtime.physics, { wind: WIND, fixedTimeStep: timeStep });
  return (await watch(6)).at(-1);
}

describe("gravityScale", () => {
  it.each([0.25, 1, 4])("of %d gives a pendulum the period of that gravity", async (gravityScale) => {
    const { kick, watch } = await pendulum({ gravityScale });
    // The swing is wide, since Bullet all but stops a slow body.
    kick(0.7 * Math.sqrt(gravityScale * SWING_RATE));
    const crests = crestsOf(await watch(8));
    const width = crests.reduce((sum, { angle }) => sum + angle ** 2, 0) / crests.length;
    const period = (crests.at(-1).time - crests[0].time) / (crests.length - 1);
    expectNear(period, (2 * Math.PI * (1 + width / 16)) / Math.sqrt(gravityScale * SWING_RATE), 0.015);
  });

  it("below 0 stands it on its head", async () => {
    const { kick, watch } = await pendulum({ gravityScale: -1, damping: 0.5 });
    kick(1);
    expectNear(Math.abs((await watch(5)).at(-1)), Math.PI, 0.02);
  });
});

describe("damping", () => {
  it.each([0.01, 100])("takes its share from each swing of a ball of mass %d", async (mass) => {
    const decays = [];
    for (const damping of [0, 0.1]) {
      const { kick, watch } = await pendulum({ damping }, pendulumDef({ mass }));
      kick(1.5);
      const [first, second] = crestsOf(await watch(3));
      decays.push(Math.log(first.angle / second.angle) / (second.time - first.time));
    }
    expectNear(decays[1] - decays[0], 0.1 * Math.sqrt(ROD_RATE), 0.08);
  });

  it("of 1 brings it to rest without a swing back", async () => {
    const { kick, watch } = await pendulum({ damping: 1 });
    kick(3);
    const angles = await watch(3);
    expect(Math.min(...angles)).toBeGreaterThan(-0.02 * widest(angles));
  });

  it("does not drag behind a model that moves steadily", async () => {
    const { model, watch } = await pendulum({ damping: 1 });
    const angles = await watch(4, 60, (seconds) => (model.mesh.position.x = 10 * seconds));
    expect(Math.abs(angles.at(-1))).toBeLessThan(0.01);
  });
});

describe("windResponse", () => {
  it.each([1, 3, 10])("of %d leans a pendulum by that many times the wind's load", async (windResponse) => {
    expectNear(await leanInWind({ windResponse }), Math.atan((windResponse * WIND_LOAD) / GRAVITY), 0.06);
  });

  it("of 0 lets the wind by", async () => {
    expect(await leanInWind({ windResponse: 0 })).toBe(0);
  });
});

describe("stiffness", () => {
  const leanAt = (stiffness) =>
    ((WIND_LOAD / GRAVITY) * SWING_RATE) / (SWING_RATE + (2 * ROD_RATE * stiffness) / (1 - stiffness) ** 2);

  it.each([
    [0.25, {}, 1 / 60],
    [0.5, { mass: 0.001 }, 1 / 60],
    [0.5, { mass: 1000 }, 1 / 60],
    [0.5, { mode: 2 }, 1 / 60],
    [0.5, {}, 1 / 120],
    [0.75, {}, 1 / 60],
  ])("of %d leans in a wind as its spring allows, with %j and steps of %d s", async (stiffness, body, timeStep) => {
    expectNear(await leanInWind({ stiffness }, pendulumDef(body), timeStep), leanAt(stiffness), 0.06);
  });

  it("of 1 holds a pose that the animation gives, against gravity, from the first frame", async () => {
    const { model, watch } = await pendulum({ stiffness: 1 });
    boneOf(model, "hair").linkedBone.rotationQuaternion = Quaternion.RotationAxis(Vector3.Forward(), 1);
    model.initializePhysics();
    for (const angle of await watch(1)) expect(angle).toBeCloseTo(1, 2);
  });

  it("of 1 gives way to what pushes it, and comes back", async () => {
    const { model, watch } = await pendulum({ stiffness: 1 });
    const at = (x) => ({ position: { x, y: 10 - LENGTH, z: 0 } });
    const hand = model.world.addActor({ type: "kinematic", shapes: ball(1), ...at(-3.5) });
    await watch(1.5, 60, (seconds) => hand.moveTo(at(-3.5 + 2 * Math.min(seconds, 1)).position));
    const tip = positionOf(boneOf(model, "tip"));
    expect(Vector3.Distance(tip, new Vector3(-1.5, 10 - LENGTH, 0))).toBeGreaterThan(0.9 * (RADIUS + 1));
    expect(Vector3.Distance(tip, new Vector3(0, 10, 0))).toBeCloseTo(LENGTH, 1);
    hand.remove();
    expect(Math.abs((await watch(2)).at(-1))).toBeLessThan(0.005);
  });
});

describe("rootMotion", () => {
  const ACCELERATION = 40;

  it.each([30, 60, 144])("leans a pendulum by its share of the root's acceleration, at %d Hz", async (hertz) => {
    const slopes = [];
    for (const rootMotion of [1, 0.5]) {
      const { model, watch } = await pendulum({ rootMotion, damping: 0.3 });
      const angles = await watch(4, hertz, (seconds) => (model.mesh.position.x = (ACCELERATION * seconds ** 2) / 2));
      slopes.push(Math.tan(-angles.at(-1)));
    }
    // Frames longer than a step add the error of the anchor's prediction to both.
    if (hertz >= 60) expectNear(slopes[0], ACCELERATION / GRAVITY, 0.06);
    expectNear(slopes[1] / slopes[0], 0.5, 0.03);
  });

  const MOVES = {
    "a drag": (mesh, seconds) => (mesh.position.x = 6 * (1 - Math.cos(6 * seconds))),
    "a sudden run": (mesh, seconds) => (mesh.position.x = 60 * Math.min(seconds, 1)),
    "a spin": (mesh, seconds) => (mesh.rotation.y = 2 * seconds ** 2),
  };

  it.each(Object.keys(MOVES).flatMap((move) => [30, 60, 144].map((hertz) => [move, hertz])))(
    "of 0 hides %s at %d Hz from a damped chain",
    async (move, hertz) => {
      const swings = [];
      for (const rootMotion of [1, 0]) {
        const { model, watch } = await pendulum({ rootMotion }, ponytail());
        swings.push(widest(await watch(2, hertz, (seconds) => MOVES[move](model.mesh, seconds))));
      }
      expect(swings[1]).toBeLessThan((hertz < 60 ? 0.15 : 0.1) * swings[0]);
    },
  );

  it("of 0 leaves the sway that the animation causes", async () => {
    const films = [];
    for (const rootMotion of [1, 0]) {
      const { model, watch } = await pendulum({ rootMotion }, ponytail());
      const move = (seconds) => {
        boneOf(model, "root").linkedBone.position = new Vector3(1 - Math.cos(4 * seconds), 0, 0);
        if (rootMotion === 0) MOVES["a drag"](model.mesh, seconds);
      };
      films.push(await watch(2, 60, move));
    }
    expect(widest(films[0].map((angle, i) => angle - films[1][i]))).toBeLessThan(0.05 * widest(films[0]));
  });
});

describe("weight", () => {
  it.each([0, 0.3])("of %d shows that share of a pendulum's angle", async (weight) => {
    const [whole, blended] = [await pendulum(), await pendulum({ weight })];
    for (const { kick } of [whole, blended]) kick(5);
    const angles = await whole.watch(1);
    (await blended.watch(1)).forEach((angle, i) => expect(angle).toBeCloseTo(weight * angles[i], 3));
  });

  it("does not jump as a pendulum goes over the top", async () => {
    const { kick, watch } = await pendulum({ weight: 0.5, gravityScale: 0 });
    kick(2);
    const angles = await watch(3);
    expect(widest(angles.slice(1).map((angle, i) => angle - angles[i]))).toBeLessThan(0.1);
  });
});
