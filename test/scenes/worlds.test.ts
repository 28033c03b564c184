import RAPIER from "@dimforge/rapier3d-simd-compat";
import { describe, expect, it } from "vitest";
import { aboutAxis, fromEuler } from "../../scenes/math/rotation.js";
import { add } from "../../scenes/math/vector.js";
import { boxCorners, pile, pyramid, ragdolls } from "../../scenes/worlds.js";
import { FLOATS_PER_POSE, writePose } from "../../bench/world/Engine.js";
import { meanDrift, meanJointGap, meanPenetration } from "../../bench/world/quality.js";
import { colliderOf, quaternion, vector } from "../../bench/world/rapier.js";
import { separation, solidOf } from "../../bench/world/separation.js";
import { Dice } from "../support/Dice.js";

const at = (position, rotation = [0, 0, 0, 1]) => ({ position, rotation });
const dynamicBodies = (scene) => scene.bodies.filter(({ motion }) => motion === "dynamic");

function posesOf({ bodies }, moveOf = () => [0, 0, 0]) {
  const poses = new Float32Array(FLOATS_PER_POSE * bodies.length);
  bodies.forEach((body, i) => writePose(poses, i, at(add(body.position, moveOf(body, i)), body.rotation)));
  return poses;
}

describe.each([
  ["pyramid", pyramid, 1000],
  ["pile", pile, 2000],
  ["ragdolls", ragdolls, 1100],
])("the %s scene", (_, sceneOf, count) => {
  it(`has ${count} dynamic bodies, the same each time`, () => {
    expect(dynamicBodies(sceneOf())).toHaveLength(count);
    expect(sceneOf({ count: 20 })).toEqual(sceneOf({ count: 20 }));
  });

  it.each([{}, { count: 5, copies: 10 }])("starts with no overlap and no open joint at size %o", (size) => {
    const scene = sceneOf(size);
    expect(meanPenetration(scene, posesOf(scene))).toBe(0);
    expect(meanJointGap(scene, posesOf(scene))).toBeLessThan(1e-5);
  });
});

describe("the separation of two shapes", () => {
  const cube = { kind: "box", halfExtents: [1, 1, 1] };
  const stone = { kind: "hull", points: boxCorners([1, 1, 1]) };
  const ball = { kind: "sphere", radius: 0.5 };
  const rod = { kind: "capsule", radius: 0.25, length: 2 };
  const aboutZ = (angle) => aboutAxis([0, 0, 1], angle);

  it.each([
    ["balls with one centre", ball, ball, at([0, 0, 0]), -1],
    ["a ball by a corner", cube, ball, at([1.2, 1.2, 1.2]), 0.2 * Math.sqrt(3) - 0.5],
    ["a ball by an edge", stone, ball, at([1.3, 1.4, 0.2]), 0],
    ["a ball inside a box", cube, ball, at([0.1, 0.8, 0]), -0.7],
    ["parallel capsules", rod, rod, at([0.4, 0.7, 0]), -0.1],
    ["crossed capsules", rod, rod, at([0.3, 0.2, 0.45], aboutZ(1)), -0.05],
    ["an edge on a face", cube, stone, at([0, 2.4, 0], aboutZ(Math.PI / 4)), 1.4 - Math.SQRT2],
  ])("matches the closed form for %s", (_, a, b, pose, expected) => {
    expect(separation(solidOf(a, at([0, 0, 0])), solidOf(b, pose))).toBeCloseTo(expected, 9);
  });

  it("is Rapier's for the shapes of the pile, wherever they overlap", async () => {
    await RAPIER.init();
    const dice = new Dice(1);
    const shapes = dynamicBodies(pile({ count: 16 })).map(({ shape }) => shape);
    for (const pair of shapes.flatMap((a) => shapes.map((b) => [a, b]))) {
      const poses = pair.map(() => at(dice.triple(-0.4, 0.4), fromEuler(dice.triple(0, 6))));
      const [a, b] = pair.map((shape) => colliderOf(shape).shape);
      const [poseA, poseB] = poses.map(({ position, rotation }) => [vector(position), quaternion(rotation)]);
      const { distance } = a.contactShape(...poseA, b, ...poseB, 10);
      const ours = separation(...pair.map((shape, i) => solidOf(shape, poses[i])));
      // Between shapes that are far apart, Rapier's search stops some millimetres early.
      expect(Math.abs(ours - distance)).toBeLessThan(distance < 0 ? 1e-4 : 5e-3);
    }
  });
});

describe("when a pyramid of five boxes sinks 1 cm into the ground", () => {
  const scene = pyramid({ count: 5 });
  const poses = posesOf(scene, ({ motion }) => [0, motion === "dynamic" ? -0.01 : 0, 0]);

  it("has drifted by 1 cm", () => {
    expect(meanDrift(scene, poses)).toBeCloseTo(0.01, 6);
  });

  it("has that depth in four of its eight contacts", () => {
    expect(meanPenetration(scene, poses)).toBeCloseTo(0.005, 6);
  });
});

describe("when a ragdoll's last limb is moved 5 cm", () => {
  it("has that gap in one of its ten joints", () => {
    const scene = ragdolls({ count: 1 });
    const poses = posesOf(scene, (body) => (body === scene.bodies.at(-1) ? [0.03, 0, 0.04] : [0, 0, 0]));
    expect(meanJointGap(scene, poses)).toBeCloseTo(0.005, 6);
  });
});

describe("when an engine has blown up", () => {
  it.each(Object.entries({ meanDrift, meanJointGap, meanPenetration }))("gets no score from %s", (_, measure) => {
    const scene = ragdolls({ count: 1 });
    const poses = posesOf(scene, (_body, i) => [i === 3 ? NaN : 0, 0, 0]);
    expect(measure(scene, poses)).toBeNaN();
  });
});
