import { Transform, Velocity } from "../math/Transform";
import { Command } from "./commands";

/** The `anchor` of a body that has none, and is held against the world. */
export const WORLD_ANCHOR = -1;

/**
 * What acts on a tuned Bullet body in one step. Its velocities are those of rigid motions, taken at the anchor's
 * centre. See solvers/bullet/Drives.ts.
 */
@value
export class DriveDef {
  /** The pose that the body is pulled to, in its anchor's frame. */
  target: Transform;
  /** The motion that carries the body without being felt, in this step and in the last. */
  carried: Velocity;
  lastCarried: Velocity;
  /** What the last step's `carried` fell short of the way that the anchor was then carried, per second. */
  shortfall: Velocity;
  /** The anchor's id, or WORLD_ANCHOR. */
  anchor: i32;
  /** The pull per unit of mass and distance (1/s²), and the damping against the anchor (1/s). */
  springRate: f32;
  dampingRate: f32;
  /** The pull adds no more than this speed in a step, so that it cannot force a body through what is in its way. */
  maxPullSpeed: f32;
  gravityScale: f32;
  windScale: f32;
  /** Whether it acts in all later steps too. No body may then be removed from the world. */
  isLasting: bool;
}

@unmanaged
export class DriveCommand extends Command {
  drive: DriveDef;
}
