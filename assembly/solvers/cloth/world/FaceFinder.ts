import { List, newList } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { nearestOnTriangle } from "../../../geometry/particles/TrianglePoint";
import { Points } from "../../../math/Particles";
import { Vec3, dot, lengthSquared, normalize } from "../../../math/vec3";
import { WornSheet, areaOf } from "./WornSheet";

/** A point is over a face if it lies to the side by less than this share of its height. That closes the gaps over ridges. */
const MAX_SLANT = <f32>0.5;

/** Finds the face of a sheet that is nearest to a point, and holds the answer until it is asked again. */
@unmanaged
export class FaceFinder {
  weights: Vec3;
  /** The face's outward normal, and the point's height along it. */
  normal: Vec3;
  height: f32;
  face: i32;
  private found: List<i32>;

  static create(): FaceFinder {
    const finder = Memory.allocate<FaceFinder>();
    finder.found = newList<i32>();
    return finder;
  }

  release(): void {
    this.found.release();
    Memory.release(this);
  }

  /**
   * Searches the faces that the sheet's tree has in a box. Returns whether the point lies over or under the nearest,
   * and not more than `margin` beside the sheet's border.
   *
   * @param maxFaces Ends the search early.
   */
  find(sheet: WornSheet, x: Points, point: Vec3, lower: Vec3, upper: Vec3, margin: f32, maxFaces: i32): bool {
    sheet.tree.findInBox(lower, upper, this.found, maxFaces);
    let nearest = <f32>Infinity;
    let offset = point;
    for (let i = 0; i < this.found.length; i++) {
      const bounds = sheet.tree.items[this.found[i]];
      if (lengthSquared(point - point.clamp(bounds.lower, bounds.upper)) >= nearest) continue;
      const face = sheet.faces[this.found[i]];
      const weights = nearestOnTriangle(point, x[face.a], x[face.b], x[face.c]);
      const apart = point - (x[face.a] * weights.xxxx() + x[face.b] * weights.yyyy() + x[face.c] * weights.zzzz());
      if (!(lengthSquared(apart) < nearest)) continue;
      nearest = lengthSquared(apart);
      offset = apart;
      this.face = this.found[i];
      this.weights = weights;
    }
    if (nearest == Infinity) return false;
    this.normal = normalize(areaOf(sheet.faces[this.face], x)).xyz();
    this.height = dot(offset, this.normal).x();
    const aside = MAX_SLANT * abs(this.height) + margin;
    return nearest - this.height * this.height <= aside * aside;
  }
}
