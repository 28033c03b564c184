// Edges and faces against capsules. A coarse sheet's particles may all be outside a leg while the leg goes through
// between them. So the point of an edge or a face that is nearest to the capsule is tested as a particle would be, and
// its correction is shared among the corners by its barycentric weights w:  Δxᵢ = n · depth · wᵢ / Σ wⱼ².
import { Floats, Mask, TINY, one, splat, zero } from "../../math/floats";
import { Memory } from "../../base/memory";
import { IndexQuad, Points } from "../../math/Particles";
import { TaperedCapsule } from "../../math/TaperedCapsule";
import { Vec3, dot } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";

/** The least Σ wⱼ², over the free corners. A point beside a pin would otherwise lever the far corner out of all reach. */
const MIN_WEIGHT_SUM = <f32>0.33;

/**
 * The weight of a pull towards an edge's middle, in the search for its nearest point (Tikhonov regularisation). On an
 * edge that lies along a limb, that point would otherwise leap from end to end, and the cloth would never lie still.
 */
const CENTRING = <f32>0.15;

/** What four surface contacts test against their capsule. */
export enum Feature {
  /** Edges from corner `a` to corner `b`, against the whole capsule. */
  Edge,
  /** The insides of faces, against one of the two end spheres. The capsule's side meets an edge first. */
  FaceOnA,
  FaceOnB,
}

/** Up to four edges or faces that may touch one capsule. The three lanes of a `Vec3x4` stand for the three corners. */
@unmanaged
export class SurfaceContacts {
  a: IndexQuad;
  b: IndexQuad;
  c: IndexQuad;
  /** The barycentric weights of the points that are tested. They stay from one search to the next. */
  weights: Vec3x4;
  clearances: Vec3x4;
  /** 1 at a free corner, and 0 at a pin. */
  freedom: Vec3x4;
  capsule: i32;
  feature: Feature;
  count: i32;

  @inline get usedLanes(): Mask {
    return i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(this.count));
  }

  /** The points with these barycentric weights. */
  blend(points: Points, weights: Vec3x4): Vec3x4 {
    return points.pick(this.a) * weights.x + points.pick(this.b) * weights.y + points.pick(this.c) * weights.z;
  }

  /** The barycentric weights of the points nearest to the capsule. They are negative where a face is missed. */
  nearestWeights(points: Points, capsule: TaperedCapsule): Vec3x4 {
    const weights = Memory.temporary<Vec3x4>();
    const a = points.pick(this.a);
    const ab = points.pick(this.b) - a;
    if (this.feature == Feature.Edge) {
      const share = nearestOnEdge(a, ab, capsule);
      weights.set(Vec3x4.of(one() - share, share, zero()));
    } else {
      const centre = Vec3x4.repeat(this.feature == Feature.FaceOnA ? capsule.a : capsule.b);
      weights.set(projectOnFace(centre - a, ab, points.pick(this.c) - a));
    }
    return weights;
  }

  /** Each corner's move for a unit of depth. */
  sharesOf(weights: Vec3x4): Vec3x4 {
    const free = weights.times(this.freedom);
    return free * (one() / free.lengthSquared().max(splat(MIN_WEIGHT_SUM)));
  }

  /**
   * Moves one contact's corners until its point lies on a plane, and returns how far that was. Contacts share corners,
   * so the point is found again.
   */
  @inline pushOut(lane: i32, points: Points, weights: Vec3, shares: Vec3, normal: Vec3, planeOffset: f32): f32 {
    const x = points.view;
    const point =
      x[this.a.lane(lane)] * weights.xxxx() +
      x[this.b.lane(lane)] * weights.yyyy() +
      x[this.c.lane(lane)] * weights.zzzz();
    const depth = max<f32>(0, planeOffset - dot(point, normal).x());
    this.move(lane, points, shares, normal * splat(depth));
    return depth;
  }

  @inline move(lane: i32, points: Points, shares: Vec3, move: Vec3): void {
    const x = points.view;
    const a = this.a.lane(lane);
    const b = this.b.lane(lane);
    const c = this.c.lane(lane);
    x[a] += move * shares.xxxx();
    x[b] += move * shares.yyyy();
    x[c] += move * shares.zzzz();
  }
}

/** The share of each edge at which it is nearest to the capsule's axis. */
function nearestOnEdge(start: Vec3x4, edge: Vec3x4, capsule: TaperedCapsule): Floats {
  const axis = Vec3x4.repeat(capsule.b - capsule.a);
  const offset = start - Vec3x4.repeat(capsule.a);
  const centring = edge.lengthSquared() * splat(CENTRING);
  const edgeSquared = (edge.lengthSquared() + centring).max(splat(TINY));
  const cosine = edge.dot(axis);
  const edgeOffset = edge.dot(offset) - centring * splat(0.5);
  const determinant = (edgeSquared * axis.lengthSquared() - cosine * cosine).max(splat(TINY));
  const onAxis = ((edgeSquared * axis.dot(offset) - cosine * edgeOffset) / determinant).clamp(zero(), one());
  return ((cosine * onAxis - edgeOffset) / edgeSquared).clamp(zero(), one());
}

/** The barycentric weights of points projected onto the planes of faces, all given from each face's first corner. */
function projectOnFace(point: Vec3x4, ab: Vec3x4, ac: Vec3x4): Vec3x4 {
  const normal = ab.cross(ac);
  const perArea = one() / normal.lengthSquared().max(splat(TINY));
  const onB = point.cross(ac).dot(normal) * perArea;
  const onC = ab.cross(point).dot(normal) * perArea;
  return Vec3x4.of(one() - onB - onC, onB, onC);
}
