import { Memory } from "../core/memory";

/** The head of a hull's or a mesh's description. Its vertices follow it, and then its indices. */
@shared
@value
export class GeometryDef {
  vertexCount: i32;
  indexCount: i32;
  isMesh: bool;
}

/** The vertices and faces of a hull or a mesh. */
@unmanaged
export class Geometry {
  static create(_def: GeometryDef): Geometry {
    return Memory.allocate<Geometry>();
  }

  release(): void {
    Memory.release(this);
  }
}
