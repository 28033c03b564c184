// From bodies to bones: places the simulated bones from the front buffer, at the time of display.
import { splat } from "../../math/floats";
import { Mat4 } from "../../math/Mat4";
import { Transform } from "../../math/Transform";
import { Packet } from "../../protocol/Packet";
import { resultState } from "../../protocol/results";
import { measureTeleport } from "../deadZone";
import { NO_ANCHOR } from "../RigSim";
import { FrameKind } from "../RigFrame";
import { filterChains, finishFilter, resetFilter } from "./jitterFilter";
import { finishProjection, needsProjection, projectJoints } from "./jointProjection";
import { predictionShareOf, shiftAnchor, shiftChains } from "./predictionCorrection";
import { RigDisplaySim } from "./RigDisplaySim";

/** Writes the simulated bones of a classified frame into the skeleton's shown layer. A frame may call it again. */
export function composeRig(display: RigDisplaySim, front: Packet): void {
  const rig = display.rig;
  // Velocities would take the bodies of late results apart, so those are drawn as they are.
  const advance = rig.frame.is(FrameKind.Late) ? <f32>0 : rig.frame.lag;
  const predictionShare = predictionShareOf(display);
  placeAnchors(display, front, advance, predictionShare);
  placeSimulatedBodies(display, front, advance);
  if (predictionShare > 0) shiftChains(display);
  if (display.isFiltering) filterChains(display);
  if (needsProjection(display) && rig.corrections.jointProjection.permit()) projectJoints(display);
  writeBones(display);
}

/** Ends a frame that has been submitted. */
export function finishRigDisplay(display: RigDisplaySim): void {
  finishFilter(display);
  finishProjection(display);
}

/** Forgets the last pictures, after a reset. */
export function resetRigDisplay(display: RigDisplaySim): void {
  resetFilter(display);
}

/** The address of a Transform that holds a body's pose on screen, in the world. */
export function shownBodyPose(display: RigDisplaySim, index: i32, isSimulated: bool): usize {
  const body = display.bodies[index];
  if (!isSimulated) body.pose = display.rig.drawnPose(display.rig.bodies[index]);
  return changetype<usize>(body.pose);
}

/**
 * Puts the anchors at their animated poses. Where that is outside the dead zone around their poses in the results,
 * their chains are re-anchored: drawn as if teleported, which the solver will hear of only when the frame is submitted.
 */
function placeAnchors(display: RigDisplaySim, front: Packet, advance: f32, predictionShare: f32): void {
  const rig = display.rig;
  const steps = rig.predictedSteps;
  // Re-anchoring in every frame would hide the joints' give, but multiplies shake.
  const zones = rig.frame.is(FrameKind.Late) ? <f32>0 : predictionShare > 0 ? steps * steps : <f32>1;
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    if (!anchor.hasChains) continue;
    const body = display.of(anchor.body);
    const reanchoring = display.anchors[i].reanchoring;
    // The results have kinematic bodies a step behind the dynamic ones.
    const state = resultState(front, rig.world, anchor.body.id);
    const predicted = state.pose.advanced(state.velocity, advance + rig.tolerances.timeStep);
    body.pose = rig.animatedPose(anchor.body);
    measureTeleport(reanchoring, predicted, body.pose, zones, 0, rig.tolerances);
    if (reanchoring.isNeeded) reanchoring.isNeeded = rig.corrections.reanchoring.permit();
    if (predictionShare == 0) continue;
    if (reanchoring.isNeeded) predicted.set(reanchoring.motion * predicted);
    shiftAnchor(body, predicted, predictionShare);
  }
}

function placeSimulatedBodies(display: RigDisplaySim, front: Packet, advance: f32): void {
  const rig = display.rig;
  for (let i = 0; i < rig.simulated.length; i++) {
    const body = rig.simulated[i];
    const state = resultState(front, rig.world, body.id);
    const pose = display.of(body).pose;
    pose.set(state.pose);
    if (advance != 0) pose.set(pose.advanced(state.velocity, advance));
    if (body.anchor == NO_ANCHOR) continue;
    const reanchoring = display.anchors[body.anchor].reanchoring;
    if (reanchoring.isNeeded) pose.set(reanchoring.motion * pose);
  }
}

function writeBones(display: RigDisplaySim): void {
  const rig = display.rig;
  const toModel = rig.root.inverse();
  const shrink = splat(1 / rig.scale);
  const matrices = rig.skeleton.shown.matrices;
  for (let i = 0; i < rig.simulated.length; i++) {
    const body = rig.simulated[i];
    if (!body.writesBone) continue;
    const bone = toModel * display.of(body).pose * body.boneInBody;
    const position = body.keepsBonePosition ? rig.skeleton.animated.matrices[body.bone].origin : bone.position * shrink;
    // A body that has left the finite numbers leaves its bone as animated.
    if (isFinitePose(bone)) matrices[body.bone].set(Mat4.compose(bone.rotation, position));
  }
}

function isFinitePose(pose: Transform): bool {
  return (pose.position.xyz().abs() + pose.rotation.abs() < splat(Infinity)).bits() == 0b1111;
}
