// Short rays from a garment's points, to find the skinned surfaces under and over it.
import { Records } from "../../base/Buffer";
import { scratch } from "../../base/scratch";
import { Bounds } from "../../math/Bounds";
import { splat } from "../../math/floats";
import { Mat4 } from "../../math/Mat4";
import { Vec3d } from "../../math/Vec3d";
import { PointTree } from "../../mesh/PointTree";
import { Positions } from "../../mesh/Positions";
import { SkinnedPoint } from "../skinning";
import { Triangles } from "./SkinnedMesh";

/** A surface nearer than this (model units) is one that the ray starts on. */
const MIN_DISTANCE: f64 = 1e-3;

@shared
@unmanaged
export class SurfaceHit {
  /** The skin of a corner of the triangle that was hit. */
  skin: SkinnedPoint;
  /** It is infinite if nothing was. */
  distance: f32;
}

/** Fills `hits` with two for each point: the first triangle within reach against its normal, and the first along it. */
export function castNormals(
  points: Records<SkinnedPoint>,
  surface: Records<Triangles>,
  reach: f32,
  boneCount: i32,
  hits: Records<SurfaceHit>,
): void {
  const origins = scratch<Positions>();
  for (let i = 0; i < points.length; i++) origins.add(points[i].position);
  for (let i = 0; i < 2 * points.length; i++) hits.appendZeroed().distance = Infinity;
  const tree = PointTree.create(origins);
  for (let part = 0; part < surface.length; part++) {
    const mesh = surface[part].mesh;
    const corners = surface[part].corners;
    for (let first = 0; first < corners.length; first += 3) {
      const a = corners[first];
      const b = corners[first + 1];
      const c = corners[first + 2];
      if (!mesh.hasAll(a, b, c)) continue;
      const bounds = Bounds.empty();
      for (let i = first; i < first + 3; i++) bounds.include(mesh.positions.at(corners[i]));
      const around = bounds.grown(splat(reach));
      tree.search(Mat4.identity(), around.lower, around.upper);
      for (let i = 0; i < tree.found.length; i++) {
        const along = intersect(points[tree.found[i]], mesh.positions, a, b, c);
        const hit = hits[2 * tree.found[i] + i32(along > 0)];
        if (!(abs(along) > MIN_DISTANCE && <f32>abs(along) < min(hit.distance, reach))) continue;
        hit.distance = <f32>abs(along);
        mesh.readSkin(a, boneCount, hit.skin);
      }
    }
  }
}

/** How far along a point's normal a triangle is, by Cramer's rule. It is NaN if the normal's line misses it. */
function intersect(point: SkinnedPoint, positions: Positions, a: i32, b: i32, c: i32): f64 {
  const normal = Vec3d.from(point.normal);
  const ab = positions.between(a, b);
  const ac = positions.between(a, c);
  const offset = Vec3d.from(point.position) - positions.precise(a);
  const p = normal.cross(ac);
  const q = offset.cross(ab);
  const determinant = ab.dot(p);
  const u = offset.dot(p) / determinant;
  const v = normal.dot(q) / determinant;
  return u >= 0 && v >= 0 && u + v <= 1 ? (ac.dot(q) / determinant) * normal.length() : NaN;
}
