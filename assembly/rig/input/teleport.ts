// Teleports move chains rigidly with their anchors, so that they do not feel the motion. See ../deadZone.ts.
import { Transform } from "../../math/Transform";
import { CommandKind } from "../../protocol/commands";
import { enqueueTransform } from "../../protocol/enqueue";
import { Packet } from "../../protocol/Packet";
import { Teleport, measureTeleport } from "../deadZone";
import { PoseHistory } from "../PoseHistory";
import { NO_ANCHOR, RigSim } from "../RigSim";
import { RigInputSim } from "./RigInputSim";

/**
 * Records a pose of this frame. If it has left the dead zone, its history is teleported, as all that hangs from it
 * must then be.
 */
export function followPose(rig: RigSim, history: PoseHistory, pose: Transform, teleport: Teleport): void {
  const elapsed = rig.frame.elapsed;
  const zones = rig.frameZones;
  measureTeleport(teleport, history.expectedAfter(elapsed), pose, zones, history.straySteps, rig.tolerances);
  if (teleport.isNeeded) teleport.isNeeded = rig.corrections.teleport.permit();
  if (teleport.isNeeded) history.current = teleport.motion * history.current;
  // A stall counts as one step here too.
  if (elapsed > 0) history.straySteps = teleport.isNeeded ? history.straySteps + min(rig.frameSteps, zones) : 0;
  history.record(pose, elapsed);
}

/** Teleports all of a rig's anchors and chains by one motion. */
export function teleportRig(input: RigInputSim, queue: Packet, motion: Transform): void {
  const rig = input.rig;
  for (let i = 0; i < rig.anchors.length; i++) {
    rig.anchors[i].teleport(motion);
    input.teleports[i].motion = motion;
    input.teleports[i].isNeeded = true;
  }
  enqueueTeleports(input, queue);
}

/** Queues each of `input.teleports` that is needed, for its anchor and for the bodies that hang from that. */
export function enqueueTeleports(input: RigInputSim, queue: Packet): void {
  const rig = input.rig;
  const teleports = input.teleports;
  let isAnyNeeded = false;
  for (let i = 0; i < rig.anchors.length; i++) {
    if (!teleports[i].isNeeded) continue;
    enqueueTransform(queue, CommandKind.TeleportBody, rig.world, rig.anchors[i].body.id, teleports[i].motion);
    isAnyNeeded = true;
  }
  if (!isAnyNeeded) return;
  for (let i = 0; i < rig.simulated.length; i++) {
    const body = rig.simulated[i];
    if (body.anchor == NO_ANCHOR || !teleports[body.anchor].isNeeded) continue;
    enqueueTransform(queue, CommandKind.TeleportBody, rig.world, body.id, teleports[body.anchor].motion);
  }
}
