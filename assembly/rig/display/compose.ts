// From bodies to bones: places the simulated bones from the front buffer, at the time of display.
import { Packet } from "../../protocol/Packet";
import { resultState } from "../../protocol/results";
import { measureTeleport } from "../deadZone";
import { NO_ANCHOR } from "../RigSim";
import { FrameKind } from "../RigFrame";
import { filterChains, finishFilter, resetFilter } from "./jitterFilter";
import { finishProjection, needsProjection, projectJoints } from "./jointProjection";
import { predictionShareOf, shiftAnchor, shiftChains } from "./predictionCorrection";
import { Picture, RigDisplaySim } from "./RigDisplaySim";
import { writeBone } from "./writeBone";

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
  display.root = rig.root;
  display.picture = Picture.Current;
  const toModel = rig.root.inverse();
  for (let i = 0; i < rig.simulated.length; i++)
    writeBone(rig, rig.simulated[i], toModel * display.of(rig.simulated[i]).pose);
}

/** Ends a frame that has been submitted. */
export function finishRigDisplay(display: RigDisplaySim): void {
  finishFilter(display);
  finishProjection(display);
}

/** Starts the filter afresh, after a reset. */
export function resetRigDisplay(display: RigDisplaySim): void {
  resetFilter(display);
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
