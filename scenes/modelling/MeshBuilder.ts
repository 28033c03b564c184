import type { PmxVertexDef, Vec2, Vec3 } from "../formats/index.js";
import { length, subtract } from "../math/vector.js";
import { normalAt, type Surface } from "./Surface.js";

/** Morph offsets shorter than this, in MMD units, are left out. */
const MIN_MOVE = 1e-4;

function listFor<Key, Item>(lists: Map<Key, Item[]>, key: Key): Item[] {
  if (!lists.has(key)) lists.set(key, []);
  return lists.get(key)!;
}

/** Collects surfaces as vertices, triangles by material, and offsets by morph. */
export class MeshBuilder<Material extends string> {
  readonly vertices: PmxVertexDef[] = [];
  readonly indices = new Map<Material, number[]>();
  readonly vertexMorphs = new Map<string, { vertex: number; move: Vec3 }[]>();
  readonly uvMorphs = new Map<string, { vertex: number; move: Vec2 }[]>();

  add(surface: Surface<Material>): void {
    const [columns, rows] = surface.grid;
    const indices = listFor(this.indices, surface.material);
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const corner = this.addVertex(surface, column / columns, row / rows);
        if (row === 0 || column === 0) continue;
        const [left, above] = [corner - 1, corner - columns - 1];
        const [before, after] = surface.mirrored ? [left, above] : [above, left];
        indices.push(above - 1, before, corner, above - 1, corner, after);
      }
    }
  }

  private addVertex(surface: Surface<Material>, u: number, v: number): number {
    const { shape, skin, morphs = {}, uvMorphs = {} } = surface;
    const placed = (vector: Vec3): Vec3 => (surface.mirrored ? [-vector[0], vector[1], vector[2]] : vector);
    const vertex = this.vertices.length;
    const position = placed(shape(u, v));
    const uv = surface.uv?.(position, u, v) ?? [u, v];
    this.vertices.push({
      position,
      normal: placed(surface.normal?.(u, v) ?? normalAt(shape, u, v)),
      uv,
      skin: typeof skin === "string" ? skin : skin(position, u, v),
    });
    for (const [name, morphed] of Object.entries(morphs)) {
      const move = subtract(placed(morphed(u, v)), position);
      if (length(move) > MIN_MOVE) listFor(this.vertexMorphs, name).push({ vertex, move });
    }
    for (const [name, morphed] of Object.entries(uvMorphs)) {
      const [s, t] = morphed(u, v);
      listFor(this.uvMorphs, name).push({ vertex, move: [s - uv[0], t - uv[1]] });
    }
    return vertex;
  }
}
