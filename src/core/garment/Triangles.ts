// Triangles of a model's meshes, and their copies in the kernel.
import type { SkinnedMeshPointer } from "../../wasm/exports.generated.js";
import type { Scratch, Workspace } from "../../wasm/Workspace.js";
import type { Attribute, MeshAdapter } from "./MeshAdapter.js";
import { MeshPatch } from "./MeshPatch.js";

/** Some of the triangles of one mesh. */
export interface Triangles {
  readonly mesh: MeshAdapter;
  /** Three of the mesh's vertices for each triangle. */
  readonly corners: Int32Array;
}

/** Returns the kernel's copy of a mesh, as it was before any garment changed it. */
export function lendMesh(space: Workspace, mesh: MeshAdapter): SkinnedMeshPointer {
  const lend = (name: Attribute): Scratch => space.lend(MeshPatch.original(mesh, name));
  return space.once(mesh, () =>
    space.exports.createSkinnedMesh(lend("position"), lend("normal"), lend("boneIndices"), lend("boneWeights")),
  );
}

export function lendSurface(space: Workspace, surface: readonly Triangles[]): Scratch {
  return space.once(surface, () => {
    const list = space.list();
    for (const { mesh, corners } of surface)
      if (corners.length > 0) space.exports.addToSurface(list, lendMesh(space, mesh), space.lend(corners));
    return list;
  });
}

/** Returns each vertex that the triangles have once, in the order of its first use. */
export function verticesOf(space: Workspace, { mesh, corners }: Triangles): Int32Array {
  return space.collect(Int32Array, (list) => space.exports.listDistinct(space.lend(corners), countOf(mesh), list));
}

/** The number of vertices that have a position. */
export function countOf(mesh: MeshAdapter): number {
  return Math.floor(MeshPatch.original(mesh, "position").length / 3);
}
