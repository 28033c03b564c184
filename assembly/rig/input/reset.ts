// @cold-all
// Starting a rig's bodies afresh: from the animated pose, from a pre-roll, or from the last results of a lost solver.
import { zero } from "../../math/floats";
import { CommandKind, CopyPoseCommand, VelocityCommand } from "../../protocol/commands";
import { enqueue, enqueueTransform } from "../../protocol/enqueue";
import { Packet } from "../../protocol/Packet";
import { resultState } from "../../protocol/results";
import { areApart, isDisplaced, measureTeleport } from "../deadZone";
import { RigSim } from "../RigSim";
import { RigInputSim } from "./RigInputSim";
import { wakeRig } from "./sleep";
import { enqueueTeleports } from "./teleport";
import { resetTunnelRecovery } from "./tunnelRecovery";

/**
 * Whether a leap has displaced an anchor so far that long hair would whip about if it were teleported there.
 *
 * @param elapsed The frame's simulated time (s).
 * @param countsAll Whether anchors without chains count too, such as the legs under a skirt.
 */
export function isResetWorthwhile(rig: RigSim, elapsed: f32, countsAll: bool): bool {
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    if ((countsAll || anchor.hasChains) && isDisplaced(anchor, rig.animatedPose(anchor.body), elapsed, rig.tolerances))
      return true;
  }
  return false;
}

/** Puts every body at its animated pose, at rest. */
export function resetRig(input: RigInputSim, queue: Packet): void {
  const rig = input.rig;
  rig.rootFilter.restart();
  rig.setRoot(rig.rootFilter.given);
  input.wasPredicted = false;
  for (let i = 0; i < rig.anchors.length; i++) rig.anchors[i].restart(rig.animatedPose(rig.anchors[i].body));
  for (let i = 0; i < rig.bodies.length; i++) placeRigBody(rig, queue, i);
  rig.rootHistory.restart(rig.root);
  rig.smoothedRootVelocity = rig.rootHistory.velocity;
  rig.frame.originShift = zero();
  rig.frame.isPoseReplaced = true;
  wakeRig(input);
  resetTunnelRecovery(input);
}

/** Puts one body at its animated pose, at rest. */
export function placeRigBody(rig: RigSim, queue: Packet, index: i32): void {
  placePreRollBody(rig, queue, index, rig.world, rig.bodies[index].id);
}

/**
 * Lets go of an anchor that is about to be simulated. It starts at this frame's pose, with the speed that took it there:
 * in the solver it is still at the last frame's.
 */
export function launchAnchor(rig: RigSim, queue: Packet, index: i32, elapsed: f32): void {
  const anchor = rig.anchors[index];
  const pose = rig.animatedPose(anchor.body);
  const hasJumped = areApart(anchor.expectedAfter(elapsed), pose, rig.frameZones, rig.tolerances);
  enqueueTransform(queue, CommandKind.PlaceBody, rig.world, anchor.body.id, pose);
  const command = enqueue<VelocityCommand>(queue, CommandKind.SetVelocity, rig.world, anchor.body.id);
  command.velocity = anchor.velocity;
  if (!hasJumped && elapsed > 0) command.velocity = anchor.current.velocityTo(pose, elapsed);
}

/** Puts a body's copy, which has this id in the world of a pre-roll, at the body's animated pose. */
export function placePreRollBody(rig: RigSim, queue: Packet, index: i32, world: i32, id: i32): void {
  enqueueTransform(queue, CommandKind.PlaceBody, world, id, rig.animatedPose(rig.bodies[index]));
}

/** Puts a body where the pre-roll has left its copy. */
export function adoptPreRollBody(rig: RigSim, queue: Packet, index: i32, world: i32, id: i32): void {
  const command = enqueue<CopyPoseCommand>(queue, CommandKind.CopyPose, rig.world, rig.bodies[index].id);
  command.sourceWorld = world;
  command.sourceBody = id;
}

/** Gives bodies that a new solver has made their state in the front buffer, teleported to where their anchors are now. */
export function resumeRig(input: RigInputSim, queue: Packet, front: Packet): void {
  const rig = input.rig;
  for (let i = 0; i < rig.bodies.length; i++) {
    const id = rig.bodies[i].id;
    const state = resultState(front, rig.world, id);
    enqueueTransform(queue, CommandKind.PlaceBody, rig.world, id, state.pose);
    enqueue<VelocityCommand>(queue, CommandKind.SetVelocity, rig.world, id).velocity = state.velocity;
  }
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    const solved = resultState(front, rig.world, anchor.body.id).pose;
    measureTeleport(input.teleports[i], solved, anchor.current, 0, 0, rig.tolerances);
  }
  enqueueTeleports(input, queue);
}
