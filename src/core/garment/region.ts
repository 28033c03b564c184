// The part of a model's meshes that becomes cloth.
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { quote } from "../../support/text.js";
import { checkIndices, checkPositions } from "../../support/checks.js";
import { checkSize } from "../../cloth/limits.js";
import { type Points, copyPoint, pointAt } from "../../cloth/mesh/points.js";
import { MeshPatch } from "../../babylon/garment/MeshPatch.js";

/** A vertex of a model, at rest and in model space. */
export interface ModelVertex {
  readonly mesh: Mesh;
  readonly index: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Some vertices of one mesh, or a test that picks them from all. */
export type VertexSet =
  { readonly mesh: Mesh; readonly indices: ArrayLike<number> } | ((vertex: ModelVertex) => boolean);

/** By name, or by position in the model's file. */
export type MaterialChoice = string | number | readonly (string | number)[];

export interface Region {
  /** Mesh by mesh. */
  readonly vertices: readonly ModelVertex[];
  readonly positions: Float32Array;
  /** Three of `vertices` for each triangle. */
  readonly indices: readonly number[];
  /** All the model's other triangles. */
  readonly rest: readonly Triangles[];
}

export interface Triangles {
  readonly mesh: Mesh;
  readonly positions: Points;
  /** Three of the mesh's vertices for each triangle. */
  readonly corners: readonly number[];
}

/** The triangles of one material: a range of one mesh's indices. */
interface Part {
  readonly name: string;
  readonly mesh: Mesh;
  readonly start: number;
  readonly end: number;
}

/** A triangle is taken if it has one of the materials, and all its corners are in the set, of whichever are given. */
export function selectRegion(
  meshes: readonly Mesh[],
  material: MaterialChoice | undefined,
  set: VertexSet | undefined,
): Region {
  if (material === undefined && !set) throw new TypeError("A garment needs a material, or vertices, to be made from.");
  const parts = partsOf(meshes);
  const chosen = new Set(
    material === undefined ? parts : [material].flat().flatMap((choice) => findParts(parts, choice)),
  );
  const isInSet = set ? toTest("vertices", set, meshes) : (): boolean => true;

  const vertices: ModelVertex[] = [];
  const indices: number[] = [];
  const rest = meshes.map((mesh) => {
    const positions = MeshPatch.original(mesh, "position");
    const triangles = mesh.getIndices() ?? [];
    const taken = new Map<number, number>();
    const corners: number[] = [];
    for (const part of parts.filter((other) => other.mesh === mesh)) {
      for (let i = part.start; i < part.end; i += 3) {
        const triangle = [triangles[i], triangles[i + 1], triangles[i + 2]];
        if (chosen.has(part) && !triangle.every((index) => 3 * index < positions.length))
          checkIndices(`In the mesh ${quote(mesh.name)}, a triangle's corners`, triangle, positions.length / 3);
        const isTaken = chosen.has(part) && triangle.every((index) => isInSet(vertexOf(mesh, positions, index)));
        for (const index of triangle) {
          if (isTaken && !taken.has(index)) taken.set(index, vertices.push(vertexOf(mesh, positions, index)) - 1);
          if (isTaken) indices.push(taken.get(index) ?? 0);
          else corners.push(index);
        }
      }
    }
    return { mesh, positions, corners };
  });

  if (indices.length === 0)
    throw new RangeError("The garment has no triangles: none has all three corners among the chosen vertices.");
  checkSize(vertices.length, indices.length / 3);
  const positions = new Float32Array(3 * vertices.length);
  vertices.forEach(({ x, y, z }, i) => copyPoint([x, y, z], 0, positions, 3 * i));
  checkPositions("The garment's mesh", positions);
  return { vertices, positions, indices, rest };
}

export function toTest(name: string, set: VertexSet, meshes: readonly Mesh[]): (vertex: ModelVertex) => boolean {
  if (typeof set === "function") return set;
  if (!meshes.includes(set.mesh))
    throw new RangeError(`${name}.mesh must be one of the model's own, from model.mesh.metadata.meshes.`);
  checkIndices(`${name}.indices`, set.indices, set.mesh.getTotalVertices());
  const indices = new Set(Array.from(set.indices));
  return ({ mesh, index }) => mesh === set.mesh && indices.has(index);
}

export function vertexOf(mesh: Mesh, positions: Points, index: number): ModelVertex {
  const [x, y, z] = pointAt(positions, index);
  return { mesh, index, x, y, z };
}

/** The loader makes a mesh for each material and names it so, or one mesh with a submesh for each. */
function partsOf(meshes: readonly Mesh[]): Part[] {
  return meshes.flatMap((mesh) =>
    (mesh.subMeshes ?? []).map((subMesh) => ({
      name: subMesh.getMaterial(false)?.name ?? mesh.name,
      mesh,
      start: subMesh.indexStart,
      end: subMesh.indexStart + subMesh.indexCount,
    })),
  );
}

function findParts(parts: readonly Part[], choice: string | number): Part[] {
  const found = parts.filter(({ name }, index) => name === choice || index === choice);
  if (found.length > 0) return found;
  const names = parts.map(({ name }) => quote(name)).join(", ");
  throw new RangeError(
    `The model has no material ${typeof choice === "string" ? quote(choice) : choice}. Its materials are ${names}.`,
  );
}
