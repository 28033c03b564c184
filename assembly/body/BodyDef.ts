import { Transform } from "../math/Transform";
import { Vec3 } from "../math/vec3";

export enum Motion {
  Static,
  /** The client moves the body. It moves dynamic bodies, and nothing moves it. */
  Kinematic,
  Dynamic,
}

/** When a body counts as slow, and for how long it must be slow before it may sleep. */
@shared
@value
export class SleepDef {
  /** The speeds (units/s and rad/s) below which the body is slow. */
  linearSpeed: f32;
  angularSpeed: f32;
  /**
   * The kinetic energy per unit of mass below which the body is slow. If it is above zero, it replaces the two speeds.
   */
  energy: f32;
  /** The rate (1/s) at which a slow body loses speed. */
  damping: f32;
  /** The time (s) for which the body must be slow. Infinity keeps it awake. */
  delay: f32;
  /** Whether the test reads a running mean of the velocity, in which jitter cancels. */
  isFiltered: bool;
}

/** Which of a body's contacts are reported. */
@shared
@value
export class ReportingDef {
  /** A contact with a smaller normal force than this is not reported. */
  minForce: f32;
  begin: bool;
  stay: bool;
  end: bool;

  get asksAny(): bool {
    return this.begin || this.stay || this.end;
  }
}

/** The definition of a rigid body. The solvers know a body by its mass frame: its centre of mass and principal axes. */
@shared
@value
export class BodyDef {
  /** The mass frame in the client's frame for the body. When it changes, the client's frame stays where it is. */
  massFrame: Transform;
  /** The principal moments of inertia. The body cannot be turned about an axis whose moment is zero. */
  inertia: Vec3;
  /** For each world axis, 1 if the body may move along it, and 0 if that is frozen. */
  linearFactor: Vec3;
  /** For each world axis, 1 if the body may turn about it, and 0 if that is frozen. */
  angularFactor: Vec3;
  sleep: SleepDef;
  reporting: ReportingDef;
  /** The mass. A body whose mass is zero is never dynamic. */
  mass: f32;
  /** The soft-step solver's damping rates (1/s): a substep of length h divides a velocity by 1 + rate · h. */
  linearDamping: f32;
  angularDamping: f32;
  /** The Bullet solver's damping: the share of each speed that the body loses in a second, from 0 to 1. */
  linearSpeedLoss: f32;
  angularSpeedLoss: f32;
  gravityScale: f32;
  /** The limit on the angular speed (rad/s). */
  maxAngularSpeed: f32;
  /**
   * The speed (units/s) above which the body gets continuous collision detection. If it is negative, a collider gets
   * that when a step moves it farther than its inner radius.
   */
  ccdThreshold: f32;
  /** The rate (1/s) at which the body takes on the wind's speed. */
  windResponse: f32;
  /** The factor on the strength of every force field. */
  fieldResponse: f32;
  /** The fewest substeps that the body's island takes in a step. Zero means `StepSettings.substeps`. */
  substeps: i32;
  /** In a contact between two dynamic bodies, the one with the higher dominance acts as if its mass were infinite. */
  dominance: i32;
  motion: Motion;
  /** The number by which reports name the body. */
  tag: i32;
  /**
   * Whether the Bullet solver moves the body, as it does those of an MMD rig. That solver reads only the mass, the
   * inertia, the speed losses, the two responses and `motion`. It must not change once the body exists.
   */
  isBulletBody: bool;
  /** Whether the body is the floor of a model's world. Garments ignore it, since each has a floor in its settings. */
  isFloor: bool;
}
