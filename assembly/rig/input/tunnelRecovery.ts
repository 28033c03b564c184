// @cold-all
// A leg that moves fast tunnels through a skirt. When it comes back it drives the skirt before it, and contacts then
// hold the skirt on the wrong side for good. A body is caught if the leg is about where the bind pose has it, and yet
// the body lies behind the leg, or is folded up above it. If that lasts, the skirt is led back through the leg.
//
// Wind, a fall or a hand can put a skirt in the same places. So a leg is blamed only while the load on the body, as felt
// from its anchor, would take it home: down, or across to its own side of the leg.
import { splat, zero } from "../../math/floats";
import { dotQuat, rotate, unrotate } from "../../math/quat";
import { Transform } from "../../math/Transform";
import { Vec3, dot, lengthSquared, normalize, vec3 } from "../../math/vec3";
import { CommandKind } from "../../protocol/commands";
import { enqueueTransform } from "../../protocol/enqueue";
import { Packet } from "../../protocol/Packet";
import { BodyResult, resultAddress, resultLoad, resultState, worldResult } from "../../protocol/results";
import { RigSim, RigBodySim } from "../RigSim";
import { Hold, RigInputSim, TunnelPair, TunnelState } from "./RigInputSim";
import { wakeRig } from "./sleep";

/** Call it once the anchors have this frame's poses. The front buffer must have the rig. */
export function recoverFromTunnelling(input: RigInputSim, queue: Packet, front: Packet): void {
  input.sinceTunnelCheck += input.rig.frame.elapsed;
  if (input.sinceTunnelCheck >= input.rig.tolerances.tunnelCheckInterval) check(input, front);
  for (let i = 0; i < input.tunnels.length; i++) if (input.tunnels[i].recoveryLeft > 0) recover(input, queue, i);
}

export function resetTunnelRecovery(input: RigInputSim): void {
  input.sinceTunnelCheck = 0;
  for (let i = 0; i < input.tunnels.length; i++) {
    const tunnel = input.tunnels[i];
    tunnel.position = input.rig.anchors[i].current.position;
    tunnel.velocity = zero();
    tunnel.recoveryLeft = 0;
    tunnel.caughtChecks = tunnel.freeChecks = tunnel.failures = 0;
  }
}

function check(input: RigInputSim, front: Packet): void {
  const rig = input.rig;
  const tolerances = rig.tolerances;
  const tunnels = input.tunnels;
  const rate = splat(1 / input.sinceTunnelCheck);
  input.sinceTunnelCheck = 0;
  for (let i = 0; i < tunnels.length; i++) {
    const tunnel = tunnels[i];
    const velocity = (rig.anchors[i].current.position - tunnel.position) * rate;
    tunnel.acceleration = (velocity - tunnel.velocity) * rate;
    tunnel.velocity = velocity;
    tunnel.position = rig.anchors[i].current.position;
    tunnel.load = zero();
    tunnel.isJoined = false;
    tunnel.hold = Hold.Nothing;
  }
  // One body that is blown or held up lifts its neighbours too.
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    const tunnel = tunnels[body.anchor];
    const load = resultLoad(front, rig.world, body.id);
    if (lengthSquared(load) > lengthSquared(tunnel.load)) tunnel.load = load;
    if (changetype<BodyResult>(resultAddress(front, rig.world, body.id)).isJoined) tunnel.isJoined = true;
  }
  for (let i = 0; i < input.tunnelPairs.length; i++) {
    const pair = input.tunnelPairs[i];
    const tunnel = tunnels[rig.bodies[pair.body].anchor];
    tunnel.hold = max(tunnel.hold, findHold(rig, front, pair, tunnel));
  }
  for (let i = 0; i < tunnels.length; i++) {
    const tunnel = tunnels[i];
    const isFree = tunnel.hold == Hold.Nothing;
    tunnel.freeChecks = isFree ? tunnel.freeChecks + 1 : 0;
    tunnel.caughtChecks = isFree ? 0 : tunnel.caughtChecks + i32(tunnel.hold == Hold.Leg);
    if (tunnel.freeChecks >= tolerances.tunnelForgetChecks) tunnel.failures = 0;
    const isDue = tunnel.caughtChecks >= tolerances.tunnelChecks << tunnel.failures;
    if (isDue && rig.corrections.tunnelRecovery.permit()) startRecovery(input, front, i);
  }
}

function findHold(rig: RigSim, front: Packet, pair: TunnelPair, tunnel: TunnelState): Hold {
  const body = rig.bodies[pair.body];
  const leg = rig.anchors[pair.leg].current;
  const solved = solvedPose(rig, front, body);
  const inLeg = leg.localPoint(solved.position);
  const isBehind =
    dot(inLeg, pair.side).x() < 0 &&
    abs(inLeg.y()) < pair.halfLength + pair.reach &&
    lengthSquared(across(inLeg)) < pair.reach * pair.reach;
  const animated = rig.animatedPose(body);
  const isFoldedUp =
    solved.position.y() > animated.position.y() &&
    abs(dotQuat(solved.rotation, animated.rotation).x()) < rig.tolerances.tunnelFoldCosine;
  if (!isBehind && !isFoldedUp) return Hold.Nothing;
  const side = normalize(across(leg.localPoint(animated.position)));
  if (!(dot(side, pair.side).x() > rig.tolerances.tunnelSideCosine)) return Hold.Nothing;

  if (tunnel.isJoined) return Hold.Load;
  const load =
    worldResult(front, rig.world).gravity + tunnel.load - tunnel.velocity * splat(pair.drag) - tunnel.acceleration;
  const way = normalize(load);
  const hips = rig.bonePose(rig.anchors[body.anchor].body.bone, rig.skeleton.animated);
  const downwards = dot(way, rotate(hips.rotation, vec3(0, -1, 0))).x();
  const homewards = dot(normalize(across(unrotate(leg.rotation, load))), pair.side).x();
  const cosine = rig.tolerances.tunnelLoadCosine;
  return downwards > cosine || (isBehind && downwards > 0 && homewards > cosine) ? Hold.Leg : Hold.Load;
}

/** A body's pose in the results, however old they are, moved with its anchor to where that is now. */
function solvedPose(rig: RigSim, front: Packet, body: RigBodySim): Transform {
  const anchor = rig.anchors[body.anchor];
  // The results have kinematic bodies a step behind the dynamic ones.
  const state = resultState(front, rig.world, anchor.body.id);
  const solvedAnchor = state.pose.advanced(state.velocity, rig.tolerances.timeStep);
  return anchor.current * (solvedAnchor.inverse() * resultState(front, rig.world, body.id).pose);
}

/** The part of a point that lies across a capsule's axis. */
function across(point: Vec3): Vec3 {
  return point * vec3(1, 0, 1);
}

function startRecovery(input: RigInputSim, front: Packet, anchor: i32): void {
  const rig = input.rig;
  const tunnel = input.tunnels[anchor];
  wakeRig(input);
  rig.frame.isPoseReplaced = true;
  tunnel.recoveryLeft = 1;
  tunnel.caughtChecks = 0;
  tunnel.failures = min(tunnel.failures + 1, rig.tolerances.tunnelMaxDoublings);
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    if (body.anchor != anchor) continue;
    input.bodies[body.index].recoveryStart = rig.animatedPose(body).inverse() * solvedPose(rig, front, body);
  }
}

/** Leads all that hangs from an anchor towards its animated pose. Less than all would be pulled back by the rest. */
function recover(input: RigInputSim, queue: Packet, anchor: i32): void {
  const rig = input.rig;
  const tunnel = input.tunnels[anchor];
  tunnel.recoveryLeft = max<f32>(0, tunnel.recoveryLeft - rig.frame.elapsed / rig.tolerances.tunnelRecoveryTime);
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    if (body.anchor != anchor) continue;
    const animated = rig.animatedPose(body);
    const pose = animated.towards(animated * input.bodies[body.index].recoveryStart, tunnel.recoveryLeft);
    enqueueTransform(queue, CommandKind.PlaceBody, rig.world, body.id, pose);
  }
}
