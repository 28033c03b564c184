import { Transform } from "../math/Transform";
import { Vec3 } from "../math/vec3";

export enum Motion {
  Static,
  /** Moved by its client. The solver only reads it. */
  Kinematic,
  Dynamic,
}

/** When a body counts as slow, and for how long it must be. */
@shared
@value
export class SleepDef {
  speed: f32;
  spin: f32;
  /** Kinetic energy per mass. If it is above zero, it is tested in place of the speeds. */
  energy: f32;
  /** The rate (1/s) at which a slow body loses speed. */
  damping: f32;
  /** Seconds. */
  delay: f32;
  /** Test a running mean of the velocity, in which jitter cancels. */
  isFiltered: bool;
}

/** Which of a body's contacts are reported. */
@shared
@value
export class ReportingDef {
  /** A contact that presses with less counts as none. */
  minForce: f32;
  begin: bool;
  stay: bool;
  end: bool;

  get asksAny(): bool {
    return this.begin || this.stay || this.end;
  }
}

/** What a body is made from. The solver knows a body by its mass frame: its centre of mass and principal axes. */
@shared
@value
export class BodyDef {
  /** The mass frame in the client's frame for the body. When it changes, the client's frame stays where it is. */
  massFrame: Transform;
  /** Principal moments. A zero moment cannot be turned about. */
  inertia: Vec3;
  /** For each world axis, 1 if the body may move along it or turn about it, and 0 if not. */
  freeMoves: Vec3;
  freeTurns: Vec3;
  sleep: SleepDef;
  reporting: ReportingDef;
  /** Without mass, a body is never dynamic. */
  mass: f32;
  /** Rates (1/s). For a tuned body, the share of its speed that it loses in a second, in [0, 1]. */
  linearDamping: f32;
  angularDamping: f32;
  gravityScale: f32;
  /** Radians per second. */
  maxSpin: f32;
  /** Above this speed its path is swept for what it would pass through. Negative: when it outruns its own size. */
  ccdThreshold: f32;
  /** The rate (1/s) at which it takes on the wind's speed. */
  windResponse: f32;
  fieldResponse: f32;
  /** Zero takes the world's. */
  iterations: i32;
  /** In a contact, the body with the higher number is not pushed. */
  dominance: i32;
  motion: Motion;
  tag: i32;
  /**
   * A body of an MMD rig, which moves by the rules of Bullet that its author tuned it for. Of the fields above it
   * heeds the mass, inertia, damping, responses and motion.
   */
  isBulletBody: bool;
}
