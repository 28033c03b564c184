import { Motion } from "../../../body/BodyDef";
import { BodySim } from "../../../body/BodySim";
import { StepSettings } from "../../../body/StepSettings";
import { splat, zero } from "../../../math/floats";
import { Transform, Velocity } from "../../../math/Transform";
import { Vec3, cross, dot } from "../../../math/vec3";

/**
 * The speed (m/s) up to which another model's body pushes cloth. Dances are not made for their neighbours, and swing arms
 * and hair right through them. Such an arm dents a skirt, and does not carry it off.
 */
const MODEL_PUSH_SPEED = <f32>1;

/**
 * A rigid body's stand-in through the substeps of a cloth. An anchor goes the way that its model has just moved it. Any
 * other body goes the way that it is about to, so that the cloth's push can act on it as a force in that same step.
 */
@unmanaged
export class BodyProxy {
  /** The mass frame at the last search for contacts, relative to the cloth's origin. */
  pose: Transform;
  /** The move since then, and the turn as a rotation vector. */
  travel: Velocity;
  velocity: Velocity;
  /** What the cloth has given the body in this step. */
  private impulse: Velocity;
  /** The same, with each part weighted by its `earliness`, which falls from 1 to −1 through the step. */
  private earlyImpulse: Velocity;
  private earliness: f32;
  private acceleration: Vec3;
  body: BodySim;
  /** Whether the cloth moves it. */
  isPushed: bool;
  /** How far (s) the proxy's time is ahead of the cloth's. */
  lead: f32;
  /** The fastest that it pushes cloth. At a greater speed it sinks in. */
  pushSpeed: f32;

  start(body: BodySim, origin: Vec3, mayBePushed: bool, settings: StepSettings): void {
    const timeStep = settings.timeStep;
    const isAnchor = body.def.isBulletBody && body.def.motion != Motion.Dynamic;
    this.body = body;
    this.isPushed = mayBePushed && body.isDynamic;
    this.pushSpeed = body.def.isBulletBody && !this.isPushed ? MODEL_PUSH_SPEED * settings.meter : Infinity;
    this.lead = isAnchor ? 0 : timeStep;
    this.velocity = body.state.velocity;
    this.pose = Transform.of(body.state.pose.position - origin, body.state.pose.rotation);
    if (isAnchor) this.pose = this.pose.advanced(this.velocity, -timeStep);
    this.travel = this.impulse = this.earlyImpulse = Velocity.rest();
    this.acceleration = this.isPushed
      ? settings.gravity * splat(body.def.gravityScale) * body.def.linearFactor
      : zero();
  }

  /** Moves through one substep, whose middle comes at this fraction of the step. */
  advance(substep: f32, fraction: f32): void {
    this.earliness = 1 - 2 * fraction;
    const h = splat(substep);
    this.velocity.linear += this.acceleration * h;
    this.travel += Velocity.of(this.velocity.linear * h, this.velocity.angular * h);
  }

  /** Brings `pose` up to date. Contacts that were found before are void. */
  settle(): void {
    this.pose = this.pose.advanced(this.travel, 1);
    this.travel = Velocity.rest();
  }

  /** The inverse mass that a push along a unit direction meets, at a lever from the centre of mass. */
  inverseMassAlong(direction: Vec3, lever: Vec3): f32 {
    if (!this.isPushed) return 0;
    return dot(this.body.responseTo(Velocity.of(direction, cross(lever, direction))).at(lever), direction).x();
  }

  /** @param push The impulse, times the length of the substep. */
  push(push: Vec3, lever: Vec3, substep: f32): void {
    const rate = splat(1 / substep);
    const turn = cross(lever, push);
    const move = this.body.responseTo(Velocity.of(push, turn));
    this.travel += move;
    this.velocity += Velocity.of(move.linear * rate, move.angular * rate);
    this.impulse += Velocity.of(push * rate, turn * rate);
    this.earlyImpulse += Velocity.of(push * rate * splat(this.earliness), turn * rate * splat(this.earliness));
  }

  /**
   * Hands the impulse to the body, and returns whether there was any. Part acts at once and the rest as a force over the
   * step, so that a free body ends with its proxy's place as well as its velocity. Its own solver has the last word.
   */
  finish(timeStep: f32): bool {
    if (!this.impulse.linear.xyz().any()) return false;
    const rate = splat(1 / timeStep);
    const early = this.earlyImpulse;
    this.body.state.velocity += this.body.responseTo(early);
    this.body.force += Velocity.of(
      (this.impulse.linear - early.linear) * rate,
      (this.impulse.angular - early.angular) * rate,
    );
    this.body.wake(0);
    return true;
  }
}
