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

const NO_CORNERS = new Int32Array(0);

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
  return space.collect(Int32Array, (list) => space.run("listDistinct", corners, countOf(mesh), list));
}

/** Parts the triangles whose corners are all marked from the others. */
export function sortTriangles(
  space: Workspace,
  corners: Int32Array,
  marks: Uint8Array,
): Record<"inside" | "outside", Int32Array> {
  if (!marks.includes(1)) return { inside: NO_CORNERS, outside: corners };
  const [inside, outside] = [space.list(), space.list()];
  space.run("sortTriangles", corners, marks, inside, outside);
  return { inside: space.take(Int32Array, inside), outside: space.take(Int32Array, outside) };
}

export function joinCorners(lists: readonly Int32Array[]): Int32Array {
  if (lists.length === 1) return lists[0];
  const joined = new Int32Array(lists.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  for (const list of lists) {
    joined.set(list, end);
    end += list.length;
  }
  return joined;
}

/** The number of vertices that have a position. */
export function countOf(mesh: MeshAdapter): number {
  return Math.floor(MeshPatch.original(mesh, "position").length / 3);
}
