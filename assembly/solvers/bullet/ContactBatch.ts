// Four contact points, as in Bullet's sequential impulse solver. With d the distance and h the step:
//
//   normal row     d > 0: may close at the profile's share of d / h.   Overlap: separates at 0.2 · |d| / h.   Never pulls.
//   split impulse  Deep overlap separates at that rate too, but on separate velocities that last for one step, so
//                  that removing it adds no energy.
//   friction row   Along the sliding direction, within ± friction · normal impulse.
import { BodySim } from "../../body/BodySim";
import { BodyQuad } from "../../body/BodyQuad";
import { StepSettings } from "../../body/StepSettings";
import { ContactPoint } from "./collision/ContactSet";
import { EPSILON, Floats, one, splat, zero } from "../../math/floats";
import { Vec3, cross, dot } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { Vec4x4 } from "../../math/Vec4x4";
import { RowImpulse, LinearRow } from "./rows";

/** Bullet's error reduction parameter for contacts: the share of an overlap that one step removes. */
const ERROR_REDUCTION = <f32>0.2;

/** Bullet's warm starting factor: the share of its last impulse that a point starts a step with. */
const WARM_START = <f32>0.85;

/** Four contact points that share no dynamic body. */
@value
export class ContactQuad {
  a: ContactPoint;
  b: ContactPoint;
  c: ContactPoint;
  d: ContactPoint;
}

/** The speed at which a point must separate to bounce. It comes from the velocities as damping leaves them. */
export function restitutionSpeedOf(point: ContactPoint, settings: StepSettings): f32 {
  const profile = settings.profile;
  if (point.age > profile.bounceSteps) return 0;
  const fall = profile.dampsForces ? settings.gravity * splat(settings.timeStep) : zero();
  const relative =
    dampedVelocityAt(point.bodyB, point.offsetB, fall) - dampedVelocityAt(point.bodyA, point.offsetA, fall);
  const speed = dot(point.normal, relative).x();
  return abs(speed) < profile.minBounceSpeed ? 0 : max<f32>(0, -point.restitution * speed);
}

/**
 * The velocity of the point at `offset` from a body's centre, after the coming step's damping.
 *
 * @param fall What gravity adds to a dynamic body's velocity before that.
 */
function dampedVelocityAt(body: BodySim, offset: Vec3, fall: Vec3): Vec3 {
  const factors = body.isDynamic ? body.dampingFactors : one();
  const velocity = body.state.velocity;
  const linear = body.isDynamic ? velocity.linear + fall : velocity.linear;
  return linear * factors.xxxx() + cross(velocity.angular, offset) * factors.yyyy();
}

/** The rows of four contact points that share no dynamic body, a point to a lane. */
@unmanaged
export class ContactBatch {
  private bodiesA: BodyQuad;
  private bodiesB: BodyQuad;
  private outputsA: BodyQuad;
  private outputsB: BodyQuad;
  private inverseMassA: Floats;
  private inverseMassB: Floats;
  private normal: LinearRow;
  private normalImpulse: RowImpulse;
  private tangent: LinearRow;
  private frictionImpulse: RowImpulse;
  private friction: Floats;
  private splitImpulse: RowImpulse;

  /** Whether any of the four points is deep enough to need the split impulse. */
  @inline get isDeep(): bool {
    return (this.splitImpulse.target > zero()).any();
  }

  prepare(points: ContactQuad, settings: StepSettings): void {
    const p0 = points.a;
    const p1 = points.b;
    const p2 = points.c;
    const p3 = points.d;
    this.bodiesA.setLanes(p0.bodyA, p1.bodyA, p2.bodyA, p3.bodyA);
    this.bodiesB.setLanes(p0.bodyB, p1.bodyB, p2.bodyB, p3.bodyB);
    this.outputsA.setOutputsOf(this.bodiesA);
    this.outputsB.setOutputsOf(this.bodiesB);
    const n = Vec3x4.gather(p0.normal, p1.normal, p2.normal, p3.normal);
    const offsetA = Vec3x4.gather(p0.offsetA, p1.offsetA, p2.offsetA, p3.offsetA);
    const offsetB = Vec3x4.gather(p0.offsetB, p1.offsetB, p2.offsetB, p3.offsetB);
    const t = slidingDirection(n, this.bodiesB.velocity.at(offsetB) - this.bodiesA.velocity.at(offsetA));

    const a = this.bodiesA.inverseMass;
    const b = this.bodiesB.inverseMass;
    this.inverseMassA = a.linear;
    this.inverseMassB = b.linear;
    this.normal.prepare(n, offsetA.cross(n), offsetB.cross(n), a, b);
    this.tangent.prepare(t, offsetA.cross(t), offsetB.cross(t), a, b);

    const scalars = Vec4x4.transpose(p0.scalars, p1.scalars, p2.scalars, p3.scalars);
    const distance = scalars.x;
    const lastImpulse = scalars.y;
    const friction = scalars.z;
    const restitutionSpeed = scalars.w;
    const closingInOneStep = distance * splat(-1 / settings.timeStep);
    const correction =
      closingInOneStep * (distance > zero()).choose(splat(settings.profile.gapErrorReduction), splat(ERROR_REDUCTION));
    const isDeep = distance <= splat(-settings.profile.splitImpulseDepth);
    this.normalImpulse.target = restitutionSpeed + correction.unless(isDeep);
    this.normalImpulse.total = lastImpulse * splat(WARM_START);
    this.splitImpulse.target = correction & isDeep;
    this.splitImpulse.total = zero();
    this.frictionImpulse.target = zero();
    this.frictionImpulse.total = zero();
    this.friction = friction;
  }

  @inline warmStart(): void {
    const a = this.bodiesA.velocity;
    const b = this.bodiesB.velocity;
    this.normal.apply(this.normalImpulse.total, a, this.inverseMassA, b, this.inverseMassB);
    this.outputsA.velocity = a;
    this.outputsB.velocity = b;
  }

  /** One pass over the split impulses. Returns the change that it made to each point's speed. */
  @inline solveSplitImpulse(): Floats {
    const a = this.bodiesA.splitVelocity;
    const b = this.bodiesB.splitVelocity;
    const maxImpulse = splat(Infinity) & (this.splitImpulse.target > zero());
    const impulse = this.splitImpulse.next(this.normal.speed(a, b), this.normal.mass, zero(), maxImpulse);
    this.normal.apply(impulse, a, this.inverseMassA, b, this.inverseMassB);
    this.outputsA.splitVelocity = a;
    this.outputsB.splitVelocity = b;
    return impulse.abs() / this.normal.mass;
  }

  /** One pass over the normal rows. */
  @inline solveNormal(): void {
    const a = this.bodiesA.velocity;
    const b = this.bodiesB.velocity;
    const impulse = this.normalImpulse.next(this.normal.speed(a, b), this.normal.mass, zero(), splat(Infinity));
    this.normal.apply(impulse, a, this.inverseMassA, b, this.inverseMassB);
    this.outputsA.velocity = a;
    this.outputsB.velocity = b;
  }

  /**
   * One pass over the friction rows. As in Bullet, a point with no normal impulse keeps the friction that it has
   * applied.
   */
  @inline solveFriction(): void {
    const maxFriction = this.friction * this.normalImpulse.total;
    const isLoaded = maxFriction > zero();
    if (!isLoaded.any()) return;
    const a = this.bodiesA.velocity;
    const b = this.bodiesB.velocity;
    const bound = isLoaded.choose(maxFriction, splat(Infinity));
    const impulse = this.frictionImpulse.next(this.tangent.speed(a, b), this.tangent.mass & isLoaded, -bound, bound);
    this.tangent.apply(impulse, a, this.inverseMassA, b, this.inverseMassB);
    this.outputsA.velocity = a;
    this.outputsB.velocity = b;
  }

  saveImpulses(points: ContactQuad): void {
    const total = this.normalImpulse.total & (this.normalImpulse.total < splat(Infinity));
    points.a.impulse = total.x();
    points.b.impulse = total.y();
    points.c.impulse = total.z();
    points.d.impulse = total.w();
  }
}

/** The direction in which surfaces slide, or a fixed tangent where they do not. */
function slidingDirection(n: Vec3x4, velocity: Vec3x4): Vec3x4 {
  const sliding = velocity - n * n.dot(velocity);
  const facesZ = n.z * n.z > splat(0.5);
  const fixed = Vec3x4.choose(facesZ, Vec3x4.of(zero(), -n.z, n.y), Vec3x4.of(-n.y, n.x, zero()));
  return Vec3x4.choose(sliding.lengthSquared() > splat(EPSILON), sliding, fixed).normalized();
}
