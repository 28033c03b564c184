// From bones to bodies: the commands that make a world follow the final pose of a frame.
import { Transform } from "../../math/Transform";
import { CommandKind, VelocityCommand } from "../../protocol/commands";
import { enqueue, enqueueTransform } from "../../protocol/enqueue";
import { Packet } from "../../protocol/Packet";
import { resultState } from "../../protocol/results";
import { RigSim } from "../RigSim";
import { applyOriginShift } from "./originShift";
import { RigInputSim } from "./RigInputSim";
import { updateSleep } from "./sleep";
import { limitSpin } from "./spinLimit";
import { enqueueTeleports, followPose } from "./teleport";
import { recoverFromTunnelling } from "./tunnelRecovery";

/** A steered body aims to reach its animated pose in this time (s): babylon-mmd's gain of 30 per second. */
const STEERING_TIME = <f32>(1.0 / 30);

/**
 * Records the final pose of a classified frame, and queues all that must come before its steps.
 *
 * @param hasResults The front buffer has the rig as it has been since its last reset.
 */
export function submitRig(input: RigInputSim, queue: Packet, front: Packet, hasResults: bool): void {
  const rig = input.rig;
  applyOriginShift(input, queue);
  if (rig.frame.elapsed > 0) {
    limitSpin(input, queue);
    rig.recordRoot();
  }
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    followPose(rig, anchor, rig.animatedPose(anchor.body), input.teleports[i]);
  }
  enqueueTeleports(input, queue);
  // What is reported from here on belongs to the next frame.
  rig.frame.finish();
  if (!hasResults) return;
  updateSleep(input, front);
  recoverFromTunnelling(input, queue, front);
}

/**
 * Within a step, moves the anchors to where they are at its start.
 *
 * @param fraction How far between the last frame and this one that is. Above 1 their poses are predicted.
 */
export function moveAnchors(input: RigInputSim, queue: Packet, fraction: f32): void {
  const rig = input.rig;
  // The leap that mends a wrong prediction is no real speed, and would shake the chains if they were given it.
  const setsVelocity = fraction > 1 || input.wasPredicted;
  input.wasPredicted = fraction > 1;
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    const target = Transform.of(anchor.current.position, anchor.current.rotation);
    if (fraction != 1) target.set(anchor.previous.towards(target, fraction));
    enqueueTransform(queue, CommandKind.MoveBody, rig.world, anchor.body.id, target);
    if (setsVelocity)
      enqueue<VelocityCommand>(queue, CommandKind.SetVelocity, rig.world, anchor.body.id).velocity = anchor.velocity;
  }
}

/** Gives the steered bodies the velocity that leads from their place in the front buffer to their animated pose. */
export function steerBodies(rig: RigSim, queue: Packet, front: Packet): void {
  for (let i = 0; i < rig.simulated.length; i++) {
    const body = rig.simulated[i];
    if (!body.isSteered) continue;
    const velocity = resultState(front, rig.world, body.id).pose.velocityTo(rig.animatedPose(body), STEERING_TIME);
    enqueue<VelocityCommand>(queue, CommandKind.SetVelocity, rig.world, body.id).velocity = velocity;
  }
}
