// From bodies to bones: places the simulated bones from the front buffer, at the time of display.
import { Packet } from "../protocol/Packet";
import { resultState, resultTime } from "../protocol/results";
import { splat, zero } from "../math/floats";
import { Mat4 } from "../math/Mat4";
import { Transform } from "../math/Transform";
import { lengthSquared } from "../math/vec3";
import { bendChains, shiftAnchor } from "./bend";
import { smoothChains } from "./calm";
import { isStall, measureCarry } from "./carry";
import { NO_CARRIER, Rig } from "./Rig";
import { isUpsetting, tieChains } from "./tie";

/** A result that ends more steps than this before the time of display is late. */
const LONGEST_LEAD = <f32>0.75;

/** One that ends more steps than this after it was made for a far longer frame. Rewinding it opens the joints. */
const LONGEST_REWIND = <f32>1.25;

/** Frames longer than this many steps rest on a guess of the anchors that is worth mending. */
const SHORTEST_GUESS = <f32>1.05;

/** The share of a guess's error that is mended on screen. All of it closes the joints, but adds the anchors' shake. */
const MENDED_SHARE = <f32>0.6;

/**
 * @param now The time of display, on the clock of the world's steps.
 * @param elapsed Seconds since the last frame.
 */
export function composeRig(rig: Rig, front: Packet, now: f64, elapsed: f32, timeStep: f32): void {
  const behind = <f32>(now - resultTime(front, rig.world));
  // Velocities would take the bodies of a late result apart. It is shown as it is, and carried with its anchors.
  const isLate = behind > LONGEST_LEAD * timeStep;
  const lead = isLate ? <f32>0 : behind;
  // A stall tells nothing of how the anchors move after it, so nothing of what they did is left on show either.
  // Nor has the result been carried through this frame of a whirl or a drift.
  const isBlind = isLate || rig.isWhirling || rig.drift.any() || isStall(rig.lastElapsed, elapsed, timeStep);
  const steps = max<f32>(1, min<f32>(elapsed / timeStep, 2));
  const mended = isBlind ? <f32>0 : MENDED_SHARE * max<f32>(0, steps - SHORTEST_GUESS);
  const zone = isBlind ? <f32>0 : mended > 0 ? steps * steps : <f32>1;
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    if (!anchor.carriesBodies) continue;
    const state = resultState(front, rig.world, anchor.body.id);
    const expected = state.pose.advanced(state.velocity, lead + timeStep);
    anchor.shown = rig.animatedPose(anchor.body);
    measureCarry(anchor, expected, anchor.shown, zone, 0);
    if (mended == 0) continue;
    anchor.body.shown = expected;
    if (anchor.needsCarry) anchor.body.shown = anchor.carry * expected;
    shiftAnchor(anchor.body, anchor.shown, mended);
  }

  for (let i = 0; i < rig.simulated.length; i++) {
    const body = rig.simulated[i];
    const state = resultState(front, rig.world, body.id);
    body.shown = state.pose;
    body.pull = zero();
    if (lead != 0) body.shown = body.shown.advanced(state.velocity, lead);
    if (body.carrier != NO_CARRIER && rig.anchors[body.carrier].needsCarry)
      body.shown = rig.anchors[body.carrier].carry * body.shown;
  }
  if (mended > 0) bendChains(rig);
  if (rig.isCalm) smoothChains(rig, elapsed);
  const isEarly = behind < -LONGEST_REWIND * timeStep;
  if (rig.tiedTime > 0 || isBlind || isEarly || isUpsetting(rig, elapsed, timeStep)) tieChains(rig);
  writeBones(rig);
}

/** The address of a Transform that holds a body's pose on screen, in the world. */
export function shownBodyPose(rig: Rig, index: i32, isSimulated: bool): usize {
  const body = rig.bodies[index];
  if (!isSimulated) body.shown = rig.drawnPose(body);
  return changetype<usize>(body.shown);
}

/** Whether any body is farther than this from the anchor that carries it. */
export function hasDistantBodies(rig: Rig, distance: f32): bool {
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    if (lengthSquared(body.shown.position - body.pull - rig.anchors[body.carrier].shown.position) > distance * distance)
      return true;
  }
  return false;
}

function writeBones(rig: Rig): void {
  const toModel = rig.root.inverse();
  const shrink = splat(1 / rig.scale);
  const matrices = rig.skeleton.shown.matrices;
  for (let i = 0; i < rig.simulated.length; i++) {
    const body = rig.simulated[i];
    if (!body.writesBone) continue;
    const bone = toModel * body.shown * body.boneInBody;
    const position = body.keepsBonePosition ? rig.skeleton.animated.matrices[body.bone].origin : bone.position * shrink;
    // A body that has left the finite numbers leaves its bone as animated.
    if (isFinitePose(bone)) matrices[body.bone].set(Mat4.compose(bone.rotation, position));
  }
}

function isFinitePose(pose: Transform): bool {
  return (pose.position.xyz().abs() + pose.rotation.abs() < splat(Infinity)).bits() == 0b1111;
}
