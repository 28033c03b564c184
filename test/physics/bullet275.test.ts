import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { Dice } from "../support/Dice.js";
import { expectNear, expectSameRotation } from "../support/near.js";
import { FREE, LOCKED, Lab, box, capsule, sphere } from "./Lab.js";
import { step275 } from "./scalar275.js";

const openLab = () => Lab.withGravity({ profile: "mmd" });

const atRest = (def) => ({
  inertia: [1, 1, 1],
  rotation: Quaternion.Identity(),
  velocity: Vector3.Zero(),
  spin: Vector3.Zero(),
  ...def,
});

const anyBody = (dice, mass) => ({
  mass,
  inertia: dice.triple(0.2, 2),
  position: dice.vector(1),
  rotation: dice.rotation(),
  velocity: dice.vector(mass && 3),
  spin: dice.vector(mass && 3),
  linearDamping: dice.pick([0, 0.5, 0.99, 1]),
  angularDamping: dice.pick([0, 0.5, 0.99, 1]),
});

const anyPair = (dice) =>
  dice
    .pick([
      [0, 1.5],
      [0.7, 0],
      [0.4, 2],
    ])
    .map((mass) => anyBody(dice, mass));

function expectSameBodies(lab, ids, bodies, tolerance, label) {
  ids.forEach((id, i) => {
    const found = lab.read(id);
    for (const field of ["position", "velocity", "spin"])
      expectNear(found[field], bodies[i][field], tolerance, `${label}, body ${i}: ${field}`);
    expectSameRotation(found.rotation, bodies[i].rotation, tolerance, `${label}, body ${i}: rotation`);
  });
}

describe("the mmd profile agrees with a scalar version of Bullet 2.75's equations", () => {
  it("for free bodies, whether nearly still or spinning too fast", async () => {
    const [lab, dice] = [await openLab(), new Dice(1)];
    const bodies = Array.from({ length: 60 }, () => ({
      ...anyBody(dice, 1),
      velocity: new Vector3(0, 98 / 60, 0).add(dice.vector(dice.pick([0.02, 3]))),
      spin: dice.vector(dice.pick([0.02, 3, 300])),
    }));
    const ids = bodies.map((body) => lab.body(body));
    for (let step = 1; step <= 3; step++) {
      lab.step();
      step275(bodies);
      expectSameBodies(lab, ids, bodies, 1e-4, `step ${step}`);
    }
  });

  it("for joints with any limits and springs, over two steps", async () => {
    const [lab, dice] = [await openLab(), new Dice(2)];
    const axes = () => {
      const limited = { lower: dice.triple(-0.5, 0), upper: dice.triple(0, 0.5) };
      return { ...dice.pick([LOCKED, FREE, limited, limited]), stiffness: dice.triple(0, dice.pick([0, 5, 300])) };
    };
    const cases = Array.from({ length: 200 }, () => {
      const [A, B] = anyPair(dice);
      const meeting = dice.rotation();
      const [frameA, frameB] = [A, B].map(({ position, rotation }) => ({
        position: dice.vector(0.2).subtract(position).applyRotationQuaternion(rotation.conjugate()),
        rotation: rotation.conjugate().multiply(meeting).multiply(dice.rotation(0.5)),
      }));
      const joint = { A, B, frameA, frameB, linear: axes(), angular: axes(), usesFrameOffset: false };
      const ids = [lab.body(A), lab.body(B)];
      lab.joint(...ids, joint);
      return { ids, joint };
    });
    for (let step = 1; step <= 2; step++) {
      lab.step();
      cases.forEach(({ ids, joint }, i) => {
        step275([joint.A, joint.B], { joints: [joint] });
        expectSameBodies(lab, ids, [joint.A, joint.B], 5e-3, `step ${step}, joint ${i}`);
      });
    }
  });

  it("for contacts of any depth, with friction and bounce", async () => {
    const [lab, dice] = [await openLab(), new Dice(3)];
    const cases = Array.from({ length: 64 }, (_, i) => {
      const [A, B] = anyPair(dice).map((body) => ({
        ...body,
        shape: sphere(1),
        friction: dice.between(0, 1),
        restitution: dice.between(0, 1),
      }));
      A.position = new Vector3(7 * (i & 3), 7 * ((i >> 2) & 3), 7 * (i >> 4));
      B.position = A.position.add(dice.direction().scale(2 - dice.pick([0.01, 0.1, 0.5])));
      return { ids: [lab.body(A), lab.body(B)], contact: { A, B, age: 1 } };
    });
    lab.step();
    cases.forEach(({ ids, contact }, i) => {
      step275([contact.A, contact.B], { contacts: [contact] });
      expectSameBodies(lab, ids, [contact.A, contact.B], 2e-3, `contact ${i}`);
    });
  });

  // Seen from above, a slab is a sphere whose point comes before they overlap.
  it.each([
    ["a sphere", sphere(1), 0],
    ["a box", box(1, 1, 1), 0.02 * Math.sqrt(3)],
  ])("for a ball that bounces on %s until it rests", async (_name, shape, reach) => {
    const lab = await openLab();
    const breakingThreshold = 0.02 * Math.sqrt(3);
    const surface = { shape: sphere(1), friction: 0, restitution: 0.7 };
    const A = atRest({ ...surface, mass: 0, position: Vector3.Zero() });
    const B = atRest({ ...surface, mass: 1, position: new Vector3(0, 2.5, 0), linearDamping: 0.5 });
    const ids = [lab.body({ ...A, shape }), lab.body(B)];
    let age = 0;
    for (let step = 1; step <= 90; step++) {
      age = B.position.y - 2 <= (age ? breakingThreshold : reach) ? age + 1 : 0;
      lab.step();
      step275([A, B], { contacts: age ? [{ A, B, age }] : [] });
      expectSameBodies(lab, ids, [A, B], 1e-3, `step ${step}`);
    }
    expect(age).toBeGreaterThan(20);
  });
});

it.each([
  ["babylon-mmd", 0.01],
  ["mmd", 0.04],
])("the %s profile rounds the edges of a thin box by %f", async (profile, rounding) => {
  const lab = await Lab.open({ profile });
  lab.body({ mass: 0, shape: box(0.1, 0.1, 5) });
  const along = 0.1 + 0.9 / Math.SQRT2;
  const ball = lab.body({ shape: sphere(1), position: [along, along, 0], linearDamping: 1 });
  lab.step(120);
  const { x, y } = lab.read(ball).position;
  expectNear(Math.hypot(x, y), (0.1 - rounding) * Math.SQRT2 + rounding + 1, 1e-3);
});

describe("in the mmd profile", () => {
  it("even the slowest impact bounces", async () => {
    const lab = await Lab.open({ profile: "mmd" });
    lab.floor({ restitution: 1 });
    const ball = lab.body({ shape: sphere(1), restitution: 0.5, position: [0, 1, 0], velocity: [0, -0.1, 0] });
    lab.step();
    expectNear(lab.read(ball).velocity, [0, 0.05, 0], 1e-4);
  });

  // Its breaking threshold is 0.0258 with the margin, and 0.0245 without.
  it("a capsule's margin lets it meet the floor from farther off, and close a fifth of the gap", async () => {
    const lab = await openLab();
    lab.floor();
    const falling = lab.body({ shape: capsule(0.5, 1), position: [0, 1.025, 0] });
    lab.step();
    expectNear(lab.read(falling).position, [0, 1.02, 0], 1e-4);
  });
});
