import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MmdWorkerModel, PartKind, RuntimeBone } from "yuremono";
import type { GarmentOptions } from "yuremono/cloth";

/** Some of a model's triangles: for each of its meshes, three vertices for each. */
export type Cover = readonly (readonly number[])[];

/** Something of a model that can become cloth. */
export interface Piece<Name = string> {
  readonly name: Name;
  readonly cover: Cover;
}

/** The kinds that are likeliest to be clothes, which are offered first. */
const CLOTHES: readonly PartKind[] = ["skirt", "sleeves", "cape", "ribbons"];

/** The parts and materials of a model, with the triangles of each. It serves for every copy of the model. */
export class Wardrobe {
  readonly parts: readonly Piece<PartKind>[];
  readonly materials: readonly Piece[];

  /** The model must wear no garment, since one rewrites the weights that are read here. It has a mesh for each material. */
  constructor(model: MmdWorkerModel) {
    const { meshes, materials } = model.mesh.metadata;
    const kinds = new Set([...CLOTHES, ...model.parts.map(({ kind }) => kind as PartKind)]);
    this.parts = [...kinds]
      .map((name) => ({ name, cover: coverOfPart(model, name) }))
      .filter(({ cover }) => cover.some((corners) => corners.length > 0));
    this.materials = meshes.map((mesh, i) => ({
      name: materials[i]?.name || `material ${i}`,
      cover: meshes.map((other) => (other === mesh ? Array.from(mesh.getIndices() ?? []) : [])),
    }));
  }

  /**
   * Returns what to make a garment from for each of the parts, and for each group of materials. No vertex can be in two
   * garments, so each leaves out those of the ones before it, and is itself left out if that leaves it nothing.
   */
  cut(model: MmdWorkerModel, parts: readonly number[], groups: readonly number[][]): Cut[] {
    const meshes: readonly Mesh[] = model.mesh.metadata.meshes;
    const owners = meshes.map(() => new Map<number, Piece[]>());
    const take = (pieces: Piece[], choice: GarmentOptions): Cut[] => {
      const isFree = (mesh: number, vertex: number): boolean => (owners[mesh].get(vertex) ?? pieces) === pieces;
      let vertexCount = 0;
      for (const { cover } of pieces) {
        cover.forEach((corners, mesh) => {
          const vertices = new Set(trianglesWithin(corners, (vertex) => isFree(mesh, vertex)));
          for (const vertex of vertices) owners[mesh].set(vertex, pieces);
          vertexCount += vertices.size;
        });
      }
      const vertices: GarmentOptions["vertices"] = ({ mesh, index }) =>
        owners[meshes.indexOf(mesh)].get(index) === pieces;
      return vertexCount > 0 ? [{ options: { ...choice, vertices }, vertexCount }] : [];
    };
    return [
      ...parts.flatMap((i) => take([this.parts[i]], { part: this.parts[i].name })),
      ...groups.flatMap((material) =>
        take(
          material.map((i) => this.materials[i]),
          { material },
        ),
      ),
    ];
  }
}

/** What one garment is made from. */
export interface Cut {
  readonly options: GarmentOptions;
  readonly vertexCount: number;
}

/** A garment takes the triangles whose corners all have weight on a part's bones, or on bones below them. */
function coverOfPart(model: MmdWorkerModel, kind: PartKind): Cover {
  const own = new Set(model.getPart(kind).bones);
  const isBelow = (bone: RuntimeBone | null): boolean => !!bone && (own.has(bone) || isBelow(bone.parentBone));
  const isSwung = model.runtimeBones.map(isBelow);
  return model.mesh.metadata.meshes.map((mesh) => {
    const [bones, weights] = ["matricesIndices", "matricesWeights"].map((name) => mesh.getVerticesData(name));
    if (own.size === 0 || !bones || !weights) return [];
    return trianglesWithin(mesh.getIndices() ?? [], (vertex) => {
      for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++)
        if (weights[slot] > 0 && isSwung[bones[slot]]) return true;
      return false;
    });
  });
}

function trianglesWithin(corners: ArrayLike<number>, test: (vertex: number) => boolean): number[] {
  const kept = [];
  for (let i = 0; i < corners.length; i += 3) {
    const [a, b, c] = [corners[i], corners[i + 1], corners[i + 2]];
    if (test(a) && test(b) && test(c)) kept.push(a, b, c);
  }
  return kept;
}
