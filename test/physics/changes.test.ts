import { describe, expect, it } from "vitest";
import { Dice } from "../support/Dice.js";
import { expectNear } from "../support/near.js";
import { setBulletBodyDynamic } from "../../src/solver/bulletBodies.js";
import { FREE, GRAVITY, Lab, STEP, box, sphere } from "./Lab.js";
import { KINDS, randomShape } from "./scalarShapes.js";

/** A chain of assorted shapes that swings down onto a floor. */
function addChain(lab, seed, length) {
  const dice = new Dice(seed);
  const bodies = [lab.floor({ shape: undefined }), lab.body({ mass: 0, position: [0, 2, 0] })];
  const colliders = [lab.collider(bodies[0], { shape: box(50, 1, 50), friction: 1 })];
  const joints = [];
  for (let i = 1; i <= length; i++) {
    const link = lab.body({ position: [i, 2, 0], velocity: dice.vector(3) });
    colliders.push(lab.collider(link, { shape: randomShape(dice, dice.pick(KINDS)), friction: 0.5 }));
    joints.push(lab.joint(bodies.at(-1), link, { frameB: { position: [-1, 0, 0] }, angular: FREE }));
    bodies.push(link);
  }
  return { bodies, colliders, joints };
}

describe("between two steps", () => {
  it("a collider that is added holds a body, and drops it when it is removed", async () => {
    const lab = await Lab.withGravity();
    const ball = lab.body({ shape: sphere(1), position: [0, 1, 0] });
    const floor = lab.floor({ shape: undefined });
    lab.step();
    const collider = lab.collider(floor, { shape: box(5, 1, 5) });
    lab.step(60);
    expectNear(lab.read(ball).position.y, 1, 0.005);
    lab.remove({ colliders: [collider] });
    lab.step(6);
    expectNear(lab.read(ball).velocity.y, -6 * GRAVITY * STEP, 0.01);
  });

  it("a joint that is added holds a body, and drops it when it is removed", async () => {
    const lab = await Lab.withGravity();
    const [anchor, body] = [lab.body({ mass: 0 }), lab.body()];
    lab.step(5);
    const joint = lab.joint(anchor, body);
    lab.step(60);
    expectNear(lab.read(body).position, [0, 0, 0], 1e-5);
    lab.remove({ joints: [joint] });
    lab.step(6);
    expectNear(lab.read(body).velocity.y, -6 * GRAVITY * STEP, 1e-4);
  });

  it("a body that takes a removed one's id inherits none of its contacts", async () => {
    const lab = await Lab.withGravity();
    lab.floor();
    const add = (mass, radius) => {
      const body = lab.body({ mass, position: [0, 1, 0] });
      return { bodies: [body], colliders: [lab.collider(body, { shape: sphere(radius) })] };
    };
    const heavy = add(80, 1);
    lab.step(30);
    lab.remove(heavy);
    expect(add(0.01, 0.99)).toEqual(heavy);
    lab.step();
    expectNear(lab.read(heavy.bodies[0]).velocity.y, -0.01 / STEP, 1e-3);
  });

  it("a joint takes up a body that changes between kinematic and dynamic", async () => {
    const lab = await Lab.open();
    const [anchor, body] = [lab.body({ mass: 0 }), lab.body({ position: [1, 0, 0] })];
    lab.joint(anchor, body);
    setBulletBodyDynamic(lab.world, body, false);
    lab.step(10);
    expectNear(lab.read(body).position, [1, 0, 0], 0);
    setBulletBodyDynamic(lab.world, body, true);
    lab.step();
    expectNear(lab.read(body).position, [1 - 0.475, 0, 0], 1e-6);
  });
});

describe("a world in which much has come and gone", () => {
  it("moves a chain as a new world does, bit for bit", async () => {
    const run = (lab) => {
      const { bodies } = addChain(lab, 1, 9);
      lab.step(60);
      return bodies.map((body) => lab.read(body));
    };
    const used = await Lab.withGravity();
    for (const length of [30, 3, 17]) {
      const chain = addChain(used, length, length);
      used.step(20);
      used.remove(chain);
    }
    expect(run(used)).toEqual(run(await Lab.withGravity()));
  });

  it("needs no more memory for the hundredth chain than for the tenth", async () => {
    const { channel } = (await Lab.open()).world;
    const sizes = Array.from({ length: 100 }, () => {
      const lab = new Lab(channel, { gravity: [0, -GRAVITY, 0] });
      const chain = addChain(lab, 1, 40);
      lab.step(3);
      lab.remove({ joints: chain.joints });
      lab.world.dispose();
      // Inline, the results are a view of the solver's own memory.
      return channel.transport.receive().buffer.byteLength;
    });
    expect(sizes[99]).toBe(sizes[9]);
  });
});

describe("two worlds on one channel", () => {
  it("do not feel each other, and one outlives the other", async () => {
    const first = await Lab.withGravity();
    const second = new Lab(first.world.channel, { gravity: [0, -GRAVITY, 0] });
    first.floor();
    const ball = second.body({ shape: sphere(1), position: [0, 1, 0] });
    first.step(3);
    second.step(3);
    first.world.dispose();
    second.step(3);
    expectNear(second.read(ball).velocity.y, -6 * GRAVITY * STEP, 1e-5);
  });
});

describe("a body that has left the finite numbers", () => {
  it.each([Infinity, -Infinity, NaN])("at %d harms no other, and works again once it is placed", async (far) => {
    const lab = await Lab.withGravity();
    lab.floor();
    const [lost, other] = [0, 5].map((x) => lab.body({ shape: sphere(1), position: [x, 1, 0] }));
    lab.step(5);
    lab.place(lost, { position: [far, far, far] });
    lab.step(5);
    lab.place(lost, { position: [0, 1, 0] });
    lab.step(5);
    expectNear(lab.read(lost).position, [0, 1, 0], 0.005);
    expectNear(lab.read(other).position, [5, 1, 0], 0.005);
  });

  it("takes no other chain on its anchor with it", async () => {
    const lab = await Lab.withGravity();
    const anchor = lab.body({ mass: 0 });
    const bodies = Array.from({ length: 8 }, () => lab.body());
    for (const body of bodies) lab.joint(anchor, body);
    const [lost] = bodies.splice(3, 1);
    lab.place(lost, { velocity: [NaN, 0, 0] });
    lab.step(5);
    for (const other of bodies) expectNear(lab.read(other).position, [0, 0, 0], 1e-5);
  });
});
