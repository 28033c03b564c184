// @cold-all
// The part of an anchor's motion that is the root's doing, step by step. It is the anchor's motion in the world less its
// motion in the model. Each goes through the dead zone, so what the chains are teleported through is in neither.
import { conjugate } from "../../math/quat";
import { Transform, Velocity } from "../../math/Transform";
import { Archive } from "../../protocol/Archive";
import { Teleport } from "../deadZone";
import { followPose } from "../input/teleport";
import { PoseHistory } from "../PoseHistory";
import { Anchor, RigSim } from "../RigSim";

/** Follows a history from step to step. Its owner passes the history in. */
@value
class StepTrack {
  /** The pose in the last step, and that of the last frame. */
  stepPose: Transform;
  framePose: Transform;
  /** The velocity that led to the last step's pose. */
  velocity: Velocity;
}

/** Takes a frame that has been recorded, and with it any teleport of the last one's pose. */
function followFrame(track: StepTrack, history: PoseHistory): void {
  track.stepPose = history.previous * (track.framePose.inverse() * track.stepPose);
  track.framePose = history.current;
}

function followStep(track: StepTrack, history: PoseHistory, fraction: f32, timeStep: f32): void {
  const pose = history.previous.towards(history.current, fraction);
  track.velocity = track.stepPose.velocityTo(pose, timeStep);
  track.stepPose = pose;
}

/** Its own history is the anchor's in the root's frame. */
@unmanaged
export class Carrier extends PoseHistory {
  /** As in DriveDef, for a body that feels nothing of the root. */
  carried: Velocity;
  lastCarried: Velocity;
  shortfall: Velocity;
  /** `carried` in the anchor's own axes, which a teleport leaves as they are. */
  private kept: Velocity;
  private inWorld: StepTrack;
  private inModel: StepTrack;
  private teleporting: Teleport;
  /** The tracks have yet to see a step. */
  private isNew: bool;

  /** Starts from the velocities that the anchor and the root had in the last frame. */
  start(rig: RigSim, anchor: Anchor): void {
    const root = rig.rootHistory.velocity;
    const carried = Velocity.of(root.at(anchor.current.position - rig.root.position), root.angular);
    this.restart(rig.root.inverse() * anchor.current);
    this.velocity = difference(anchor.velocity, carried).rotated(conjugate(rig.root.rotation));
    this.previous = this.expectedAfter(-rig.frame.elapsed);
    this.kept = carried.rotated(conjugate(anchor.current.rotation));
    this.inWorld.stepPose = this.inWorld.framePose = anchor.current;
    this.inModel.stepPose = this.inModel.framePose = this.current;
    this.isNew = true;
  }

  /** Call it once the anchor has this frame's pose. */
  follow(rig: RigSim, anchor: Anchor): void {
    followPose(rig, this, rig.root.inverse() * anchor.current, this.teleporting);
    followFrame(this.inWorld, anchor);
    followFrame(this.inModel, this);
  }

  /** @param hasFrameVelocity The anchor is given the velocity of its frame, and not that of its move. */
  step(rig: RigSim, anchor: Anchor, fraction: f32, hasFrameVelocity: bool): void {
    this.lastCarried = this.kept.rotated(this.inWorld.stepPose.rotation);
    followStep(this.inWorld, anchor, fraction, rig.tolerances.timeStep);
    followStep(this.inModel, this, fraction, rig.tolerances.timeStep);
    const moved = difference(this.inWorld.velocity, this.inModel.velocity.rotated(rig.root.rotation));
    this.carried = moved;
    if (hasFrameVelocity || this.isNew)
      this.carried = difference(anchor.velocity, this.velocity.rotated(rig.root.rotation));
    if (this.isNew) moved.linear = this.carried.linear;
    if (this.isNew) moved.angular = this.carried.angular;
    this.shortfall = difference(moved, this.lastCarried);
    this.kept = this.carried.rotated(conjugate(this.inWorld.stepPose.rotation));
    this.isNew = false;
  }

  serializeAll(archive: Archive): void {
    this.serialize(archive);
    archive.velocity(this.kept);
    archive.transform(this.inWorld.stepPose);
    archive.transform(this.inWorld.framePose);
    archive.transform(this.inModel.stepPose);
    archive.transform(this.inModel.framePose);
    this.isNew = archive.flag(this.isNew);
  }
}

function difference(a: Velocity, b: Velocity): Velocity {
  return Velocity.of(a.linear - b.linear, a.angular - b.angular);
}
