// Tunnel recovery frees a skirt that a leg holds. It must leave alone one that anything else holds in the same place.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { FLAP, actingIn } from "../corrections/support.js";
import { play, positionOf } from "../support/rigs.js";
import { eachSubject, standing, watch } from "./support.js";

/** The flap, on a hinge that lets it fold up. */
const FOLDING = { ...FLAP, joints: [{ ...FLAP.joints[0], angularMin: [0, 0, -2.8], angularMax: [0, 0, 2.8] }] };
const UP = { x: 30, y: 120, z: 0 };

const fall = (mesh, speed) => (frame) =>
  (mesh.position.y = -speed * (frame < 60 ? (frame / 60) ** 2 / 2 : frame / 60 - 0.5));

describe("a skirt stays out", () => {
  it.each([
    ["wind", ({ runtime }) => void (runtime.physics.wind = { velocity: UP })],
    ["gravity", ({ runtime }) => runtime.physics.setGravity(UP)],
    [
      "a force",
      ({ model }) =>
        () =>
          model.bodies[2].applyForce({ x: 60, y: 250, z: 0 }),
    ],
    [
      "a fall",
      ({ mesh }) =>
        (frame) => (fall(mesh, 150)(frame), (mesh.position.x = mesh.position.y / 4)),
    ],
  ])("while %s holds it up", async (_, start) => {
    const flap = await play(FOLDING);
    flap.run(10);
    const each = start(flap);
    let lowest = Infinity;
    flap.run(480, (frame) => {
      if (frame > 150) lowest = Math.min(lowest, positionOf(flap.bone("hem")).y);
      each?.(frame);
    });
    expect(lowest).toBeGreaterThan(13);
  });

  it("while one of the app's joints holds it up", async () => {
    const { run, model, runtime, bone } = await play(FOLDING);
    runtime.physics.setGravity(UP);
    run(200);
    model.world.addJoint({ kind: "spherical", a: null, b: model.bodies[2], anchor: positionOf(bone("hem")) });
    runtime.physics.setGravity({ x: 0, y: -98, z: 0 });
    expect(actingIn(model, () => run(300))).not.toContain("tunnelRecovery");
  });

  eachSubject(
    it,
    "api-miku",
    "uka",
  )("on %s, in a steady fall", async (_, fixture) => {
    const { run, model, mesh } = await watch(standing(fixture));
    expect(actingIn(model, () => run(600, fall(mesh, 60)))).not.toContain("tunnelRecovery");
  });
});

it.each([
  ["a breeze", { x: -10, y: 0, z: 0 }],
  ["a wind that presses it on the leg's wrong side", { x: 60, y: 0, z: 0 }],
])("a skirt that a leg holds slips free in %s", async (_, velocity) => {
  const { run, bone, runtime } = await play(FLAP);
  run(10);
  run(46, (frame) => (bone("leg").linkedBone.position = new Vector3(Math.max(0, 3.1 - frame / 10), 0, 0)));
  runtime.physics.wind = { velocity };
  run(60);
  expect(positionOf(bone("hem")).x).toBeLessThan(0);
  run(300);
  expect(positionOf(bone("hem")).x).toBeGreaterThan(0.3);
});
