// Kinematic bodies that move to a target. One keeps its pose while a step is solved, and has the velocity that takes
// it to the target, so that contacts and joints feel its motion. It moves when the step ends.
import { BodySim } from "../../body/BodySim";
import { splat } from "../../math/floats";
import { lengthSquared } from "../../math/vec3";

/** The share of a number that converting a pose to the client's frame and back may change: a few float roundings. */
const ROUNDING = <f32>3e-7;

/** Gives a kinematic body the velocity that reaches its target in `stepsLeft` steps, or stops it if it has none. */
export function setKinematicVelocity(body: BodySim, stepsLeft: i32, timeStep: f32): void {
  body.wasMoving = lengthSquared(body.state.velocity.linear) + lengthSquared(body.state.velocity.angular) > 0;
  body.stop();
  body.previousPose = body.state.pose;
  if (body.hasTarget && !isAtTarget(body))
    body.setVelocityTowards(body.target, <f32>stepsToTarget(body, stepsLeft) * timeStep);
}

/** Moves a kinematic body one step nearer to its target, and drops a target that it has reached. */
export function advanceToTarget(body: BodySim, stepsLeft: i32): void {
  const steps = stepsToTarget(body, stepsLeft);
  body.hasTarget = body.isMoving && steps > 1;
  if (body.hasTarget) body.state.pose = body.state.pose.towards(body.target, 1 / <f32>steps);
  else body.state.pose = body.target;
}

function stepsToTarget(body: BodySim, stepsLeft: i32): i32 {
  return body.isTargetForOneStep ? 1 : stepsLeft;
}

/** Whether a body is at its target within rounding. A target that is set in every frame must not keep it moving. */
function isAtTarget(body: BodySim): bool {
  const pose = body.state.pose;
  const turn = (body.target.rotation - pose.rotation).abs() > splat(ROUNDING);
  const shift = (body.target.position - pose.position).abs() > pose.position.abs() * splat(ROUNDING);
  return !(turn | shift.xyz()).any();
}
