// PMX 2.1's joints, each between a fixed hook and one body, against what the specification says that it lets through.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { without } from "../corrections/support.js";
import { play, positionOf, rotationOf } from "../support/rigs.js";

const [SIX_AXIS, POINT, CONE, SLIDER, HINGE] = [1, 2, 3, 4, 5];
const PIVOT = new Vector3(0, 10, 0);

/** The jitter filter would let a slow body lag. */
const unfiltered = (def) => without(["jitterFilter"], () => play(def));

/** Hangs a body 2 units along X from the pivot, under this gravity, and returns where it is after each frame. */
async function hang(type, fields, gravity, { frames = 240, mass = 1, damping = 0.99 } = {}) {
  const { run, bone, runtime } = await unfiltered({
    bones: [
      { name: "hook", position: [0, 10, 0] },
      { name: "arm", parent: "hook", position: [0, 10, 0] },
    ],
    bodies: [
      { bone: "hook", mode: 0, mask: 0 },
      {
        bone: "arm",
        position: [2, 10, 0],
        size: [1.5],
        mask: 0,
        mass,
        linearDamping: damping,
        angularDamping: damping,
      },
    ],
    joints: [{ type, bodyA: "hook", bodyB: "arm", position: [0, 10, 0], ...fields }],
  });
  runtime.physics.settlingTime = 0;
  runtime.physics.setGravity(new Vector3(...gravity));
  return Array.from({ length: frames }, () => {
    run(1);
    const rotation = rotationOf(bone("arm"));
    const shift = positionOf(bone("arm")).subtract(PIVOT);
    return { rotation, shift, axis: Vector3.Right().applyRotationQuaternion(rotation) };
  });
}

const most = (path, measure) => Math.max(...path.map((state) => Math.abs(measure(state))));
const turnAboutZ = ({ axis }) => Math.atan2(axis.y, axis.x);

/** Limits and springs that would hold a joint of type 0, or let it slide. */
const MISLEADING = { linearMin: [0, -3, -3], linearMax: [0, 3, 3], linearSpring: [0, 500, 500] };

it("a six-axis joint keeps its limits, and has no springs", async () => {
  const fields = { linearMin: [0, -1, 0], linearSpring: [0, 5000, 0] };
  expect((await hang(SIX_AXIS, fields, [0, -20, 0])).at(-1).shift.y).toBeCloseTo(-1, 1);
  expect((await hang(0, fields, [0, -20, 0])).at(-1).shift.y).toBeGreaterThan(-0.2);
});

it("a point-to-point joint turns every way, and never slides", async () => {
  const path = await hang(POINT, MISLEADING, [-10, -20, 20]);
  expect(most(path, ({ shift }) => shift.length())).toBeLessThan(0.02);
  expect(Vector3.Dot(path.at(-1).axis, new Vector3(-1, -2, 2).normalize())).toBeGreaterThan(0.99);
});

describe("a hinge", () => {
  it("only turns, about its Z axis", async () => {
    const path = await hang(HINGE, { ...MISLEADING, angularMin: [1, -1, 0], angularMax: [-1, 1, 0] }, [0, -20, 20]);
    expect(most(path, ({ shift }) => shift.length())).toBeLessThan(0.02);
    expect(most(path, ({ rotation }) => Math.hypot(rotation.x, rotation.y))).toBeLessThan(0.01);
    expect(turnAboutZ(path.at(-1))).toBeCloseTo(-Math.PI / 2, 1);
  });

  it.each([
    [-20, -0.7],
    [20, 0.3],
  ])("stops at the limits in its X fields, under a gravity of %d", async (gravity, turn) => {
    const path = await hang(HINGE, { angularMin: [-0.3, 0, 0], angularMax: [0.7, 0, 0] }, [0, gravity, 0]);
    expect(turnAboutZ(path.at(-1))).toBeCloseTo(turn, 1);
  });

  // The body's weight is a torque of 40, which is an impulse of ⅔ in a step.
  it.each([
    [[1, -0.5, 2], 0.5],
    [[1, 0, 2], 0],
    [[1, -0.5, 0.1], -1.2],
    [[0, -0.5, 2], -1.2],
  ])("with a motor of %j has turned by %d after a second", async (angularSpring, turn) => {
    const fields = { angularMin: [-1.2, 0, 0], angularMax: [1.2, 0, 0], angularSpring };
    const path = await hang(HINGE, fields, [0, -20, 0], { frames: 61, damping: 0 });
    expect(turnAboutZ(path.at(-1))).toBeCloseTo(turn, 1);
  });
});

it("a motor keeps its model awake", async () => {
  const fields = { angularMin: [1, 0, 0], angularMax: [-1, 0, 0], angularSpring: [1, 3, 2] };
  const path = await hang(HINGE, fields, [0, 0, 0], { frames: 15 * 60, damping: 0 });
  expect(Math.acos(Vector3.Dot(path.at(-1).axis, path.at(-11).axis))).toBeCloseTo(0.5, 1);
});

describe("a slider", () => {
  const RAIL = { linearMin: [-1, -3, -3], linearMax: [2, 3, 3], angularMin: [0, -1, -1], angularMax: [0, 1, 1] };

  it.each([
    [10, 2],
    [-10, -1],
  ])("only slides, along its X axis: a pull of %d takes it to %d", async (pull, end) => {
    const path = await hang(SLIDER, RAIL, [pull, -10, 10]);
    expect(most(path, ({ shift }) => Math.hypot(shift.y, shift.z))).toBeLessThan(0.05);
    expect(most(path, ({ rotation }) => Math.acos(Math.min(1, Math.abs(rotation.w))))).toBeLessThan(0.02);
    expect(path.at(-1).shift.x).toBeCloseTo(end, 1);
  });

  it("is driven by its motors, up to its limits", async () => {
    const fields = {
      ...RAIL,
      angularMin: [-0.4, 0, 0],
      angularMax: [0.9, 0, 0],
      linearSpring: [1, 1, 50],
      angularSpring: [1, 2, 50],
    };
    const path = await hang(SLIDER, fields, [-10, 0, 0], { damping: 0 });
    expect([path[60].shift.x, path.at(-1).shift.x]).toEqual([expect.closeTo(1, 1), expect.closeTo(2, 1)]);
    expect(2 * Math.asin(path.at(-1).rotation.x)).toBeCloseTo(-0.4, 1);
  });
});

describe("a cone", () => {
  it.each([
    [[0.1, 0.3, 0.6], [0, -1, 0], 0.6],
    [[0.1, 0.3, 0.6], [0, 0, 1], 0.3],
    // A box of limits would let it go 1.4 times as far.
    [[0.1, 0.4, 0.4], [0, -1, 1], 0.4],
  ])("of %j lets a pull along %j swing its X axis by %d", async (angularMin, pull, swing) => {
    const path = await hang(
      CONE,
      { angularMin, linearMin: [0.01, 0, 0] },
      pull.map((part) => 20 * part),
    );
    expect(most(path, ({ shift }) => shift.length())).toBeLessThan(0.05);
    expect(Math.abs(Math.acos(path.at(-1).axis.x) - swing)).toBeLessThan(0.03);
  });

  it("locks a swing that is under its threshold", async () => {
    const path = await hang(CONE, { angularMin: [0.1, 0.6, 0.2], linearMax: [0.25, 0, 0] }, [0, -20, 20]);
    expect([path.at(-1).axis.y, path.at(-1).axis.z]).toEqual([expect.closeTo(0, 1), expect.closeTo(Math.sin(0.6), 1)]);
  });
});
