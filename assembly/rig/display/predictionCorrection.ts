// In frames longer than a step, the solver has run on a prediction of where the anchors would be. This passes the
// prediction's error down each chain, as a sudden pull would travel: every joint stays closed, and every body lags
// behind its own.
//
// A body's shift is a small rigid motion, which moves the point p by u + ω × p. If its joint is moved by d, a
// body with its centre at c from the joint, and a radius of gyration k, turns by ω = d × c / (|c|² + k²).
import { rotate } from "../../math/quat";
import { Transform, Velocity } from "../../math/Transform";
import { cross } from "../../math/vec3";
import { FrameKind } from "../RigFrame";
import { DisplayBody, RigDisplaySim } from "./RigDisplaySim";

/** The share of the prediction's error that this frame corrects. It grows with the frame, up to one of two steps. */
export function predictionShareOf(display: RigDisplaySim): f32 {
  const rig = display.rig;
  const excessSteps = rig.predictedSteps - rig.tolerances.predictionSteps;
  const isWanted = excessSteps > 0 && !rig.frame.is(FrameKind.Late);
  return isWanted && rig.corrections.predictionCorrection.permit() ? rig.tolerances.predictionShare * excessSteps : 0;
}

/** Gives an anchor the shift that leads this share of the way from its predicted pose to the one that is drawn. */
export function shiftAnchor(anchor: DisplayBody, predicted: Transform, share: f32): void {
  const error = predicted.velocityTo(anchor.pose, 1 / share);
  anchor.shift = Velocity.of(error.linear - cross(error.angular, predicted.position), error.angular);
}

/** Passes the anchors' shifts down their chains. */
export function shiftChains(display: RigDisplaySim): void {
  const links = display.rig.links;
  for (let i = 0; i < links.length; i++) {
    const link = links[i];
    const body = display.of(link.body);
    const joint = body.pose.point(link.joint);
    const pull = display.of(link.parent).shift.at(joint);
    const turn = cross(pull, rotate(body.pose.rotation, link.lever));
    body.shift = Velocity.of(pull - cross(turn, joint), turn);
    body.pose = body.pose.advanced(Velocity.of(body.shift.at(body.pose.position), turn), 1);
  }
}
