import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { Dice } from "../support/Dice.js";
import { expectNear, expectSameRotation } from "../support/near.js";
import { AXES, FREE, GRAVITY, LOCKED, Lab, PASSES, STEP, oneAxis } from "./Lab.js";
import { solveJoint } from "./scalarJoint.js";

/** A body on a joint to a fixed one at the origin. */
async function hang(body, joint, settings = {}) {
  const lab = await Lab.open(settings);
  const [anchor, id] = [lab.body({ mass: 0 }), lab.body(body)];
  lab.joint(anchor, id, joint);
  return { lab, anchor, id };
}

const turnAbout = (axis, { rotation }) => 2 * Math.atan2(rotation.asArray()[axis], rotation.w);

/** The mean time from one downward pass through zero to the next. */
function periodOf(values, timeStep = STEP) {
  const passes = values.flatMap((value, i) => (value > 0 && values[i + 1] <= 0 ? [i] : []));
  return ((passes.at(-1) - passes[0]) / (passes.length - 1)) * timeStep;
}

describe("a pendulum", () => {
  it.each([2, 5])("of length %d swings with the period of a compound pendulum", async (length) => {
    const rotation = Quaternion.RotationAxis(AXES[2], 0.2);
    const position = new Vector3(0, -length, 0).applyRotationQuaternion(rotation);
    const joint = { frameB: { position: [0, length, 0] }, angular: FREE };
    const { lab, id } = await hang({ position, rotation }, joint, { gravity: [0, -GRAVITY, 0] });
    const states = lab.trace(id, 600);
    const period = 2 * Math.PI * Math.sqrt((1 + length ** 2) / (GRAVITY * length));
    expectNear(periodOf(states.map((state) => state.position.x)), period, 0.01 * period);
    for (const state of states) expectNear(state.position.length(), length, 0.01);
  });
});

describe.each([0, 1, 2])("on axis %d of a joint", (axis) => {
  const along = (amount) => AXES[axis].scale(amount);

  it.each([
    [1, 0.7],
    [-1, -0.3],
  ])("a body pulled in direction %d comes to rest at the linear limit %d", async (sign, limit) => {
    const { lab, id } = await hang({}, { linear: oneAxis(axis, -0.3, 0.7) }, { gravity: along(10 * sign).asArray() });
    lab.step(120);
    expectNear(lab.read(id).position, along(limit), 0.004);
  });

  it.each([
    [1, 0.3],
    [-1, -0.7],
  ])("a body turned in direction %d stops at %d rad under limits of −0.3 and 0.7, as in Bullet", async (sign, stop) => {
    const { lab, id } = await hang({ spin: along(0.9 * sign) }, { angular: oneAxis(axis, -0.3, 0.7) });
    const farthest = Math.max(...lab.trace(id, 90).map((state) => sign * turnAbout(axis, state)));
    expect(farthest).toBeGreaterThan(sign * stop - 1e-4);
    expect(farthest).toBeLessThan(sign * stop + 0.9 * STEP + 1e-4);
  });

  it("a free axis keeps its speed, and the locked ones lose theirs", async () => {
    const sliding = await hang({ velocity: [2, 2, 2] }, { linear: oneAxis(axis, 1, -1) });
    sliding.lab.step(30);
    expectNear(sliding.lab.read(sliding.id).position, along(1), 1e-5);
    const turning = await hang({ spin: [2, 2, 2] }, { angular: oneAxis(axis, 1, -1) });
    turning.lab.step(30);
    expectSameRotation(turning.lab.read(turning.id).rotation, Quaternion.RotationAxis(AXES[axis], 1), 1e-5);
  });

  it("the angle is measured as Math.atan2 measures it", async () => {
    const lab = await Lab.open();
    const range = axis === 1 ? 1.5 : 3.14;
    const anchor = lab.body({ mass: 0 });
    const cases = Array.from({ length: 401 }, (_, i) => {
      const angle = range * (i / 200 - 1);
      const id = lab.body({ rotation: Quaternion.RotationAxis(AXES[axis], angle) });
      lab.joint(anchor, id);
      return { id, angle };
    });
    lab.step();
    // A locked axis takes back 0.475 of its angle in a step.
    for (const { id, angle } of cases) expectNear(lab.read(id).spin.scale(-STEP / 0.475), along(angle), 2e-6);
  });

  it("a spring below its cap takes the same share of the stretch from any mass", async () => {
    for (const mass of [1e-4, 1e-3]) {
      const left = (1 - 2 / PASSES) ** 4;
      const sliding = await hang({ mass, position: along(1) }, { linear: oneAxis(axis, 1, -1, 2) });
      sliding.lab.step(4);
      expectNear(sliding.lab.read(sliding.id).position, along(left), 1e-5);
      const rotation = Quaternion.RotationAxis(AXES[axis], 1);
      const turning = await hang({ mass, rotation }, { angular: oneAxis(axis, 1, -1, 2) });
      turning.lab.step(4);
      expectNear(turnAbout(axis, turning.lab.read(turning.id)), left, 1e-5);
    }
  });

  it("a spring at its cap swings with Hooke's period", async () => {
    const { lab, id } = await hang({ mass: 4, position: along(20) }, { linear: oneAxis(axis, 1, -1, 100) });
    const stretches = lab.trace(id, 400).map(({ position }) => position.asArray()[axis]);
    expectNear(periodOf(stretches), 2 * Math.PI * Math.sqrt(4 / 100), 0.02);
  });
});

describe("a joint", () => {
  it("turns freely under limits of ±200°, as in Bullet", async () => {
    const limit = (200 * Math.PI) / 180;
    const { lab, id } = await hang({ spin: [6, 0, 0] }, { angular: oneAxis(0, -limit, limit) });
    lab.step(120);
    expectSameRotation(lab.read(id).rotation, Quaternion.RotationAxis(AXES[0], 12), 1e-4);
  });

  it("goes the short way round the circle to a limit", async () => {
    const rotation = Quaternion.RotationAxis(AXES[0], 3);
    const { lab, id } = await hang({ rotation }, { angular: oneAxis(0, 0, 3) });
    lab.step();
    expectNear(lab.read(id).spin, [(0.475 * (2 * Math.PI - 6)) / STEP, 0, 0], 1e-3);
  });

  it("comes back from gimbal lock", async () => {
    const { lab, id } = await hang({ rotation: Quaternion.RotationAxis(AXES[1], Math.PI / 2) }, {});
    lab.step(60);
    expectSameRotation(lab.read(id).rotation, Quaternion.Identity(), 1e-4);
  });

  it("holds the stiffest spring of real files near its limits", async () => {
    const rotation = Quaternion.RotationAxis(AXES[0], 0.2);
    const { lab, id } = await hang({ mass: 0.01, rotation }, { angular: oneAxis(0, -0.5, 0.5, 100_000) });
    for (const state of lab.trace(id, 200)) expectNear(turnAbout(0, state), 0, 0.5);
  });

  it("carries a welded body along with a kinematic one, a step ahead", async () => {
    const { lab, anchor, id } = await hang({ position: [0, -2, 0] }, { frameA: { position: [0, -2, 0] } });
    lab.step(60, (step) => [[anchor, { position: [0.1 * step, 0, 0] }]]);
    expectNear(lab.read(id).position, [6.1, -2, 0], 1e-4);
  });

  it("keeps the momentum of a chain that flies free", async () => {
    const lab = await Lab.open();
    const dice = new Dice(2);
    const links = Array.from({ length: 13 }, (_, i) => {
      const def = {
        mass: dice.between(0.5, 3),
        position: [i, 0, 0],
        velocity: dice.vector(4).addInPlaceFromFloats(9, 0, 0),
      };
      return { ...def, id: lab.body(def) };
    });
    const joint = { frameA: { position: [0.5, 0, 0] }, frameB: { position: [-0.5, 0, 0] }, angular: FREE };
    links.slice(1).forEach(({ id }, i) => lab.joint(links[i].id, id, joint));
    const total = (velocityOf) =>
      links.reduce((sum, link) => sum.add(velocityOf(link).scale(link.mass)), Vector3.Zero());
    lab.step(120);
    expectNear(
      total(({ id }) => lab.read(id).velocity),
      total(({ velocity }) => velocity),
      0.01,
    );
  });

  it("gives a net the same bits however its joints are packed, and others if their order is reversed", async () => {
    async function swing(strangers, arrange = (links) => links) {
      const lab = await Lab.open({ gravity: [0, -GRAVITY, 0] });
      const nets = [7, ...strangers].map((seed) => {
        const dice = new Dice(seed);
        const ids = Array.from({ length: 14 }, (_, i) => lab.body({ mass: i < 3 ? 0 : 1, position: dice.vector(1) }));
        const links = Array.from({ length: 30 }, () => [dice.pick(ids), dice.pick(ids)]).filter(([a, b]) => a !== b);
        return { ids, links: arrange(links) };
      });
      for (let i = 0; i < 30; i++)
        for (const { links } of nets.toReversed()) if (links[i]) lab.joint(...links[i], { angular: FREE });
      lab.step(3);
      return nets[0].ids.map((id) => lab.read(id).position.asArray());
    }
    const alone = await swing([]);
    expect(await swing([1])).toEqual(alone);
    expect(await swing([2, 3, 4, 5])).toEqual(alone);
    expect(await swing([], (links) => links.toReversed())).not.toEqual(alone);
  });

  it("gives the velocities of a plain scalar solver, on random frames, limits and springs", async () => {
    const lab = await Lab.open();
    const dice = new Dice(3);
    const axes = () => {
      const limits = [0, 1, 2].map(() =>
        dice.pick([
          [0, 0],
          [1, -1],
          [-0.1, 0.2],
          [0.1, 0.9],
          [-1, 1],
        ]),
      );
      const stiffness = limits.map(() => dice.pick([0, 3, 50, 5000]));
      return dice.pick([
        LOCKED,
        ...Array(4).fill({ lower: limits.map(([x]) => x), upper: limits.map(([, x]) => x), stiffness }),
      ]);
    };
    const cases = Array.from({ length: 400 }, () => {
      const masses = dice.pick([
        [0, 1.5],
        [0.7, 0],
        [0.4, 2],
      ]);
      const bodies = masses.map((mass) => ({
        mass,
        inertia: dice.triple(0.2, 2),
        position: dice.vector(1),
        rotation: dice.rotation(),
        velocity: dice.direction().scale(3),
      }));
      const meeting = dice.rotation();
      const [frameA, frameB] = bodies.map(({ position, rotation }) => ({
        position: dice.vector(0.2).subtract(position).applyRotationQuaternion(rotation.conjugate()),
        rotation: rotation.conjugate().multiply(meeting).multiply(dice.rotation(0.6)),
      }));
      const joint = { frameA, frameB, linear: axes(), angular: axes(), usesFrameOffset: dice.pick([true, false]) };
      const ids = bodies.map((body) => lab.body(body));
      lab.joint(...ids, joint);
      return { ids, expected: solveJoint(...bodies, joint) };
    });
    lab.step();
    cases.forEach(({ ids, expected }, i) =>
      ids.forEach((id, side) => {
        expectNear(lab.read(id).velocity, expected[side].velocity, 1e-3, `joint ${i}: velocity`);
        expectNear(lab.read(id).spin, expected[side].spin, 1e-3, `joint ${i}: spin`);
      }),
    );
  });
});
