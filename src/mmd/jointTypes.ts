// PMX 2.1's joints, as six axes. Every type keeps its settings in the fields of type 0, as its specification lists.
// Axes and signs are those of the Bullet constraint that the specification names for each.
import type { JointMotion } from "../core/rig/RigTable.js";
import type { BulletAxesDef } from "../solver/bulletDefs.js";
import { ZERO } from "../support/algebra.js";
import { finiteVec3, scaled } from "../support/repair.js";
import type { Vec3 } from "../support/tuples.js";
import { JointType } from "./pmx.js";
import type { PmxJoint } from "./PmxModel.js";

/** A hinge's motor gives its most as an impulse in a step, of which PmxEditor takes this many a second. */
const STEP_RATE = 60;

/** The angle about Y ends at a quarter turn, where the other two become one. A wider cone is cut to this (rad). */
const MAX_SWING_ABOUT_Y = 1.5;

type Range = readonly [lower: number, upper: number];

const LOCKED: Range = [0, 0];
const FREE: Range = [1, -1];

/** Reads a joint of any type, with lengths multiplied by `scale`. */
export function describeJointMotion(joint: PmxJoint, scale: number): JointMotion {
  const [from, to] = [scaled(joint.positionMin, scale), scaled(joint.positionMax, scale)];
  const [lower, upper] = [finiteVec3(joint.rotationMin), finiteVec3(joint.rotationMax)];
  const [linearSpring, angularSpring] = [finiteVec3(joint.springPosition), finiteVec3(joint.springRotation)];
  const pinned = axes(LOCKED, LOCKED, LOCKED);
  switch (joint.type) {
    case JointType.pointToPoint:
      return { linear: pinned, angular: axes(FREE, FREE, FREE) };
    case JointType.coneTwist:
      return { linear: pinned, ...coneOf(lower, finiteVec3(joint.positionMax)[0]) };
    case JointType.slider: {
      const [slide, turn] = [motorOf(linearSpring), motorOf(angularSpring)];
      return {
        linear: axes([from[0], to[0]], LOCKED, LOCKED),
        // A slider alone measures its angle in the sense of the turn.
        angular: axes([-upper[0], -lower[0]], LOCKED, LOCKED),
        motorSpeed: [slide.speed * scale, turn.speed, 0],
        motorForce: [slide.most * scale, turn.most * scale ** 2, 0],
      };
    }
    case JointType.hinge: {
      const { speed, most } = motorOf(angularSpring);
      return {
        linear: pinned,
        angular: axes(LOCKED, LOCKED, [lower[0], upper[0]]),
        motorSpeed: [0, 0, speed],
        motorForce: [0, 0, most * STEP_RATE * scale ** 2],
      };
    }
    default: {
      const hasSprings = joint.type === JointType.sixAxisSpring;
      return {
        linear: { lower: from, upper: to, stiffness: hasSprings ? linearSpring : ZERO },
        angular: { lower, upper, stiffness: hasSprings ? angularSpring : ZERO },
      };
    }
  }
}

/** @param least A swing of less than this is locked (rad). */
function coneOf([twist, y, z]: Vec3, least: number): Pick<JointMotion, "angular" | "cone"> {
  const swingOf = (span: number, most: number): number => (span > 0 && span >= least ? Math.min(span, most) : 0);
  const [aboutY, aboutZ] = [swingOf(y, MAX_SWING_ABOUT_Y), swingOf(z, Math.PI)];
  const within = (span: number): Range => (span >= 0 && span < Math.PI ? [-span, span] : FREE);
  return {
    angular: axes(within(twist), within(aboutY), within(aboutZ)),
    cone: aboutY > 0 && aboutZ > 0 ? [0, aboutY, aboutZ] : ZERO,
  };
}

function motorOf([isOn, speed, most]: Vec3): { speed: number; most: number } {
  return { speed, most: isOn ? Math.max(0, most) : 0 };
}

function axes(x: Range, y: Range, z: Range): BulletAxesDef {
  return { lower: [x[0], y[0], z[0]], upper: [x[1], y[1], z[1]], stiffness: ZERO };
}
