import { Transform, Velocity } from "../math/Transform";
import { lengthSquared } from "../math/vec3";
import { Archive } from "../protocol/Archive";
import { BodyState } from "../protocol/BodyState";
import { RigTolerances } from "./RigTolerances";

/** The poses, in the world, that an anchor or a root had in the last two frames that were submitted. */
@unmanaged
export class PoseHistory {
  previous: Transform;
  current: Transform;
  /** The velocity from `previous` to `current`. */
  velocity: Velocity;
  /** For how many steps on end the pose has left its dead zone. */
  straySteps: f32;

  /** Where the pose will be after this many seconds, if it keeps its velocity. */
  @inline expectedAfter(seconds: f32): Transform {
    return this.current.advanced(this.velocity, seconds);
  }

  isNearlyStill(tolerances: RigTolerances): bool {
    return (
      lengthSquared(this.velocity.linear) < tolerances.stillSpeed * tolerances.stillSpeed &&
      lengthSquared(this.velocity.angular) < tolerances.stillSpin * tolerances.stillSpin
    );
  }

  /** Takes the pose of a new frame. One of no length leaves the velocity as it is. */
  record(pose: Transform, elapsed: f32): void {
    if (elapsed > 0) this.velocity = this.current.velocityTo(pose, elapsed);
    this.previous = this.current;
    this.current = pose;
  }

  /** Starts afresh at a pose, at rest. */
  restart(pose: Transform): void {
    this.current = pose;
    this.previous = pose;
    this.velocity = Velocity.rest();
    this.straySteps = 0;
  }

  /** Moves the history rigidly, so that the motion will not count as velocity. */
  teleport(motion: Transform): void {
    this.current = motion * this.current;
    this.velocity = this.velocity.rotated(motion.rotation);
  }

  /** Copies the present pose and velocity, which is all that a snapshot's durable part keeps. */
  save(motion: BodyState): void {
    motion.pose = this.current;
    motion.velocity = this.velocity;
  }

  /** Goes on from what `save` gave. */
  resume(motion: BodyState): void {
    this.restart(motion.pose);
    this.velocity = motion.velocity;
  }

  serialize(archive: Archive): void {
    archive.pose(this.current);
    archive.velocity(this.velocity);
    this.straySteps = archive.duration(this.straySteps);
  }
}
