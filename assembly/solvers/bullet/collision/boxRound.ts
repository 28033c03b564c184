// Boxes against capsules and spheres, in the box's frame: the closest points of the core box and the core segment,
// or their least penetration if they cross.
import { Memory } from "../../../base/memory";
import { Floats, TINY, one, splat, zero } from "../../../math/floats";
import { Vec3x4 } from "../../../math/Vec3x4";
import { CROSSED_DISTANCE, ColliderQuad } from "./ColliderQuad";
import { ContactSet } from "./ContactSet";
import { PairList } from "./PairList";

/** How far (units) crossed cores are moved clear of each other to find their closest points. */
const CLEARANCE = <f32>0.01;

/** The core of a capsule or a sphere: the points center + t · axis with |t| ≤ half. */
@value
class CoreSegment {
  center: Vec3x4;
  axis: Vec3x4;
  half: Floats;

  at(t: Floats): Vec3x4 {
    return this.center + this.axis * t;
  }

  /** Half the rate at which the squared distance from the box grows with t. */
  slope(t: Floats, box: Vec3x4): Floats {
    const point = this.at(t);
    return this.axis.dot(point - point.clampedTo(box));
  }

  /**
   * The segment's point that is closest to a box. The slope never falls, and is linear between the places where the
   * segment passes the plane of a face, so its zero lies between two such places and is found exactly.
   */
  closestTo(box: Vec3x4): Vec3x4 {
    const bracket = Memory.temporary<Bracket>();
    bracket.from = -this.half;
    bracket.to = this.half;
    this.narrow(bracket, box, this.center.x, this.axis.x, box.x);
    this.narrow(bracket, box, this.center.y, this.axis.y, box.y);
    this.narrow(bracket, box, this.center.z, this.axis.z, box.z);
    const start = this.slope(bracket.from, box);
    const fraction = (-start / (this.slope(bracket.to, box) - start).max(splat(TINY))).clamp(zero(), one());
    return this.at(bracket.from + (bracket.to - bracket.from) * fraction);
  }

  /** Narrows the bracket by the two faces across one axis. */
  private narrow(bracket: Bracket, box: Vec3x4, center: Floats, direction: Floats, extent: Floats): void {
    const inverse = one() / direction;
    this.split(bracket, box, (extent - center) * inverse);
    this.split(bracket, box, (-extent - center) * inverse);
  }

  private split(bracket: Bracket, box: Vec3x4, crossing: Floats): void {
    const t = crossing.clamp(-this.half, this.half);
    const rising = this.slope(t, box) > zero();
    bracket.from = rising.choose(bracket.from, bracket.from.max(t));
    bracket.to = rising.choose(bracket.to.min(t), bracket.to);
  }
}

/** An interval of a segment's parameter t that holds the closest point. */
@value
class Bracket {
  from: Floats;
  to: Floats;
}

/** The minimum translation found so far that takes a segment out of a box. */
@value
class Penetration {
  direction: Vec3x4;
  depth: Floats;

  consider(axis: Vec3x4, segment: CoreSegment, box: Vec3x4): void {
    const squared = axis.lengthSquared();
    const unit = axis * (one() / squared.sqrt());
    const offset = unit.dot(segment.center);
    const depth = unit.abs().dot(box) + unit.dot(segment.axis).abs() * segment.half - offset.abs();
    const better = (squared > splat(1e-6)) & (depth < this.depth);
    this.direction = Vec3x4.choose(better, unit * one().timesSign(offset), this.direction);
    this.depth = better.choose(depth, this.depth);
  }
}

/** Tests the six axes that can separate a segment from a box. */
function minimumPenetration(segment: CoreSegment, box: Vec3x4): Penetration {
  const penetration = Memory.temporary<Penetration>();
  penetration.direction = Vec3x4.zero();
  penetration.depth = splat(Infinity);
  const edge = Vec3x4.of(one(), zero(), zero());
  for (let i = 0; i < 3; i++) {
    penetration.consider(edge, segment, box);
    penetration.consider(edge.cross(segment.axis), segment, box);
    edge.set(Vec3x4.of(edge.z, edge.x, edge.y));
  }
  return penetration;
}

export function collideBoxRoundPairs(pairs: PairList, contacts: ContactSet): void {
  for (let i = 0; i < pairs.count; i += 4) {
    const boxes = pairs.first.quad<ColliderQuad>(i);
    const rounds = pairs.second.quad<ColliderQuad>(i);
    const boxSize = boxes.size;
    const roundSize = rounds.size;
    const box = boxSize.xyz();
    const axes = boxes.axes;
    const center = boxes.center;
    const segment = Memory.temporary<CoreSegment>();
    segment.center = axes.transposedTimes(rounds.center - center);
    segment.axis = axes.transposedTimes(rounds.axis(1));
    segment.half = roundSize.y;

    const radii = boxSize.w + roundSize.w;
    const range = radii + boxes.breakingThreshold.min(rounds.breakingThreshold);
    const beyondFaces = (segment.center.abs() - segment.axis.abs() * segment.half - box).largest();
    if (!(beyondFaces < range).any()) continue;

    const closest = segment.closestTo(box);
    const onBox = closest.clampedTo(box);
    let separation = (closest - onBox).lengthSquared().sqrt();
    let lanes = (separation < range).bits() & pairs.realLanes(i);
    if (!lanes) continue;
    const normal = (closest - onBox) * (one() / separation);

    const crossed = separation < splat(CROSSED_DISTANCE);
    if (crossed.any()) {
      const penetration = minimumPenetration(segment, box);
      segment.center += penetration.direction * (penetration.depth + splat(CLEARANCE));
      onBox.set(Vec3x4.choose(crossed, segment.closestTo(box).clampedTo(box), onBox));
      normal.set(Vec3x4.choose(crossed, penetration.direction, normal));
      separation = crossed.choose(-penetration.depth, separation);
    }

    const surface = center + axes * (onBox + normal * boxSize.w);
    const worldNormal = axes * normal;
    for (; lanes; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      contacts.open(pairs.first[i + lane], pairs.second[i + lane]);
      contacts.add(surface.lane(lane), worldNormal.lane(lane), (separation - radii).lane(lane));
      contacts.close();
    }
  }
}
