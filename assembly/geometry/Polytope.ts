// A convex polyhedron, laid out so that its vertices, planes and edges are each searched four at a time. The last quad
// of each kind is padded with copies.
import { List, Records, newList, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Floats, highest, highestLane, splat, zero } from "../math/floats";
import { Vec3, Vec4, cross, dot, lengthSquared, normalize } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";

/**
 * The most vertices that a hull may have, which sizes the buffers for clipping. The scripts that build hulls keep to
 * it.
 */
export const MAX_HULL_VERTICES = 256;

/** A vertex lies on a face if it is within this share of the outer radius, since merged faces are not quite flat. */
const FLATNESS: f32 = 1e-4;

/** Four planes, each the points whose dot product with `normal` is `offset`. */
@unmanaged
export class PlaneQuad {
  normal: Vec3x4;
  offset: Floats;

  heights(point: Vec3x4): Floats {
    return this.normal.dot(point) - this.offset;
  }
}

/** Four edges of a polytope. */
@unmanaged
export class EdgeQuad {
  tail: Vec3x4;
  /** The vector from each edge's tail to its head. */
  span: Vec3x4;
  /** The normals of the two faces at each edge. The corners of the left face run from the tail to the head. */
  left: Vec3x4;
  right: Vec3x4;
}

/** A search for the highest of many values, four at a time. Each lane keeps its highest, and the quad that held it. */
@value
export class ArgMax {
  values: Floats;
  groups: v128;

  static start(): ArgMax {
    const argMax = Memory.temporary<ArgMax>();
    argMax.values = splat(-Infinity);
    argMax.groups = zero();
    return argMax;
  }

  consider(group: i32, values: Floats): void {
    this.groups = (values > this.values).choose(i32x4.splat(group), this.groups);
    this.values = values.max(this.values);
  }

  value(): f32 {
    return highest(this.values).x();
  }

  index(): i32 {
    const lane = highestLane(this.values);
    return 4 * i32x4.extract_lane(this.groups.spread(lane), 0) + lane;
  }
}

/** A convex polyhedron: a hull, a box, or one triangle of a mesh. */
@unmanaged
export class Polytope {
  /** The centroid of the volume. */
  center: Vec3;
  /** The radius of the largest ball about `center` that fits inside. */
  innerRadius: f32;
  /** The radius of a ball about the origin that holds every vertex. */
  outerRadius: f32;
  vertices: List<Vec3>;
  vertexQuads: Records<Vec3x4>;
  /** Each face's outward normal, with the plane's offset along it in the fourth lane. */
  planes: List<Vec4>;
  planeQuads: Records<PlaneQuad>;
  edgeQuads: Records<EdgeQuad>;
  /** For each face, its number of corners and then their vertex indices, in the order that turns about its normal. */
  private loops: List<i32>;
  /** For each face, where its entry starts in `loops`. */
  private loopOfFace: List<i32>;

  /** Creates a polytope from copies of the vertices and the face `loops` at these addresses. */
  static create(vertices: usize, vertexCount: i32, loops: usize, loopsLength: i32): Polytope {
    const polytope = Memory.allocate<Polytope>();
    polytope.vertices = newList<Vec3>();
    polytope.vertexQuads = newRecords<Vec3x4>();
    polytope.planes = newList<Vec4>();
    polytope.planeQuads = newRecords<PlaneQuad>();
    polytope.edgeQuads = newRecords<EdgeQuad>();
    polytope.loops = newList<i32>();
    polytope.loopOfFace = newList<i32>();
    polytope.vertices.resize(vertexCount);
    memory.copy(polytope.vertices.data, vertices, <usize>vertexCount * sizeof<Vec3>());
    polytope.loops.resize(loopsLength);
    memory.copy(polytope.loops.data, loops, <usize>loopsLength * sizeof<i32>());
    polytope.groupVertices();
    polytope.findPlanes();
    polytope.findEdges();
    return polytope;
  }

  release(): void {
    this.vertices.release();
    this.vertexQuads.release();
    this.planes.release();
    this.planeQuads.release();
    this.edgeQuads.release();
    this.loops.release();
    this.loopOfFace.release();
    Memory.release(this);
  }

  /** Whether the polytope is a triangle, which has one face and no inside. */
  @inline get isFlat(): bool {
    return this.planes.length == 1;
  }

  @inline cornerCount(face: i32): i32 {
    return this.loops[this.loopOfFace[face]];
  }

  @inline corner(face: i32, index: i32): Vec3 {
    return this.vertices[this.loops[this.loopOfFace[face] + 1 + index]];
  }

  /** The support point: the vertex that lies farthest in a direction. */
  support(direction: Vec3): Vec3 {
    const along = Vec3x4.repeat(direction);
    const quads = this.vertexQuads;
    const argMax = ArgMax.start();
    for (let i = 0; i < quads.length; i++) argMax.consider(i, quads[i].dot(along));
    return this.vertices[argMax.index()];
  }

  /** The support function: the dot product of a direction with its support point. */
  extent(direction: Vec3): f32 {
    const along = Vec3x4.repeat(direction);
    const quads = this.vertexQuads;
    let extents = splat(-Infinity);
    for (let i = 0; i < quads.length; i++) extents = extents.max(quads[i].dot(along));
    return highest(extents).x();
  }

  /** The face whose plane a point lies highest above. */
  faceBelow(point: Vec3): i32 {
    const points = Vec3x4.repeat(point);
    const quads = this.planeQuads;
    const argMax = ArgMax.start();
    for (let i = 0; i < quads.length; i++) argMax.consider(i, quads[i].heights(points));
    return argMax.index();
  }

  @inline heightAbove(face: i32, point: Vec3): Floats {
    const plane = this.planes[face];
    return dot(plane, point) - plane.wwww();
  }

  /** The face, among those that meet at a point of the surface, whose normal is closest to a direction. */
  faceAt(point: Vec3, direction: Vec3): i32 {
    const points = Vec3x4.repeat(point);
    const along = Vec3x4.repeat(direction);
    const lowest = splat(-FLATNESS * this.outerRadius);
    const quads = this.planeQuads;
    const argMax = ArgMax.start();
    for (let i = 0; i < quads.length; i++) {
      argMax.consider(i, (quads[i].heights(points) >= lowest).choose(quads[i].normal.dot(along), splat(-Infinity)));
    }
    return argMax.index();
  }

  private groupVertices(): void {
    const count = this.vertices.length;
    this.vertexQuads.resize((count + 3) >> 2);
    for (let i = 0; i < 4 * this.vertexQuads.length; i++) {
      const vertex = this.vertices[min(i, count - 1)];
      this.vertexQuads[i >> 2].setLane(i & 3, vertex);
      this.outerRadius = max(this.outerRadius, sqrt(lengthSquared(vertex)));
    }
  }

  /**
   * Computes the planes, the centroid and the inner radius. Each face is fanned into triangles, which give its normal
   * and, with a common apex, the tetrahedra of the volume.
   */
  private findPlanes(): void {
    const apex = this.vertices[0];
    let moment = zero();
    let volume = zero();
    for (let loop = 0; loop < this.loops.length; loop += this.loops[loop] + 1) {
      const face = this.planes.length;
      this.loopOfFace.push(loop);
      const first = this.corner(face, 0);
      let area = zero();
      for (let i = 2; i < this.cornerCount(face); i++) {
        const from = this.corner(face, i - 1) - first;
        const to = this.corner(face, i) - first;
        const part = dot(cross(from, to), first - apex);
        area += cross(from, to);
        volume += part;
        moment += ((first - apex) * splat(3) + from + to) * part;
      }
      const normal = normalize(area);
      this.planes.push(normal.withW(splat(this.extent(normal))));
    }
    this.center = apex + ((moment / (volume * splat(4))) & (volume > zero()));

    const count = this.planes.length;
    this.planeQuads.resize((count + 3) >> 2);
    for (let i = 0; i < 4 * this.planeQuads.length; i++) {
      const plane = this.planes[min(i, count - 1)];
      const quad = this.planeQuads[i >> 2];
      quad.normal.setLane(i & 3, plane);
      quad.offset = quad.offset.withLane(i & 3, plane.w());
    }
    this.innerRadius = max(-this.heightAbove(this.faceBelow(this.center), this.center).x(), 0);
  }

  private findEdges(): void {
    let count = 0;
    for (let face = 0; face < this.planes.length; face++) {
      const loop = this.loopOfFace[face];
      const last = loop + this.loops[loop];
      for (let at = loop + 1, tail = this.loops[last]; at <= last; tail = this.loops[at++]) {
        const head = this.loops[at];
        if (tail > head) continue;
        if (!(count & 3)) this.edgeQuads.append();
        const quad = this.edgeQuads[count >> 2];
        const right = this.planes[this.faceWithEdge(head, tail)];
        for (let lane = count++ & 3; lane < 4; lane++) {
          quad.tail.setLane(lane, this.vertices[tail]);
          quad.span.setLane(lane, this.vertices[head] - this.vertices[tail]);
          quad.left.setLane(lane, this.planes[face]);
          quad.right.setLane(lane, right);
        }
      }
    }
  }

  private faceWithEdge(tail: i32, head: i32): i32 {
    for (let face = 0; face < this.planes.length; face++) {
      const loop = this.loopOfFace[face];
      const last = loop + this.loops[loop];
      for (let at = loop + 1, from = this.loops[last]; at <= last; from = this.loops[at++]) {
        if (from == tail && this.loops[at] == head) return face;
      }
    }
    return 0;
  }
}
