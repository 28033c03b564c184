import { Memory } from "../base/memory";
import { Bounds } from "../math/Bounds";
import { Vec3, lengthSquared } from "../math/vec3";
import { Polytope } from "./Polytope";
import { TriangleMesh } from "./TriangleMesh";

/**
 * The head of a hull's or a mesh's definition. Its vertices follow it, and then its indices. A mesh has three indices
 * for each triangle. A hull has, for each face, the number of corners and then their indices.
 */
@shared
@value
export class GeometryDef {
  vertexCount: i32;
  indexCount: i32;
  isMesh: bool;
  /** Without vertices, the geometry is one that another world of the same solver holds: that world, and its id there. */
  lender: i32;
  lentId: i32;
}

/** The vertices and faces of a hull or a mesh. */
@unmanaged
export class Geometry {
  bounds: Bounds;
  /** The radius of a ball about the origin that holds every vertex. */
  outerRadius: f32;
  private isMesh: bool;
  /** The hull or the mesh. Only the one that `isMesh` names exists. */
  hull: Polytope;
  mesh: TriangleMesh;
  /** The number of its holders beside the first. Each of them calls `release`. */
  loans: i32;

  static create(def: GeometryDef): Geometry {
    const vertices = changetype<usize>(Memory.after(def, 1));
    return Geometry.from(vertices, def.vertexCount, def.indexCount, def.isMesh);
  }

  private static from(vertices: usize, vertexCount: i32, indexCount: i32, isMesh: bool): Geometry {
    const geometry = Memory.allocate<Geometry>();
    const indices = vertices + <usize>vertexCount * sizeof<Vec3>();
    geometry.isMesh = isMesh;
    if (isMesh) geometry.mesh = TriangleMesh.create(vertices, vertexCount, indices, indexCount);
    else geometry.hull = Polytope.create(vertices, vertexCount, indices, indexCount);
    geometry.bounds = Bounds.empty();
    for (let address = vertices; address < indices; address += sizeof<Vec3>()) {
      const vertex = load<Vec3>(address);
      geometry.bounds = geometry.bounds.union(Bounds.of(vertex, vertex));
      geometry.outerRadius = max(geometry.outerRadius, sqrt(lengthSquared(vertex)));
    }
    return geometry;
  }

  release(): void {
    if (this.loans-- > 0) return;
    if (this.isMesh) this.mesh.release();
    else this.hull.release();
    Memory.release(this);
  }
}
