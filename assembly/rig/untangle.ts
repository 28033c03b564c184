// A leg that moves fast passes through a skirt. When it comes back it pushes the skirt before it, and contacts then
// hold the skirt on the wrong side for good. A body is caught if the leg is about where the bind pose has it, and yet
// the body lies behind the leg, or is folded up above it. If that lasts, the skirt slips back through the leg.
import { CommandKind } from "../protocol/commands";
import { enqueueTransform } from "../protocol/enqueue";
import { Packet } from "../protocol/Packet";
import { dotQuat } from "../math/quat";
import { Vec3, dot, lengthSquared, normalize, vec3 } from "../math/vec3";
import { stirRig } from "./rest";
import { Anchor, Rig, Snag } from "./Rig";
import { upsetRig } from "./tie";

/** Seconds from one look to the next. */
const CHECK_INTERVAL = <f32>0.25;

/** A skirt slips once it has been caught in this many looks on end; twice as many after each slip that did not help. */
const PATIENCE = 8;
const MAX_DOUBLINGS = 8;

/** A slip has helped if the skirt is then free in this many looks on end. */
const LOOKS_TO_FORGET = 12;

/** How long a slip takes (s). */
const SLIP_TIME = <f32>0.25;

/** The cosine of the widest angle, round the leg, between a body's animated place and its place in the bind pose. */
const SAME_SIDE = <f32>0.7;

/** The cosine of half the turn, 120°, from its animated pose at which a body counts as folded up. */
const FOLDED = <f32>0.5;

/** Frees the skirts that are caught. The bodies' `shown` poses must be those of this frame. */
export function untangleRig(rig: Rig, queue: Packet, elapsed: f32): void {
  rig.sinceCheck += elapsed;
  if (rig.sinceCheck >= CHECK_INTERVAL) check(rig);
  for (let i = 0; i < rig.anchors.length; i++) if (rig.anchors[i].slipLeft > 0) slip(rig, queue, i, elapsed);
}

export function resetTangles(rig: Rig): void {
  rig.sinceCheck = 0;
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    anchor.slipLeft = 0;
    anchor.caughtLooks = anchor.freeLooks = anchor.vainSlips = 0;
  }
}

function check(rig: Rig): void {
  rig.sinceCheck = 0;
  for (let i = 0; i < rig.anchors.length; i++) rig.anchors[i].freeLooks++;
  for (let i = 0; i < rig.snags.length; i++) {
    const snag = rig.snags[i];
    if (isCaught(rig, snag)) rig.anchors[snag.body.carrier].freeLooks = 0;
  }
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    anchor.caughtLooks = anchor.freeLooks == 0 ? anchor.caughtLooks + 1 : 0;
    if (anchor.freeLooks >= LOOKS_TO_FORGET) anchor.vainSlips = 0;
    if (anchor.caughtLooks >= PATIENCE << anchor.vainSlips) startSlip(rig, anchor, i);
  }
}

function isCaught(rig: Rig, snag: Snag): bool {
  const leg = rig.anchors[snag.leg].current;
  const shown = snag.body.shown;
  const actual = leg.localPoint(shown.position);
  const isBehind =
    dot(actual, snag.side).x() < 0 &&
    abs(actual.y()) < snag.halfLength + snag.reach &&
    lengthSquared(across(actual)) < snag.reach * snag.reach;
  const animated = rig.animatedPose(snag.body);
  const isFoldedUp =
    shown.position.y() > animated.position.y() && abs(dotQuat(shown.rotation, animated.rotation).x()) < FOLDED;
  if (!isBehind && !isFoldedUp) return false;
  return dot(normalize(across(leg.localPoint(animated.position))), snag.side).x() > SAME_SIDE;
}

/** The part of a point that lies across a capsule's axis. */
function across(point: Vec3): Vec3 {
  return point * vec3(1, 0, 1);
}

function startSlip(rig: Rig, anchor: Anchor, carrier: i32): void {
  stirRig(rig);
  upsetRig(rig);
  anchor.slipLeft = 1;
  anchor.caughtLooks = 0;
  anchor.vainSlips = min(anchor.vainSlips + 1, MAX_DOUBLINGS);
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    if (body.carrier == carrier) body.slipStart = rig.animatedPose(body).inverse() * body.shown;
  }
}

/** Leads all that hangs from an anchor towards its animated pose. Less than all would be pulled back by the rest. */
function slip(rig: Rig, queue: Packet, carrier: i32, elapsed: f32): void {
  const anchor = rig.anchors[carrier];
  anchor.slipLeft = max<f32>(0, anchor.slipLeft - elapsed / SLIP_TIME);
  for (let i = 0; i < rig.links.length; i++) {
    const body = rig.links[i].body;
    if (body.carrier != carrier) continue;
    const animated = rig.animatedPose(body);
    const pose = animated.towards(animated * body.slipStart, anchor.slipLeft);
    enqueueTransform(queue, CommandKind.PlaceBody, rig.world, body.id, pose);
  }
}
