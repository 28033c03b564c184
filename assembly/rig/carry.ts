// An anchor that strays from its expected path drags its chain along through the joints: that is the sway. Past a
// dead zone it is no motion that hair could follow, but a seek, a teleport, a sudden override or a late result.
// The chain is then carried rigidly, and feels only a nudge.
import { conjugate, dotQuat, multiply, toRotationVector } from "../math/quat";
import { Transform } from "../math/Transform";
import { lengthSquared } from "../math/vec3";
import { Anchor, Rig } from "./Rig";

/** How far an anchor may stray within one step (units, rad). Dances stay inside both in nearly every frame. */
const DEAD_DISTANCE = <f32>0.5;
const DEAD_ANGLE = <f32>0.35;

/** The part of a jump, in dead zones, that a chain feels: enough to sway, too little to pull its root loose. */
const NUDGE_ZONES = <f32>0.12;

/** This many dead zones away, the anchor has simply been put elsewhere, and its chain feels nothing. */
const TELEPORT_ZONES = <f32>5;

/** So it has if it keeps that speed, 12 m/s, for fewer steps than this. A cut in a motion takes two, from key to key. */
const LONGEST_CUT = <f32>5.5;

/** An anchor that has strayed for this many steps, which is about one, has really changed its speed. */
const LASTING_STEPS = <f32>0.8;

/** A frame that is this many times as long as its neighbour, and as a step, is a stall. */
const STALL_RATIO = <f32>2.5;

export function isStall(frame: f32, neighbour: f32, timeStep: f32): bool {
  return frame > STALL_RATIO * max(neighbour, timeStep);
}

/** How far apart two poses are, in dead zones. */
function zonesBetween(from: Transform, to: Transform): f32 {
  const turn = toRotationVector(multiply(to.rotation, conjugate(from.rotation)));
  return max(sqrt(lengthSquared(to.position - from.position)) / DEAD_DISTANCE, sqrt(lengthSquared(turn)) / DEAD_ANGLE);
}

/** Whether this frame's pose takes an anchor that carries bodies this many dead zones from where it was last sampled. */
export function hasMoved(rig: Rig, anchor: Anchor, zones: f32): bool {
  return anchor.carriesBodies && zonesBetween(anchor.current, rig.animatedPose(anchor.body)) > zones;
}

/**
 * Sets the anchor's `carry` and `needsCarry`, and says whether it has been put elsewhere.
 *
 * @param zone The size of the dead zone, relative to that of one step.
 * @param straySteps For how long it had strayed before. Once that lasts, the chain gains a dead zone's speed in each
 *   step's time, until it has caught up.
 */
export function measureCarry(anchor: Anchor, expected: Transform, actual: Transform, zone: f32, straySteps: f32): bool {
  const squared = lengthSquared(actual.position - expected.position);
  const distance = DEAD_DISTANCE * zone;
  const halfAngle = (DEAD_ANGLE * zone) / 2;
  const cosine = dotQuat(actual.rotation, expected.rotation).x();
  anchor.needsCarry = squared > distance * distance || 1 - cosine * cosine > halfAngle * halfAngle;
  if (!anchor.needsCarry) return false;

  const stray = zonesBetween(expected, actual);
  const isTeleport = stray > TELEPORT_ZONES * zone && straySteps < LONGEST_CUT;
  const share = straySteps == 0 ? NUDGE_ZONES : straySteps < LASTING_STEPS ? <f32>0 : min<f32>(zone, 1);
  const felt = isTeleport ? <f32>0 : zone * share;
  anchor.carry = expected.towards(actual, stray > felt ? 1 - felt / stray : 0) * expected.inverse();
  return isTeleport;
}

/** Moves the anchors' last poses by a motion that is not to be felt, and sets their `carry` to it. */
export function carryAnchors(rig: Rig, motion: Transform): void {
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    anchor.carry = motion;
    anchor.needsCarry = true;
    anchor.current = motion * anchor.current;
    anchor.velocity = anchor.velocity.rotated(motion.rotation);
  }
}

/**
 * Takes an anchor's pose in a new frame. If it has jumped, its last pose is carried along, as its chain must be.
 * Says whether it has been put elsewhere.
 */
export function followAnchor(anchor: Anchor, pose: Transform, elapsed: f32, timeStep: f32): bool {
  // Smooth motion strays from a straight line by the square of the time; a change of speed, in proportion to it.
  const steps = elapsed / timeStep;
  const zone = steps * max<f32>(1, min<f32>(steps, 2));
  const expected = anchor.current.advanced(anchor.velocity, elapsed);
  const isTeleport = measureCarry(anchor, expected, pose, zone, anchor.straySteps);
  if (anchor.needsCarry) anchor.current = anchor.carry * anchor.current;
  if (elapsed > 0) {
    anchor.velocity = anchor.current.velocityTo(pose, elapsed);
    anchor.straySteps = anchor.needsCarry ? anchor.straySteps + steps : 0;
  }
  anchor.previous = anchor.current;
  anchor.current = pose;
  return isTeleport;
}
