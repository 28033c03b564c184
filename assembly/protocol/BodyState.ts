import { Transform, Velocity } from "../math/Transform";

/** Where a body's mass frame is, and how it moves. */
@shared
@value
export class BodyState {
  pose: Transform;
  velocity: Velocity;

  set(other: BodyState): void {
    this.pose = other.pose;
    this.velocity = other.velocity;
  }
}
