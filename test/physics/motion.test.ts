import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { Dice } from "../support/Dice.js";
import { expectNear, expectSameRotation } from "../support/near.js";
import { setBulletBodyDynamic } from "../../src/solver/bulletBodies.js";
import { AXES, GRAVITY, Lab, STEP } from "./Lab.js";

describe("a body in free fall", () => {
  it.each([0.0005, 1, 80])("follows the parabola of semi-implicit Euler at mass %d", async (mass) => {
    const lab = await Lab.withGravity();
    const body = lab.body({ mass, velocity: [3, 20, -4] });
    lab.step(60);
    expectNear(lab.read(body).velocity, [3, 20 - GRAVITY, -4], 1e-3);
    expectNear(lab.read(body).position, [3, 20 - (GRAVITY * (1 + STEP)) / 2, -4], 1e-3);
  });

  it("takes up a new gravity and step length between two steps", async () => {
    const lab = await Lab.withGravity();
    const body = lab.body({ velocity: [0, 0, 8], linearDamping: 0.75 });
    lab.step(30);
    lab.world.configure({ ...lab.world.settings, timeStep: 1 / 120, gravity: [12, 0, 0] });
    lab.step();
    expectNear(lab.read(body).velocity.x, 0.1, 1e-6);
    lab.step(59);
    expectNear(lab.read(body).velocity.z, 2, 1e-4);
  });
});

describe("a damped body", () => {
  it.each([0, 0.3, 0.9])("loses the share %d of its speed in a second", async (damping) => {
    const lab = await Lab.open();
    const motion = { velocity: [0, 20, 0], spin: [0, 0, 10] };
    const sliding = lab.body({ ...motion, linearDamping: damping });
    const turning = lab.body({ ...motion, angularDamping: damping });
    lab.step(60);
    const speeds = (body) => [lab.read(body).velocity.y, lab.read(body).spin.z];
    expectNear(speeds(sliding), [20 * (1 - damping), 10], 1e-3);
    expectNear(speeds(turning), [20, 10 * (1 - damping)], 1e-3);
  });

  it("keeps nothing but one step's gravity at a damping of 1", async () => {
    const lab = await Lab.withGravity();
    const body = lab.body({ velocity: [9, 9, 9], spin: [5, 5, 5], linearDamping: 1, angularDamping: 1 });
    lab.step(10);
    expectNear(lab.read(body).velocity, [0, -GRAVITY * STEP, 0], 1e-6);
    expectNear(lab.read(body).spin, [0, 0, 0], 0);
  });

  it("all but stops once both its speeds are below 0.1, as in Bullet", async () => {
    const lab = await Lab.open();
    const slow = lab.body({ velocity: [0.09, 0, 0] });
    const spinning = lab.body({ velocity: [0.09, 0, 0], spin: [0, 1, 0] });
    lab.step();
    expectNear([lab.read(slow).velocity.x, lab.read(spinning).velocity.x], [0.09 * 0.005, 0.09], 1e-7);
  });

  it("loses 0.005 more in a step while it is slower than its damping value, as in Bullet", async () => {
    const lab = await Lab.open();
    const body = lab.body({ velocity: [0.4, 0, 0], linearDamping: 0.5 });
    lab.step();
    expectNear(lab.read(body).velocity.x, 0.4 * 0.5 ** STEP - 0.005, 1e-6);
  });
});

describe("a spinning body", () => {
  const INERTIA = new Vector3(1, 2, 3);
  const ownSpin = ({ rotation, spin }) => spin.applyRotationQuaternion(rotation.conjugate());
  const momentum = (state) => ownSpin(state).multiply(INERTIA).applyRotationQuaternion(state.rotation);
  const energy = (state) => momentum(state).dot(state.spin) / 2;

  async function tumble(spin, timeStep, steps) {
    const lab = await Lab.open({ timeStep });
    return lab.trace(lab.body({ inertia: INERTIA.asArray(), spin }), steps);
  }

  it("turns in a step as Math.sin and Math.cos say, up to an eighth of a turn", async () => {
    const lab = await Lab.open();
    const dice = new Dice(1);
    const cases = Array.from({ length: 200 }, () => {
      const [rotation, axis, angle] = [dice.rotation(), dice.direction(), dice.between(0.002, Math.PI / 4)];
      const body = lab.body({ rotation, spin: axis.scale(angle / STEP) });
      return { body, expected: Quaternion.RotationAxis(axis, angle).multiply(rotation) };
    });
    lab.step();
    for (const { body, expected } of cases) expectSameRotation(lab.read(body).rotation, expected, 4e-7);
  });

  it.each([60, 600, 60_000])("turns by Bullet's bounded angle at %d rad/s, and keeps its speed", async (speed) => {
    const lab = await Lab.open();
    const body = lab.body({ spin: [0, speed, 0] });
    lab.step();
    const angle = 2 * Math.atan((Math.tan(Math.PI / 8) * speed * STEP) / (Math.PI / 4));
    expectSameRotation(lab.read(body).rotation, Quaternion.RotationAxis(AXES[1], angle), 1e-6);
    expect(lab.read(body).spin.y).toBe(speed);
  });

  it("flips over about its middle axis, and keeps its angular momentum", async () => {
    const states = await tumble([0.05, 4, 0.05], 1 / 1000, 4000);
    expect(Math.min(...states.map((state) => ownSpin(state).y))).toBeLessThan(-3.8);
    for (const state of states) expectNear(momentum(state), [0.05, 8, 0.15], 0.08);
  });

  it.each([0, 2])("stays steady about axis %d, which is not the middle one", async (axis) => {
    const states = await tumble([0.05, 0.05, 0.05].with(axis, 4), STEP, 600);
    expect(Math.min(...states.map((state) => ownSpin(state).asArray()[axis]))).toBeGreaterThan(3.9);
  });

  it("never gains energy at MMD's step", async () => {
    const energies = (await tumble([6, 9, 4], STEP, 600)).map(energy);
    expect(Math.max(...energies)).toBeLessThan((36 + 2 * 81 + 3 * 16) / 2);
  });

  it("precesses at Euler's rate when two of its moments are equal", async () => {
    const lab = await Lab.open({ timeStep: 1 / 1000 });
    const body = lab.body({ inertia: [1, 1, 1.5], spin: [1, 0, 4] });
    lab.step(500);
    const angle = (1.5 - 1) * 4 * 0.5;
    expectNear(ownSpin(lab.read(body)), [Math.cos(angle), Math.sin(angle), 4], 5e-3);
  });
});

describe("a kinematic body", () => {
  it("has the velocity of its move, then stands still, whatever the gravity", async () => {
    const lab = await Lab.withGravity();
    const body = lab.body({ mass: 0 });
    lab.step(1, () => [[body, { position: [1, 2, 3], rotation: Quaternion.RotationAxis(AXES[0], 0.5) }]]);
    expectNear(lab.read(body).velocity, [60, 120, 180], 1e-3);
    expectNear(lab.read(body).spin, [30, 0, 0], 1e-3);
    lab.step(5);
    expectNear(lab.read(body).position, [1, 2, 3], 0);
    expectNear(lab.read(body).velocity, [0, 0, 0], 0);
  });

  it("falls from rest once it is made dynamic again", async () => {
    const lab = await Lab.withGravity();
    const body = lab.body({ velocity: [5, 0, 0] });
    setBulletBodyDynamic(lab.world, body, false);
    lab.step(10);
    expectNear(lab.read(body).position, [0, 0, 0], 0);
    setBulletBodyDynamic(lab.world, body, true);
    lab.step();
    expectNear(lab.read(body).velocity, [0, -GRAVITY * STEP, 0], 1e-6);
  });
});
