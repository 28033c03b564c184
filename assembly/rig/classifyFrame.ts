// The one place that decides whether a frame is ordinary. Scripts only report what has happened, and corrections only
// read the verdict. A dance is ordinary, and so are a root that walks about and a steady wind.
import { splat } from "../math/floats";
import { Transform } from "../math/Transform";
import { cross, lengthSquared } from "../math/vec3";
import { Packet } from "../protocol/Packet";
import { resultState, resultTime } from "../protocol/results";
import { exceedsZones } from "./deadZone";
import { PoseHistory } from "./PoseHistory";
import { RigSim } from "./RigSim";
import { FrameKind } from "./RigFrame";

/**
 * Classifies the frame by the pose that the skeleton has now. A frame may call it again after a hook has changed that.
 *
 * @param hasResults The front buffer has the rig as it has been since its last reset.
 * @param now The time of display, on the clock of the world's steps (s).
 * @param elapsed The frame's simulated time (s).
 * @param floorHeight In the world, or −∞.
 * @param windSpeed In world units per second, at the height of a gust.
 */
export function classifyFrame(
  rig: RigSim,
  front: Packet,
  hasResults: bool,
  now: f64,
  elapsed: f32,
  floorHeight: f32,
  windSpeed: f32,
): void {
  const frame = rig.frame;
  const tolerances = rig.tolerances;
  frame.elapsed = elapsed;
  frame.lag = hasResults ? <f32>(now - resultTime(front, rig.world)) : 0;
  frame.kind = isStall(rig, elapsed, frame.lastElapsed) ? FrameKind.Stalled : FrameKind.Ordinary;

  const isOffTime = frame.lag > tolerances.maxLag || -frame.lag > tolerances.maxLead;
  // A stall's results tell nothing of how the anchors move after it.
  const followsStall = isStall(rig, frame.lastElapsed, elapsed);
  const lacksTeleport = rig.isSpinLimited || frame.originShift.any();
  if (isOffTime || followsStall || lacksTeleport) frame.kind |= FrameKind.Late;

  const hasTimelineJumped = frame.playbackSpeedChange > tolerances.maxPlaybackSpeedChange;
  if (frame.isPoseReplaced || hasTimelineJumped || hasAnchorJumped(rig)) frame.kind |= FrameKind.Jumped;

  const isLoaded = windSpeed > tolerances.galeSpeed || (hasResults && isFlungByRoot(rig, front));
  if (frame.isPushed || isLoaded || hangsBelow(rig, floorHeight)) frame.kind |= FrameKind.Pushed;
}

/** Reports that the animation's speed has changed by this share. More than 1 counts as 1. */
export function reportPlaybackSpeedChange(rig: RigSim, share: f32): void {
  rig.frame.playbackSpeedChange = max(rig.frame.playbackSpeedChange, min<f32>(share, 1));
}

/** Reports that the next pose has another source than the last, such as a new motion. */
export function reportPoseReplaced(rig: RigSim): void {
  rig.frame.isPoseReplaced = true;
}

/** Reports a force or an impulse on a body of the world, or a floor that has moved. */
export function reportPush(rig: RigSim): void {
  rig.frame.isPushed = true;
}

function isStall(rig: RigSim, seconds: f32, neighbour: f32): bool {
  return seconds > rig.tolerances.stallRatio * max(neighbour, rig.tolerances.timeStep);
}

/**
 * The root jerks by what it adds to an anchor's path, which for a turn grows with the anchor's distance from the axis.
 * A dance jerks its anchors all the time, so one that was moving has jumped only at a cut. But in a frame longer than a
 * step the solver has run ahead on the anchor's predicted path, and there it jumps by the error of that prediction.
 */
function hasAnchorJumped(rig: RigSim): bool {
  const tolerances = rig.tolerances;
  const jerkZones = zonesInFrame(rig, tolerances.jerkZones);
  const cutZones = zonesInFrame(rig, tolerances.cutZones);
  const maxZones = rig.frameSteps > tolerances.predictionSteps ? tolerances.maxPredictionZones : <f32>Infinity;
  const toExpectedRoot = expectedPose(rig, rig.rootHistory) * rig.root.inverse();
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    if (!anchor.hasChains) continue;
    const pose = rig.animatedPose(anchor.body);
    if (exceedsZones(toExpectedRoot * pose, pose, jerkZones, tolerances)) return true;
    const zones = anchor.isNearlyStill(tolerances) ? jerkZones : cutZones;
    if (exceedsZones(expectedPose(rig, anchor), pose, min(zones, maxZones), tolerances)) return true;
  }
  return false;
}

/** Where a history leads in this frame. */
function expectedPose(rig: RigSim, history: PoseHistory): Transform {
  const expected = history.expectedAfter(rig.frame.elapsed);
  expected.position += rig.frame.originShift;
  return expected;
}

/**
 * Whether the root's motion loads a chain as a gale would, as a fast spin or a tight bend does without any jerk. A point
 * that moves with the root, at r from it, is accelerated by a + α × r + ω × (ω × r).
 *
 * @cold
 */
function isFlungByRoot(rig: RigSim, front: Packet): bool {
  const elapsed = rig.frame.elapsed;
  const last = rig.rootHistory.current;
  if (elapsed == 0 || rig.root.isSame(last)) return false;
  const velocity = last.velocityTo(Transform.of(rig.root.position - rig.frame.originShift, rig.root.rotation), elapsed);
  // Under a steady acceleration, the smoothed velocity is the one of this long ago.
  const rate = splat(1 / (rig.tolerances.rootSmoothingTime + elapsed));
  const linear = (velocity.linear - rig.smoothedRootVelocity.linear) * rate;
  const angular = (velocity.angular - rig.smoothedRootVelocity.angular) * rate;
  const limit = rig.tolerances.maxRootAcceleration;
  for (let i = 0; i < rig.links.length; i++) {
    const arm = resultState(front, rig.world, rig.links[i].body.id).pose.position - last.position;
    const acceleration = linear + cross(angular, arm) + cross(velocity.angular, cross(velocity.angular, arm));
    if (lengthSquared(acceleration) > limit * limit) return true;
  }
  return false;
}

/** Scales a number of dead zones from one step to this frame. */
function zonesInFrame(rig: RigSim, zones: f32): f32 {
  return zones * max(rig.frameZones, rig.tolerances.minFrameZones);
}

/** Whether a chain hangs from a joint below this height. A floor there prises the joint open. */
function hangsBelow(rig: RigSim, height: f32): bool {
  if (height == -Infinity) return false;
  for (let i = 0; i < rig.links.length; i++) {
    const link = rig.links[i];
    const anchor = rig.anchors[link.body.anchor];
    if (link.parent == anchor.body && anchor.current.point(link.jointInParent).y() < height) return true;
  }
  return false;
}
