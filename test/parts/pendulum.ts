// A ball on a weightless rod that swings without loss, for which each setting has a closed form.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { boneOf, theatre } from "../scene/support.js";
import { BALL_JOINT, positionOf } from "../support/rigs.js";

export const GRAVITY = 98;
export const LENGTH = 4;
/** The ball is large, since ten passes cannot solve the joint of a point mass on a long rod. */
export const RADIUS = 2;
/** The square of its angular frequency. */
export const SWING_RATE = (GRAVITY * LENGTH) / (LENGTH ** 2 + 0.4 * RADIUS ** 2);

export function pendulumDef({ mass = 1, mode = 1, joint = {} } = {}) {
  const ball = { size: [RADIUS], mass, mode, mask: 0xffff, linearDamping: 0, angularDamping: 0 };
  return {
    bones: [
      { name: "root" },
      { name: "head", parent: "root", position: [0, 10, 0] },
      { name: "hair", parent: "head", position: [0, 10, 0] },
      { name: "tip", parent: "hair", position: [0, 10 - LENGTH, 0] },
    ],
    bodies: [
      { bone: "head", mode: 0, size: [0.2], mask: 0 },
      { bone: "hair", position: [0, 10 - LENGTH, 0], ...ball },
    ],
    joints: [{ bodyA: "head", bodyB: "hair", position: [0, 10, 0], ...BALL_JOINT, ...joint }],
  };
}

export async function pendulum(settings = {}, def = pendulumDef()) {
  const stage = await theatre();
  const model = await stage.add({ def });
  const hair = model.getPart("hair");
  hair.set(settings);
  await stage.run(3);
  const angle = () => {
    const { x, y, z } = positionOf(boneOf(model, "tip")).subtract(positionOf(hair.bones[0]));
    return Math.atan2(Math.hypot(x, z) * (x < 0 ? -1 : 1), -y);
  };
  return {
    ...stage,
    model,
    hair,
    angle,
    /** Sets it swinging at about this rate (rad/s). */
    kick: (rate) => hair.bodies[0].applyImpulse(new Vector3(rate * LENGTH * hair.bodies[0].mass, 0, 0)),
    /** Returns its angle in each frame. `before` takes the time. */
    async watch(seconds, hertz = 60, before = (_seconds) => {}) {
      const angles = [];
      for (let frame = 1; frame <= Math.round(seconds * hertz); frame++) {
        before(frame / hertz);
        await stage.runtime.stepAsync(1000 / hertz);
        angles.push(angle());
      }
      return angles;
    },
  };
}

/** The time and the height of each crest, at 60 Hz. */
export function crestsOf(angles) {
  return angles.flatMap((angle, i) =>
    angle > angles[i - 1] && angle >= angles[i + 1] ? [{ time: i / 60, angle }] : [],
  );
}

export const widest = (angles) => Math.max(...angles.map(Math.abs));
