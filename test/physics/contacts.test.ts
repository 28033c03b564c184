import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { Dice } from "../support/Dice.js";
import { expectNear } from "../support/near.js";
import { AXES, GRAVITY, Lab, STEP, box, capsule, sphere } from "./Lab.js";
import { KINDS, randomShape } from "./scalarShapes.js";

const CUBE = { shape: box(1, 1, 1), inertia: [2 / 3, 2 / 3, 2 / 3] };

describe("two bodies that collide", () => {
  it.each([0.5, 1])("head on part at the product of their restitutions, %d and 0.8", async (restitution) => {
    const lab = await Lab.open();
    const a = lab.body({ shape: sphere(1), mass: 1, position: [-1, 0, 0], velocity: [6, 0, 0], restitution });
    const b = lab.body({ shape: sphere(1), mass: 3, position: [1, 0, 0], velocity: [-1, 0, 0], restitution: 0.8 });
    lab.step(10);
    const [common, parting] = [(6 - 3) / 4, 7 * 0.8 * restitution];
    expectNear(
      [lab.read(a).velocity.x, lab.read(b).velocity.x],
      [common - 0.75 * parting, common + 0.25 * parting],
      1e-4,
    );
  });

  it("at a slant keep their momentum and angular momentum, and gain no energy", async () => {
    const dice = new Dice(1);
    for (let round = 0; round < 36; round++) {
      const lab = await Lab.open({ timeStep: 1 / 600 });
      const line = dice.direction();
      const bodies = [KINDS[round % 3], KINDS[Math.floor(round / 3) % 3]].map((kind, side) => {
        const mass = dice.between(0.5, 3);
        const position = line.scale(side ? 2 : -2).add(dice.vector(0.05));
        const velocity = line.scale(side ? -4 : 8);
        const def = { mass, position, velocity, spin: dice.vector(2), rotation: dice.rotation(), friction: 0.7 };
        return { ...def, id: lab.body({ ...def, shape: randomShape(dice, kind) }) };
      });
      lab.step(240);
      const after = bodies.map(({ id, mass }) => ({ ...lab.read(id), mass }));
      const sum = (states, part) => part(states[0]).scale(states[0].mass).add(part(states[1]).scale(states[1].mass));
      const linear = ({ velocity }) => velocity;
      const angular = ({ position, velocity, spin }) => position.cross(velocity).add(spin);
      const energy = (states) =>
        states.reduce((all, s) => all + s.mass * (s.velocity.lengthSquared() + s.spin.lengthSquared()), 0);
      expectNear(sum(after, linear), sum(bodies, linear), 1e-3, `round ${round}: momentum`);
      expectNear(sum(after, angular), sum(bodies, angular), 0.15, `round ${round}: angular momentum`);
      expect(energy(after)).toBeLessThan(0.999 * energy(bodies));
    }
  });
});

describe("on a floor", () => {
  it.each([0, 0.5, 0.8])(
    "a ball of restitution %d bounces to the square of that share of its height",
    async (restitution) => {
      const lab = await Lab.withGravity({ timeStep: 1 / 600 });
      lab.floor({ restitution: 1 });
      // It starts as it lands from a height of 10. Bullet adds to the bounce of a ball that has sunk in.
      const velocity = [0, -Math.sqrt(2 * GRAVITY * 10), 0];
      const ball = lab.body({ shape: sphere(1), position: [0, 1, 0], velocity, restitution });
      const heights = lab.trace(ball, 300).map(({ position }) => position.y - 1);
      expectNear(Math.max(...heights), 10 * restitution ** 2, 0.05);
    },
  );

  it.each([
    ["a sphere", sphere(0.7), 0, 0.7],
    ["a capsule on its side", capsule(0.5, 2), Math.PI / 2 - 0.2, 0.5],
    ["a box", box(1, 0.4, 0.8), 0.2, 0.4],
    ["a thin plate", box(1, 0.05, 1), 0.1, 0.05],
  ])("%s comes to rest at its own height", async (_, shape, tilt, height) => {
    const lab = await Lab.withGravity();
    lab.floor({ friction: 1 });
    const rotation = Quaternion.RotationAxis(AXES[2], tilt);
    const body = lab.body({ shape, rotation, inertia: [0.4, 0.4, 0.4], position: [0, height + 0.3, 0], friction: 0.5 });
    lab.step(180);
    for (const { position, velocity } of lab.trace(body, 30)) {
      expectNear(position.y, height, 0.005);
      expectNear(velocity, [0, 0, 0], 0.02);
    }
  });

  it("a sliding ball ends up rolling at five sevenths of its speed", async () => {
    const lab = await Lab.withGravity();
    lab.floor({ friction: 1 });
    const ball = lab.body({
      shape: sphere(1),
      inertia: [0.4, 0.4, 0.4],
      position: [0, 1, 0],
      velocity: [14, 0, 0],
      friction: 0.3,
    });
    lab.step(60);
    expectNear(lab.read(ball).velocity, [10, 0, 0], 0.05);
    expectNear(lab.read(ball).spin, [0, 0, -10], 0.05);
  });
});

describe("a box on a slope of 0.4 rad", () => {
  async function slide(friction) {
    const lab = await Lab.withGravity();
    const rotation = Quaternion.RotationAxis(AXES[1], 0.6).multiply(Quaternion.RotationAxis(AXES[2], -0.4));
    const [downhill, up] = AXES.map((axis) => axis.applyRotationQuaternion(rotation));
    lab.floor({ rotation, position: up.negate(), friction: 0.5 });
    const body = lab.body({ shape: box(1, 0.3, 1), rotation, position: up.scale(0.299), friction: friction / 0.5 });
    lab.step(60);
    return { speed: lab.read(body).velocity.dot(downhill), distance: lab.read(body).position.dot(downhill) };
  }

  it.each([0, 0.2, 0.35])("slides by Coulomb's law when the frictions multiply to %d", async (friction) => {
    expectNear((await slide(friction)).speed, GRAVITY * (Math.sin(0.4) - friction * Math.cos(0.4)), 0.2);
  });

  it.each([0.5, 10_000])("sticks when the frictions multiply to %d", async (friction) => {
    expectNear((await slide(friction)).distance, 0, 0.03);
  });
});

describe("a kinematic body", () => {
  it.each([sphere(1), capsule(1, 2), box(1, 1, 1)])(
    "that is a $kind pushes a ball ahead, and is not slowed",
    async (shape) => {
      const lab = await Lab.open();
      const pusher = lab.body({ shape, mass: 0 });
      const ball = lab.body({ shape: sphere(0.5), mass: 80, position: [2.1, 0, 0] });
      lab.step(60, (step) => [[pusher, { position: [6 * step * STEP, 0, 0] }]]);
      expectNear(lab.read(pusher).position, [6, 0, 0], 1e-6);
      expectNear(lab.read(ball).velocity, [6, 0, 0], 1e-3);
      expectNear(lab.read(ball).position, [7.6, 0, 0], 0.01);
    },
  );

  it.each([
    [1, 3],
    [0, 0],
  ])("of friction %d carries a box at the speed %d", async (friction, speed) => {
    const lab = await Lab.withGravity();
    const belt = lab.floor({ friction });
    const body = lab.body({ ...CUBE, position: [0, 1, 0], friction: 0.5 });
    lab.step(90, (step) => [[belt, { position: [3 * step * STEP, -1, 0] }]]);
    expectNear(lab.read(body).velocity.x, speed, 0.02);
    expectNear(lab.read(body).position.y, 1, 0.04);
  });
});

describe("two shapes in overlap", () => {
  it.each([
    ["meet when each mask has the other's group", 1, 2, 2, 1, true],
    ["meet in the last of MMD's groups", 0x8000, 0x8000, 0x8000, 0x8000, true],
    ["pass when only the first mask has the other's group", 1, 2, 2, 2, false],
    ["pass when only the second mask has the other's group", 1, 1, 2, 1, false],
    ["pass when they mask out their own group", 4, 0xfffb, 4, 0xfffb, false],
  ])("%s", async (_, groupsA, maskA, groupsB, maskB, meet) => {
    const lab = await Lab.open();
    // A bystander that meets everything keeps both in the broad phase.
    lab.body({ shape: sphere(1), position: [9, 0, 0], groups: 0xffff });
    const a = lab.body({ shape: sphere(1), groups: groupsA, mask: maskA });
    const b = lab.body({ shape: sphere(1), groups: groupsB, mask: maskB, position: [1, 0, 0] });
    lab.step();
    expectNear([lab.read(a).position.x, lab.read(b).position.x], meet ? [-0.1, 1.1] : [0, 1], 1e-5);
  });

  it("do not meet when they belong to one body", async () => {
    const lab = await Lab.open();
    const body = lab.body({ shape: box(1, 0.5, 0.3), velocity: [1, 0, 0], friction: 1 });
    lab.collider(body, { shape: capsule(0.4, 2), friction: 1 });
    lab.step(60);
    expectNear(lab.read(body).position, [1, 0, 0], 1e-5);
  });
});

describe("a body with very many constraints", () => {
  const ring = (i) => new Vector3(Math.cos(i * 0.0628), 0, Math.sin(i * 0.0628)).scale(8);
  const hundred = (make) => Array.from({ length: 100 }, (_, i) => make(i));

  it("shares its momentum with all of 100 balls that it hits", async () => {
    const lab = await Lab.open();
    const plate = lab.body({
      shape: box(10, 1, 10),
      mass: 100,
      inertia: [0, 0, 0],
      position: [0, -1, 0],
      velocity: [0, 6, 0],
    });
    const balls = hundred((i) => lab.body({ shape: sphere(0.2), position: ring(i).addInPlaceFromFloats(0, 0.2, 0) }));
    lab.step();
    for (const body of [plate, ...balls]) expectNear(lab.read(body).velocity, [0, 3, 0], 1e-3);
  });

  it("shares its momentum with all of 100 bodies that are welded to it", async () => {
    const lab = await Lab.open();
    const hub = lab.body({ mass: 100, inertia: [0, 0, 0], velocity: [0, 6, 0] });
    const spokes = hundred((i) => lab.body({ position: ring(i) }));
    spokes.forEach((spoke, i) => lab.joint(hub, spoke, { frameA: { position: ring(i) } }));
    lab.step();
    for (const body of [hub, ...spokes]) expectNear(lab.read(body).velocity, [0, 3, 0], 1e-3);
  });
});
