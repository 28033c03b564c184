// Dispatches a pair of solids to its collision routine. The builder's `frameB`, `maxSeparation` and `tolerance` must be
// set.
import { splat, zero } from "../../math/floats";
import { vec3 } from "../../math/vec3";
import { outerRadius } from "../measure";
import { Polytope } from "../Polytope";
import { Shape, Solid } from "../Solid";
import { polytopeOf } from "../scratchPolytopes";
import { collideBoxSphere, collideBoxes } from "./boxes";
import { builder } from "./ManifoldBuilder";
import { collidePolytopeRound } from "./polytopeRound";
import { takeIncidentFace, collidePolytopes } from "./polytopes";
import { collideSegments } from "./segments";

/** Whether `first` may be A in a pair. A is the flatter or much larger solid, whose faces make the better reference. */
export function canBeA(first: Solid, second: Solid): bool {
  if (!first.isConvex || !second.isConvex) return second.isConvex;
  if (first.isRound || second.isRound) return second.isRound;
  return outerRadius(first) * 2 >= outerRadius(second);
}

/** Builds the manifold of A and a convex B. A must be a plane or convex, and may be round only if B is. */
export function collideConvex(a: Solid, b: Solid): void {
  builder.points.count = 0;
  if (a.shape == Shape.Plane) collidePlane(b);
  else if (a.isRound) collideRounds(a, b);
  else if (a.shape == Shape.Box && b.shape == Shape.Box) collideBoxes(a.halfExtents, b.halfExtents);
  else if (a.shape == Shape.Box && b.shape == Shape.Sphere) collideBoxSphere(a.halfExtents, b.size.w());
  else collidePolytope(polytopeOf(a), b);
}

export function collidePolytope(a: Polytope, b: Solid): void {
  builder.points.count = 0;
  if (b.isRound) collidePolytopeRound(a, b.size);
  else collidePolytopes(a, polytopeOf(b));
}

function collideRounds(a: Solid, b: Solid): void {
  const halfA = vec3(0, a.size.y(), 0);
  const halfB = builder.frameB.y * b.size.yyyy();
  collideSegments(-halfA, halfA + halfA, a.size.w(), builder.frameB.origin - halfB, halfB + halfB, b.size.w());
}

function collidePlane(b: Solid): void {
  const up = vec3(0, 1, 0);
  const frameB = builder.frameB;
  if (b.isRound) {
    const half = frameB.y * b.size.yyyy();
    const bottom = frameB.origin - up * splat(b.size.w());
    builder.setAxis(up, bottom.y() - abs(half.y()));
    builder.points.push(bottom - half);
    if (b.size.y() > 0) builder.points.push(bottom + half);
  } else {
    const polytope = polytopeOf(b);
    if (!builder.setAxis(up, frameB.origin.y() - polytope.extent(-frameB.transposedDirection(up)))) return;
    takeIncidentFace(polytope);
  }
  builder.makeFaceContacts(zero());
}
