// Switching the rig's corrections off, reading their counters, and the small rigs that need them.
import { CORRECTION_NAMES, disabledCorrections } from "../../src/core/rig/Corrections.js";
import { BALL_JOINT } from "../support/rigs.js";

/** Runs `work`. The rigs that it makes go without these corrections. */
export async function without(names, work) {
  const added = names.filter((name) => !disabledCorrections.has(name));
  for (const name of added) disabledCorrections.add(name);
  try {
    return await work();
  } finally {
    for (const name of added) disabledCorrections.delete(name);
  }
}

/** Runs `work`, and returns the names of the corrections that acted on a model meanwhile. */
export function actingIn(model, work) {
  const { corrections } = model.core.requirePhysics().rig;
  const before = CORRECTION_NAMES.map((name) => corrections.count(name));
  work();
  return CORRECTION_NAMES.filter((name, i) => corrections.count(name) > before[i]);
}

/** A slanting string of light beads, whose joints have tight limits (rad). */
export function beads(count, radius, limit) {
  const links = [...Array(count).keys()];
  const above = (i) => (i === 0 ? "head" : `bead${i - 1}`);
  const at = (i) => [0.6 * i, 20 - 0.8 * i, 0.02 * i];
  const light = { size: [radius], mask: 0, mass: 0.01, linearDamping: 0.9, angularDamping: 0.9 };
  const tight = { angularMin: [-limit, 0, -limit], angularMax: [limit, 0, limit] };
  return {
    bones: [
      { name: "head", position: at(0) },
      ...links.map((i) => ({ name: `bead${i}`, parent: above(i), position: at(i) })),
    ],
    bodies: [
      { bone: "head", mode: 0, mask: 0 },
      ...links.map((i) => ({ bone: `bead${i}`, position: at(i + 0.5), ...light })),
    ],
    joints: links.map((i) => ({ bodyA: above(i), bodyB: `bead${i}`, position: at(i), ...tight })),
  };
}

/** A weight without damping, 3 units below its hook. */
export const PENDULUM = {
  bones: [
    { name: "hook", position: [0, 10, 0] },
    { name: "rod", parent: "hook", position: [0, 10, 0] },
    { name: "weight", parent: "rod", position: [0, 7, 0] },
  ],
  bodies: [
    { bone: "hook", mode: 0, mask: 0 },
    { bone: "rod", position: [0, 7, 0], mask: 0, linearDamping: 0, angularDamping: 0 },
  ],
  joints: [{ bodyA: "hook", bodyB: "rod", position: [0, 10, 0], ...BALL_JOINT }],
};

/** A flap of a skirt that hangs beside a leg, with its hem at (1, 4, 0). */
export const FLAP = {
  bones: [
    { name: "hips", position: [0, 10, 0] },
    { name: "leg", parent: "hips", position: [0, 10, 0] },
    { name: "flap", parent: "hips", position: [1, 10, 0] },
    { name: "hem", parent: "flap", position: [1, 4, 0] },
  ],
  bodies: [
    { bone: "hips", mode: 0, mask: 0 },
    { bone: "leg", mode: 0, shape: "capsule", size: [0.6, 3], position: [0, 5, 0] },
    { bone: "flap", shape: "box", size: [0.1, 2, 3], position: [1, 6, 0], linearDamping: 0.9, angularDamping: 0.9 },
  ],
  joints: [{ bodyA: "hips", bodyB: "flap", position: [1, 10, 0], angularMin: [0, 0, -1], angularMax: [0, 0, 1] }],
};
