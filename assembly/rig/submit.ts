// From bones to bodies: the commands that make a world follow the final pose of a frame.
import { CommandKind, VelocityCommand } from "../protocol/commands";
import { enqueue, enqueueTransform } from "../protocol/enqueue";
import { Packet } from "../protocol/Packet";
import { resultState } from "../protocol/results";
import { zero } from "../math/floats";
import { Transform, Velocity } from "../math/Transform";
import { resetCalm, updateCalm } from "./calm";
import { followAnchor, hasMoved, isStall, measureCarry } from "./carry";
import { takeDrift } from "./drift";
import { stirRig, updateRest } from "./rest";
import { NO_CARRIER, Rig } from "./Rig";
import { isUpsetting, upsetRig } from "./tie";
import { resetTangles } from "./untangle";
import { measureWhirl } from "./whirl";

/** A steered body aims to reach its animated pose in this time (s): babylon-mmd's gain of 30 per second. */
const STEERING_TIME = <f32>(1.0 / 30);

/** A pose is a distant one if it moves an anchor by this many dead zones. */
const DISTANT_ZONES = <f32>0.5;

/** Whether this frame's pose is far from the last one that was sampled. */
export function isPoseDistant(rig: Rig): bool {
  for (let i = 0; i < rig.anchors.length; i++) if (hasMoved(rig, rig.anchors[i], DISTANT_ZONES)) return true;
  return false;
}

/** Puts every body at its animated pose, at rest. */
export function resetRig(rig: Rig, queue: Packet): void {
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    anchor.current = rig.animatedPose(anchor.body);
    anchor.previous = anchor.current;
    anchor.velocity = Velocity.rest();
  }
  for (let i = 0; i < rig.bodies.length; i++) placeRigBody(rig, queue, i);
  rig.drift = zero();
  stirRig(rig);
  upsetRig(rig);
  resetCalm(rig);
  resetTangles(rig);
}

export function placeRigBody(rig: Rig, queue: Packet, index: i32): void {
  const body = rig.bodies[index];
  enqueueTransform(queue, CommandKind.PlaceBody, rig.world, body.id, rig.animatedPose(body));
}

/**
 * Reads the anchors' poses in this frame, and carries the chains of those that jumped.
 *
 * @param elapsed Seconds since the last frame.
 */
export function sampleAnchors(rig: Rig, queue: Packet, elapsed: f32, timeStep: f32): void {
  // A stall may hide any amount of motion in its few steps, so it gets the dead zone of a single one.
  const zoneTime = isStall(elapsed, rig.lastElapsed, timeStep) ? elapsed : timeStep;
  if (takeDrift(rig)) carryChains(rig, queue);
  rig.tiedTime = max<f32>(0, rig.tiedTime - elapsed);
  if (isUpsetting(rig, elapsed, timeStep)) upsetRig(rig);
  if (elapsed > 0) {
    rig.lastElapsed = elapsed;
    if (measureWhirl(rig, elapsed)) carryChains(rig, queue);
    rig.lastRoot = rig.root;
  }
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    if (followAnchor(anchor, rig.animatedPose(anchor.body), elapsed, zoneTime) && anchor.carriesBodies) upsetRig(rig);
  }
  updateRest(rig, elapsed);
  updateCalm(rig, elapsed);
  carryChains(rig, queue);
}

/** Gives bodies that have been made anew their state in the front buffer, carried to where their anchors are by now. */
export function resumeRig(rig: Rig, queue: Packet, front: Packet): void {
  for (let i = 0; i < rig.bodies.length; i++) {
    const id = rig.bodies[i].id;
    const state = resultState(front, rig.world, id);
    enqueueTransform(queue, CommandKind.PlaceBody, rig.world, id, state.pose);
    enqueue<VelocityCommand>(queue, CommandKind.SetVelocity, rig.world, id).velocity = state.velocity;
  }
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    measureCarry(anchor, resultState(front, rig.world, anchor.body.id).pose, anchor.current, 0, 0);
  }
  carryChains(rig, queue);
}

function carryChains(rig: Rig, queue: Packet): void {
  let needsCarry = false;
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    if (!anchor.needsCarry) continue;
    enqueueTransform(queue, CommandKind.TeleportBody, rig.world, anchor.body.id, anchor.carry);
    needsCarry = true;
  }
  if (!needsCarry) return;
  for (let i = 0; i < rig.simulated.length; i++) {
    const body = rig.simulated[i];
    if (body.carrier == NO_CARRIER || !rig.anchors[body.carrier].needsCarry) continue;
    enqueueTransform(queue, CommandKind.TeleportBody, rig.world, body.id, rig.anchors[body.carrier].carry);
  }
}

/** Within a step, moves the anchors to where they were this far between the last frame and this one, or will be. */
export function moveAnchors(rig: Rig, queue: Packet, fraction: f32): void {
  // The leap that mends a wrong guess is no real speed, and would shake the chains if they were given it.
  const isGuessing = fraction > 1 || rig.hasGuessed;
  rig.hasGuessed = fraction > 1;
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    const target = Transform.of(anchor.current.position, anchor.current.rotation);
    if (fraction != 1) target.set(anchor.previous.towards(target, fraction));
    enqueueTransform(queue, CommandKind.MoveBody, rig.world, anchor.body.id, target);
    if (isGuessing)
      enqueue<VelocityCommand>(queue, CommandKind.SetVelocity, rig.world, anchor.body.id).velocity = anchor.velocity;
  }
}

/** Gives the steered bodies the velocity that leads from their place in the front buffer to their animated pose. */
export function steerBodies(rig: Rig, queue: Packet, front: Packet): void {
  for (let i = 0; i < rig.simulated.length; i++) {
    const body = rig.simulated[i];
    if (!body.isSteered) continue;
    const velocity = resultState(front, rig.world, body.id).pose.velocityTo(rig.animatedPose(body), STEERING_TIME);
    enqueue<VelocityCommand>(queue, CommandKind.SetVelocity, rig.world, body.id).velocity = velocity;
  }
}
