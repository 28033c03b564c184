import { describe, expect, it } from "vitest";
import { Motion } from "../../src/wasm/records.generated.js";
import { GRAVITY, Lab, PASSES, STEP, sphere } from "./Lab.js";

/** Adds a body of the soft-step solver. It has the defaults of a Bullet body, and never sleeps. */
function addProp(lab, x, changes = {}) {
  const model = lab.body();
  const def = lab.world.bodies.get(model);
  lab.remove({ bodies: [model] });
  const sleep = { ...def.sleep, delay: Infinity };
  const id = lab.world.bodies.add({ ...def, sleep, isBulletBody: false, ...changes });
  lab.place(id, { position: [x, 0, 0] });
  lab.collider(id, { shape: sphere(1) });
  return id;
}

/** From rest, n substeps of semi-implicit Euler fall by g h² (n + 1) / 2n in a step of h. This solves that for n. */
function substepsOf(lab, body) {
  const share = -lab.read(body).position.y / (GRAVITY * STEP * STEP);
  return 1 / (2 * share - 1);
}

describe("a prop beside a rig's body", () => {
  it("takes one substep if that is dynamic, and so does its island, but no other", async () => {
    const lab = await Lab.withGravity();
    lab.body({ shape: sphere(1) });
    const touching = addProp(lab, 2.01, { substeps: 20 });
    const next = addProp(lab, 4.02);
    const apart = addProp(lab, 20);
    lab.step();
    expect(substepsOf(lab, touching)).toBeCloseTo(1, 2);
    expect(substepsOf(lab, next)).toBeCloseTo(1, 2);
    expect(substepsOf(lab, apart)).toBeCloseTo(PASSES, 2);
  });

  it("keeps its substeps if that is kinematic", async () => {
    const lab = await Lab.withGravity();
    lab.body({ shape: sphere(1), mass: 0 });
    const touching = addProp(lab, 2.01, { substeps: 20 });
    lab.step();
    expect(substepsOf(lab, touching)).toBeCloseTo(20, 2);
  });
});

describe("a body that is switched to dynamic", () => {
  it("starts from rest if it is a rig's", async () => {
    const lab = await Lab.open();
    const body = lab.body();
    const def = lab.world.bodies.get(body);
    lab.world.bodies.set(body, { ...def, motion: Motion.Kinematic });
    lab.step(1, () => [[body, { position: [1, 0, 0] }]]);
    expect(lab.read(body).velocity.x).toBeCloseTo(1 / STEP, 2);
    lab.world.bodies.set(body, def);
    lab.step();
    expect(lab.read(body).position.x).toBe(1);
  });
});
