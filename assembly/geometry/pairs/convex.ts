// Chooses the routine for a pair, once the manifold has B's place, the reach and the tolerance.
import { splat, zero } from "../../math/floats";
import { vec3 } from "../../math/vec3";
import { outerRadius } from "../measure";
import { Polytope } from "../Polytope";
import { Shape, Solid } from "../Solid";
import { polytopeOf } from "../standIns";
import { touchBoxSphere, touchBoxes } from "./boxes";
import { manifold } from "./Manifold";
import { touchPolytopeRound } from "./polytopeRound";
import { takeOpposedFace, touchPolytopes } from "./polytopes";
import { touchSegments } from "./segments";

/** Whether `first` can be A. A flatter or a much larger solid is, since its faces make the better reference. */
export function leads(first: Solid, second: Solid): bool {
  if (!first.isConvex || !second.isConvex) return second.isConvex;
  if (first.isRound || second.isRound) return second.isRound;
  return outerRadius(first) * 2 >= outerRadius(second);
}

/** A is a plane or convex, and is round only if B is. */
export function touch(a: Solid, b: Solid): void {
  manifold.points.count = 0;
  if (a.shape == Shape.Plane) touchPlane(b);
  else if (a.isRound) touchRounds(a, b);
  else if (a.shape == Shape.Box && b.shape == Shape.Box) touchBoxes(a.halfExtents, b.halfExtents);
  else if (a.shape == Shape.Box && b.shape == Shape.Sphere) touchBoxSphere(a.halfExtents, b.size.w());
  else touchPolytope(polytopeOf(a), b);
}

export function touchPolytope(a: Polytope, b: Solid): void {
  manifold.points.count = 0;
  if (b.isRound) touchPolytopeRound(a, b.size);
  else touchPolytopes(a, polytopeOf(b));
}

function touchRounds(a: Solid, b: Solid): void {
  const halfA = vec3(0, a.size.y(), 0);
  const halfB = manifold.place.y * b.size.yyyy();
  touchSegments(-halfA, halfA + halfA, a.size.w(), manifold.place.origin - halfB, halfB + halfB, b.size.w());
}

function touchPlane(b: Solid): void {
  const up = vec3(0, 1, 0);
  const place = manifold.place;
  if (b.isRound) {
    const half = place.y * b.size.yyyy();
    const bottom = place.origin - up * splat(b.size.w());
    manifold.separate(up, bottom.y() - abs(half.y()));
    manifold.points.push(bottom - half);
    if (b.size.y() > 0) manifold.points.push(bottom + half);
  } else {
    const polytope = polytopeOf(b);
    if (!manifold.separate(up, place.origin.y() - polytope.extent(-place.transposedDirection(up)))) return;
    takeOpposedFace(polytope);
  }
  manifold.settleOn(zero());
}
