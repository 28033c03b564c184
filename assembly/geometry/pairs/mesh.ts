// A mesh against a convex solid, one triangle at a time. The patches are left in the mesh's frame.
import { Records, newList } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { splat } from "../../math/floats";
import { Vec3, dot, lengthSquared } from "../../math/vec3";
import { boundsAt, centerOf } from "../measure";
import { Patch } from "../Patch";
import { Polytope } from "../Polytope";
import { Solid } from "../Solid";
import { polytopeOf } from "../standIns";
import { TriangleMesh } from "../TriangleMesh";
import { touchPolytope } from "./convex";
import { manifold } from "./Manifold";
import { clipCoreToFace } from "./polytopeRound";
import { clipToFace } from "./polytopes";

const MAX_PATCHES = 8;

/** Normals with this cosine, of 2°, share a patch. */
const AGREEING: f32 = 0.9994;

/** A normal with this cosine to its triangle's is that one. */
const SAME: f32 = 0.9999995;

/** A contact with a face is in doubt if it is this many times deeper than the way out past an edge. */
const DOUBTFUL: f32 = 3;

const doubtful = newList<i32>();

export function touchMesh(mesh: TriangleMesh, b: Solid, patches: Records<Patch>): void {
  const center = manifold.place.point(centerOf(b));
  const bounds = boundsAt(b, manifold.place).grown(splat(manifold.reach));
  const triangles = mesh.findInBox(bounds.lower, bounds.upper);
  doubtful.clear();
  let isHeld = false;
  let lastResort = -1;
  let lastResortDistance: f32 = -Infinity;
  for (let i = 0; i < triangles.length; i++) {
    const triangle = mesh.facing(triangles[i], center);
    touchPolytope(triangle, b);
    const separation = manifold.separation;
    if (!(separation <= manifold.reach)) continue;
    const isFace = dot(manifold.normal, triangle.planes[0]).x() > SAME;
    if (!isFace && !(manifold.points.count && mesh.isExposed(triangles[i], manifold.normal, center))) {
      // The surface goes on past this edge or vertex, so only the face can push.
      touchFace(triangle, b);
      const distance = manifold.nearest();
      if (distance < DOUBTFUL * min<f32>(separation, 0) - manifold.tolerance) {
        doubtful.push(triangles[i]);
        if (separation < -manifold.slack && distance > lastResortDistance) {
          lastResort = triangles[i];
          lastResortDistance = distance;
        }
        continue;
      }
    }
    isHeld = merge(patches) < 0 || isHeld;
  }
  if (!isHeld && lastResort >= 0) {
    touchFace(mesh.facing(lastResort, center), b);
    merge(patches);
  }
  // The doubt is lifted from faces that agree with one that holds the body.
  for (let i = 0; i < doubtful.length; i++) {
    const triangle = mesh.facing(doubtful[i], center);
    const index = findAgreeing(patches, triangle.planes[0]);
    if (index == patches.length || distanceOf(patches[index]) >= 0) continue;
    touchFace(triangle, b);
    merge(patches);
  }
  for (let i = patches.length - 1; i >= 0 && patches.length > 1; i--) {
    if (!isInSight(mesh, patches[i], center)) Memory.copy(patches[i], patches[--patches.length]);
  }
}

function touchFace(triangle: Polytope, b: Solid): void {
  manifold.points.count = 0;
  manifold.normal = triangle.planes[0];
  if (b.isRound) clipCoreToFace(triangle, 0, b.size);
  else clipToFace(triangle, 0, polytopeOf(b));
}

/** Adds the manifold to the patch that agrees with it, or to a new one, or in place of a farther. Returns its distance. */
function merge(patches: Records<Patch>): f32 {
  const distance = manifold.nearest();
  if (!manifold.points.count) return distance;
  let index = findAgreeing(patches, manifold.normal);
  if (index < patches.length) {
    const patch = patches[index];
    if (distanceOf(patch) < distance + manifold.slack) manifold.normal = patch.normal;
    for (let i = 0; i < patch.count; i++) manifold.points.push(patch.points.lane(i).withW(patch.distances.spread(i)));
  } else if (index < MAX_PATCHES) {
    patches.append();
  } else {
    index = 0;
    for (let i = 1; i < MAX_PATCHES; i++) if (distanceOf(patches[i]) > distanceOf(patches[index])) index = i;
    if (distanceOf(patches[index]) <= distance) return distance;
  }
  manifold.reduce();
  manifold.write(patches[index]);
  return distance;
}

/** The number of patches if none agrees. */
function findAgreeing(patches: Records<Patch>, normal: Vec3): i32 {
  let index = 0;
  while (index < patches.length && !(dot(patches[index].normal, normal).x() > AGREEING)) index++;
  return index;
}

/** That of the first point, which `reduce` makes the deepest. */
function distanceOf(patch: Patch): f32 {
  return patch.distances.x();
}

/** A body that has sunk a little into a table top also meets the inside of the table's side, which it cannot see. */
function isInSight(mesh: TriangleMesh, patch: Patch, center: Vec3): bool {
  for (let i = 0; i < patch.count; i++) {
    const onMesh = patch.points.lane(i) - patch.normal * patch.distances.spread(i) * splat(0.5);
    const path = onMesh + patch.normal * splat(manifold.tolerance) - center;
    const length = sqrt(lengthSquared(path));
    if (mesh.castRay(center, path / splat(length), length + manifold.slack).w() == Infinity) return true;
  }
  return false;
}
