// A mesh against a convex solid, one triangle at a time. The patches are left in the mesh's frame.
import { Records, newList } from "../../base/Buffer";
import { splat } from "../../math/floats";
import { Vec3, dot, lengthSquared } from "../../math/vec3";
import { boundsAt, centerOf } from "../measure";
import { Patch } from "../Patch";
import { Polytope } from "../Polytope";
import { Solid } from "../Solid";
import { polytopeOf } from "../scratchPolytopes";
import { TriangleMesh } from "../TriangleMesh";
import { collidePolytope } from "./convex";
import { builder } from "./ManifoldBuilder";
import { clipCoreToFace } from "./polytopeRound";
import { clipToFace } from "./polytopes";

/** The most patches between a mesh and one solid, which bounds the solver's work. The deepest are kept. */
const MAX_PATCHES = 8;

/** Two normals share a patch if their cosine is above this (2°). */
const SAME_PATCH_COSINE: f32 = 0.9994;

/** A normal counts as its triangle's own if their cosine is above this, which allows only for rounding. */
const FACE_COSINE: f32 = 0.9999995;

/** A face contact is deferred as doubtful if it is this many times deeper than the way out past an edge. */
const DEFERRED_DEPTH_RATIO: f32 = 3;

/** The triangles whose face contacts are doubtful, and wait for the others. */
const deferred = newList<i32>();

export function collideMesh(mesh: TriangleMesh, b: Solid, patches: Records<Patch>): void {
  const center = builder.frameB.point(centerOf(b));
  const bounds = boundsAt(b, builder.frameB).grown(splat(builder.maxSeparation));
  const triangles = mesh.findInBox(bounds.lower, bounds.upper);
  deferred.clear();
  let isPenetrating = false;
  let fallback = -1;
  let fallbackDistance: f32 = -Infinity;
  for (let i = 0; i < triangles.length; i++) {
    const triangle = mesh.facing(triangles[i], center);
    collidePolytope(triangle, b);
    const separation = builder.separation;
    if (!(separation <= builder.maxSeparation)) continue;
    const isFace = dot(builder.normal, triangle.planes[0]).x() > FACE_COSINE;
    if (!isFace && !(builder.points.count && mesh.isExposed(triangles[i], builder.normal, center))) {
      // This edge or vertex is internal to the surface, so only the face may give a contact.
      collideFace(triangle, b);
      const distance = builder.minDistance();
      if (distance < DEFERRED_DEPTH_RATIO * min<f32>(separation, 0) - builder.tolerance) {
        deferred.push(triangles[i]);
        if (separation < -builder.slop && distance > fallbackDistance) {
          fallback = triangles[i];
          fallbackDistance = distance;
        }
        continue;
      }
    }
    isPenetrating = merge(patches) < 0 || isPenetrating;
  }
  if (!isPenetrating && fallback >= 0) {
    collideFace(mesh.facing(fallback, center), b);
    merge(patches);
  }
  // A deferred face counts after all if its normal agrees with that of a patch in overlap.
  for (let i = 0; i < deferred.length; i++) {
    const triangle = mesh.facing(deferred[i], center);
    const index = findPatchWithNormal(patches, triangle.planes[0]);
    if (index == patches.length || distanceOf(patches[index]) >= 0) continue;
    collideFace(triangle, b);
    merge(patches);
  }
  for (let i = patches.length - 1; i >= 0 && patches.length > 1; i--) {
    if (!isInSight(mesh, patches[i], center)) patches.swapRemove(i);
  }
}

function collideFace(triangle: Polytope, b: Solid): void {
  builder.points.count = 0;
  builder.normal = triangle.planes[0];
  if (b.isRound) clipCoreToFace(triangle, 0, b.size);
  else clipToFace(triangle, 0, polytopeOf(b));
}

/**
 * Merges the builder's points into the patch with the same normal, or into a new one, or replaces the farthest patch.
 * Returns their least distance.
 */
function merge(patches: Records<Patch>): f32 {
  const distance = builder.minDistance();
  if (!builder.points.count) return distance;
  let index = findPatchWithNormal(patches, builder.normal);
  if (index < patches.length) {
    const patch = patches[index];
    if (distanceOf(patch) < distance + builder.slop) builder.normal = patch.normal;
    for (let i = 0; i < patch.count; i++) builder.points.push(patch.points.lane(i).withW(patch.distances.spread(i)));
  } else if (index < MAX_PATCHES) {
    patches.append();
  } else {
    index = 0;
    for (let i = 1; i < MAX_PATCHES; i++) if (distanceOf(patches[i]) > distanceOf(patches[index])) index = i;
    if (distanceOf(patches[index]) <= distance) return distance;
  }
  builder.reduce();
  builder.write(patches[index]);
  return distance;
}

/** The index of the patch that shares this normal, or the number of patches if none does. */
function findPatchWithNormal(patches: Records<Patch>, normal: Vec3): i32 {
  let index = 0;
  while (index < patches.length && !(dot(patches[index].normal, normal).x() > SAME_PATCH_COSINE)) index++;
  return index;
}

/** A patch's least distance. It is that of the first point, which `reduce` makes the deepest. */
function distanceOf(patch: Patch): f32 {
  return patch.distances.x();
}

/**
 * Whether any point of a patch can be seen from the body's centre. A body that has sunk a little into a table top also
 * meets the inside of the table's side, which it cannot see.
 */
function isInSight(mesh: TriangleMesh, patch: Patch, center: Vec3): bool {
  for (let i = 0; i < patch.count; i++) {
    const onMesh = patch.points.lane(i) - patch.normal * patch.distances.spread(i) * splat(0.5);
    const path = onMesh + patch.normal * splat(builder.tolerance) - center;
    const length = sqrt(lengthSquared(path));
    if (mesh.castRay(center, path / splat(length), length + builder.slop).w() == Infinity) return true;
  }
  return false;
}
