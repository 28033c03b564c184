import { List, newList } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Bounds } from "../math/Bounds";
import { highest, highestLane, splat, zero } from "../math/floats";
import { Vec3, Vec4, cross, dot, lengthSquared, normalize } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { Polytope } from "./Polytope";
import { triangleFacing } from "./scratchPolytopes";
import { Tree } from "./Tree";

/** A line counts as level if the square of its slope is below this, which allows for rounding in a flat mesh. */
const LEVEL_SLOPE_SQUARED: f32 = 1e-6;
const NO_CORNER = -1;

/** The triangles that the latest search of any mesh has found. */
const found = newList<i32>();

/** A mesh of two-sided triangles, with a tree of their bounds. A corner is numbered 3 · triangle + 0, 1 or 2. */
@unmanaged
export class TriangleMesh {
  private vertices: List<Vec3>;
  private vertexOfCorner: List<i32>;
  /** The corners at each vertex, as linked lists. */
  private firstCorner: List<i32>;
  private nextCorner: List<i32>;
  private tree: Tree;

  /** Creates a mesh from copies of the vertices and indices at these addresses. */
  static create(vertices: usize, vertexCount: i32, indices: usize, indexCount: i32): TriangleMesh {
    const mesh = Memory.allocate<TriangleMesh>();
    mesh.vertices = newList<Vec3>();
    mesh.vertexOfCorner = newList<i32>();
    mesh.firstCorner = newList<i32>();
    mesh.nextCorner = newList<i32>();
    mesh.tree = Tree.create();
    mesh.vertices.resize(vertexCount);
    memory.copy(mesh.vertices.data, vertices, <usize>vertexCount * sizeof<Vec3>());
    mesh.vertexOfCorner.resize(indexCount);
    memory.copy(mesh.vertexOfCorner.data, indices, <usize>indexCount * sizeof<i32>());

    mesh.firstCorner.resize(vertexCount);
    for (let vertex = 0; vertex < vertexCount; vertex++) mesh.firstCorner[vertex] = NO_CORNER;
    mesh.nextCorner.resize(indexCount);
    for (let corner = 0; corner < indexCount; corner++) {
      mesh.nextCorner[corner] = mesh.firstCorner[mesh.vertexOfCorner[corner]];
      mesh.firstCorner[mesh.vertexOfCorner[corner]] = corner;
    }
    for (let corner = 0; corner < indexCount; corner += 3) {
      const a = mesh.at(corner);
      const b = mesh.at(corner + 1);
      const c = mesh.at(corner + 2);
      mesh.tree.items.append().set(Bounds.of(a.min(b).min(c), a.max(b).max(c)));
    }
    mesh.tree.build();
    return mesh;
  }

  release(): void {
    this.vertices.release();
    this.vertexOfCorner.release();
    this.firstCorner.release();
    this.nextCorner.release();
    this.tree.release();
    Memory.release(this);
  }

  /** The triangles whose bounds overlap a box. The list is valid until the next search of any mesh. */
  findInBox(lower: Vec3, upper: Vec3): List<i32> {
    this.tree.findInBox(lower, upper, found);
    return found;
  }

  /** The triangles whose bounds a moving box meets. The list is valid until the next search of any mesh. */
  findOnPath(origin: Vec3, move: Vec3, half: Vec3): List<i32> {
    this.tree.findOnPath(origin, move, half, found);
    return found;
  }

  /** A triangle as a polytope whose face looks at `viewer`. It is valid until the next triangle is asked for. */
  facing(triangle: i32, viewer: Vec3): Polytope {
    return triangleFacing(this.at(3 * triangle), this.at(3 * triangle + 1), this.at(3 * triangle + 2), viewer);
  }

  /**
   * The test against internal edges: whether `direction` is a true contact normal at the edge or vertex of a triangle
   * that lies farthest that way. It is not if a neighbour rises above that feature, or if the body's `center` lies
   * behind it.
   */
  isExposed(triangle: i32, direction: Vec3, center: Vec3): bool {
    const first = 3 * triangle;
    const a = this.at(first);
    const b = this.at(first + 1) - a;
    const c = this.at(first + 2) - a;
    const top = first + highestLane(Vec3x4.gather(zero(), b, c, c).dot(Vec3x4.repeat(direction)));
    const peak = this.at(top);
    if (dot(center - peak, direction).x() < 0) return false;

    // The feature is an edge if a second vertex is level with the first.
    let partner = -1;
    let edge = zero();
    for (let corner = first; corner < first + 3; corner++) {
      const side = this.at(corner) - peak;
      const rise = dot(side, direction).x();
      if (corner == top || rise * rise > LEVEL_SLOPE_SQUARED * lengthSquared(side)) continue;
      partner = this.vertexOfCorner[corner];
      edge = normalize(side);
    }

    for (let corner = this.firstCorner[this.vertexOfCorner[top]]; corner >= 0; corner = this.nextCorner[corner]) {
      const start = corner - (corner % 3);
      if (partner >= 0 && !this.hasVertex(start, partner)) continue;
      for (let other = start; other < start + 3; other++) {
        if (this.vertexOfCorner[other] == partner) continue;
        const spoke = this.at(other) - peak;
        const across = spoke - edge * dot(spoke, edge);
        const rise = dot(across, direction).x();
        if (rise > 0 && rise * rise > LEVEL_SLOPE_SQUARED * lengthSquared(across)) return false;
      }
    }
    return true;
  }

  /**
   * Casts a ray of finite length in the mesh's frame. Returns the normal with the distance in the fourth lane, which is
   * Infinity for a miss. It overwrites the list of the last search.
   */
  castRay(origin: Vec3, direction: Vec3, maxDistance: f32): Vec4 {
    const move = direction * splat(maxDistance);
    const rounding = highest((origin.abs() + move.abs()).xyz()) * splat(1e-6);
    const triangles = this.findOnPath(origin, move, rounding);
    let hit = zero().withW(splat(Infinity));
    for (let i = 0; i < triangles.length; i++) {
      const first = 3 * triangles[i];
      const a = this.at(first);
      const b = this.at(first + 1);
      const c = this.at(first + 2);
      // The triangle is projected along the ray. Two triangles get opposite signs for a shared edge, so no ray slips
      // between.
      const along = Vec3x4.repeat(direction);
      const offsets = Vec3x4.gather(a, b, c, a) - Vec3x4.repeat(origin);
      const seen = offsets - along * offsets.dot(along);
      const turns = seen.cross(Vec3x4.of(seen.x.yzx(), seen.y.yzx(), seen.z.yzx())).dot(along);
      if ((turns > zero()).any() == (turns < zero()).any()) continue;
      const area = cross(b - a, c - a);
      const slope = dot(area, direction);
      const distance = dot(area, a - origin) / slope;
      if (!(distance.x() >= 0 && distance.x() <= maxDistance && distance.x() < hit.w())) continue;
      hit = normalize(area).timesSign(-slope).withW(distance);
    }
    return hit;
  }

  @inline private at(corner: i32): Vec3 {
    return this.vertices[this.vertexOfCorner[corner]];
  }

  @inline private hasVertex(first: i32, vertex: i32): bool {
    const vertices = this.vertexOfCorner;
    return vertices[first] == vertex || vertices[first + 1] == vertex || vertices[first + 2] == vertex;
  }
}
