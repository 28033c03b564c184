// Four contact points, as in Bullet's sequential impulse solver. With d the distance and h the step:
//
//   normal row     d > 0: may close by d / h.   Shallow overlap: parts by 0.2 · |d| / h.   Pushes only.
//   push row       Deep overlap parts at that rate too, but on separate velocities that last for one step, so that
//                  untangling adds no energy.
//   friction row   Along the sliding direction, within ± friction · normal impulse.
import { BodyQuad } from "../../body/BodyQuad";
import { ContactPoint } from "./collision/ContactSet";
import { EPSILON, Floats, TINY, splat, zero } from "../../math/floats";
import { dot } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { Vec4x4 } from "../../math/Vec4x4";
import { RowImpulse, LinearRow } from "./rows";

/** The share of an overlap that one step removes. */
const ERROR_REDUCTION = <f32>0.2;

/** Overlap (units) from which the push row takes over. */
const SPLIT_IMPULSE_DEPTH = <f32>0.04;

/** The share of its last impulse that a point starts with. */
const WARM_START = <f32>0.85;

/** Slower impacts (units per second) do not bounce, so that bodies come to rest. */
const RESTITUTION_THRESHOLD = <f32>0.2;

/** Four contact points that share no dynamic body. */
@value
export class ContactQuad {
  a: ContactPoint;
  b: ContactPoint;
  c: ContactPoint;
  d: ContactPoint;
}

/** How fast a point must part to bounce. It is taken from the damped velocities, before gravity adds to them. */
export function restitutionSpeedOf(point: ContactPoint): f32 {
  const relative = point.bodyB.dampedVelocityAt(point.offsetB) - point.bodyA.dampedVelocityAt(point.offsetA);
  const speed = dot(point.normal, relative).x();
  return abs(speed) < RESTITUTION_THRESHOLD ? 0 : max<f32>(0, -point.restitution * speed);
}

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

  /** Whether any of the four points needs its push row. */
  @inline get isDeep(): bool {
    return (this.splitImpulse.target > zero()).any();
  }

  prepare(points: ContactQuad, timeStep: f32): void {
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
    this.normal.prepare(n, offsetA.cross(n), offsetB.cross(n), a, b, TINY);
    this.tangent.prepare(t, offsetA.cross(t), offsetB.cross(t), a, b, TINY);

    const scalars = Vec4x4.transpose(p0.scalars, p1.scalars, p2.scalars, p3.scalars);
    const distance = scalars.x;
    const lastImpulse = scalars.y;
    const friction = scalars.z;
    const restitutionSpeed = scalars.w;
    const closingInOneStep = distance * splat(-1 / timeStep);
    const correction = (distance > zero()).choose(closingInOneStep, closingInOneStep * splat(ERROR_REDUCTION));
    const isDeep = distance <= splat(-SPLIT_IMPULSE_DEPTH);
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

  /** One pass over the push rows. Returns the change that it made to each one's speed. */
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

  /** One pass over the friction rows. As in Bullet, a point that does not press keeps the friction that it has applied. */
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
