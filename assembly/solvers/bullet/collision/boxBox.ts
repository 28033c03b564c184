// Boxes against boxes by the separating axis test (Gottschalk, Lin and Manocha 1996), four pairs at a time and in
// the first box's frame. The axis of least depth then says which features touch.
import { Memory } from "../../../base/memory";
import { EPSILON, Floats, splat, zero } from "../../../math/floats";
import { Mat3x4 } from "../../../math/Mat3x4";
import { Vec3x4 } from "../../../math/Vec3x4";
import { addEdgeContact, addFaceContacts } from "./boxFeatures";
import { ColliderQuad } from "./ColliderQuad";
import { ContactSet } from "./ContactSet";
import { PairList } from "./PairList";

/** The separating axes are numbered: A's three faces, B's three faces, and then 3 · (B's edge) + (A's edge). */
const FIRST_FACE_OF_B = 3;
const FIRST_EDGE_PAIR = 6;

/** An edge pair wins only if a face is deeper by this factor, since a face gives a steadier contact. */
const EDGE_BIAS = <f32>1.05;

/** The axis that separates best so far. */
@value
class BestAxis {
  /** The separation along the axis. It is negative in overlap. */
  separation: Floats;
  index: Floats;

  /** Considers three axes, which are numbered from `first`. */
  consider(first: i32, separations: Vec3x4, bias: f32): void {
    this.considerOne(first, separations.x, bias);
    this.considerOne(first + 1, separations.y, bias);
    this.considerOne(first + 2, separations.z, bias);
  }

  private considerOne(index: i32, separation: Floats, bias: f32): void {
    const better = separation * splat(bias) > this.separation;
    this.separation = better.choose(separation, this.separation);
    this.index = better.choose(splat(<f32>index), this.index);
  }
}

/**
 * Separations along the cross products of A's three axes with one edge of B.
 *
 * @param widthB B's half widths along those axes, before they are normalised.
 */
function edgeSeparations(edge: Vec3x4, between: Vec3x4, halfA: Vec3x4, widthB: Vec3x4): Vec3x4 {
  const e = edge.abs();
  const widthA = Vec3x4.of(halfA.y * e.z + halfA.z * e.y, halfA.z * e.x + halfA.x * e.z, halfA.x * e.y + halfA.y * e.x);
  const gaps = edge.cross(between).abs() - widthA - widthB;
  const squares = e.times(e);
  return Vec3x4.of(
    perUnit(gaps.x, squares.y + squares.z),
    perUnit(gaps.y, squares.z + squares.x),
    perUnit(gaps.z, squares.x + squares.y),
  );
}

/** Divides a gap by the length of its axis. Parallel edges give no axis, so their result is −∞. */
function perUnit(gap: Floats, lengthSquared: Floats): Floats {
  return (lengthSquared > splat(100 * EPSILON)).choose(gap / lengthSquared.sqrt(), splat(-Infinity));
}

export function collideBoxPairs(pairs: PairList, contacts: ContactSet): void {
  for (let i = 0; i < pairs.count; i += 4) {
    const a = pairs.first.quad<ColliderQuad>(i);
    const b = pairs.second.quad<ColliderQuad>(i);
    const axesA = a.axes;
    const axesB = Mat3x4.of(
      axesA.transposedTimes(b.axis(0)),
      axesA.transposedTimes(b.axis(1)),
      axesA.transposedTimes(b.axis(2)),
    );
    const between = axesA.transposedTimes(b.center - a.center);
    const halfA = a.halfExtents;
    const halfB = b.halfExtents;
    const spans = axesB.abs();
    const breakingThreshold = a.breakingThreshold.min(b.breakingThreshold);

    const facesOfA = between.abs() - halfA - spans * halfB;
    const facesOfB = axesB.transposedTimes(between).abs() - halfB - spans.transposedTimes(halfA);
    if (!(facesOfA.largest().max(facesOfB.largest()) < breakingThreshold).any()) continue;

    const best = Memory.temporary<BestAxis>();
    best.separation = splat(-Infinity);
    best.index = zero();
    best.consider(0, facesOfA, 1);
    best.consider(FIRST_FACE_OF_B, facesOfB, 1);
    best.consider(
      FIRST_EDGE_PAIR,
      edgeSeparations(axesB.x, between, halfA, spans.y * halfB.z + spans.z * halfB.y),
      EDGE_BIAS,
    );
    best.consider(
      FIRST_EDGE_PAIR + 3,
      edgeSeparations(axesB.y, between, halfA, spans.z * halfB.x + spans.x * halfB.z),
      EDGE_BIAS,
    );
    best.consider(
      FIRST_EDGE_PAIR + 6,
      edgeSeparations(axesB.z, between, halfA, spans.x * halfB.y + spans.y * halfB.x),
      EDGE_BIAS,
    );

    for (let lanes = (best.separation < breakingThreshold).bits() & pairs.realLanes(i); lanes; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      const first = pairs.first[i + lane];
      const second = pairs.second[i + lane];
      const separation = best.separation.lane(lane);
      const axis = <i32>best.index.lane(lane);
      // Boxes gain points only in overlap, but keep those they have while within the breaking threshold.
      contacts.open(first, second);
      if (separation <= 0) {
        const edges = axis - FIRST_EDGE_PAIR;
        if (edges >= 0) addEdgeContact(contacts, first, edges % 3, second, edges / 3, separation);
        else if (axis >= FIRST_FACE_OF_B) addFaceContacts(contacts, second, axis - FIRST_FACE_OF_B, first, false);
        else addFaceContacts(contacts, first, axis, second, true);
      }
      contacts.close();
    }
  }
}
