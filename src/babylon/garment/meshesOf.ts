import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { unproxied } from "../../support/reactivity.js";
import { quote } from "../../support/text.js";

/**
 * Returns a model's meshes, in the order of its file. A clone's metadata is its source's and lists the source's meshes,
 * so their clones are found under the root.
 */
export function meshesOf(root: Mesh): Mesh[] {
  const listed = (root.metadata as { meshes?: readonly Mesh[] } | null)?.meshes?.map(unproxied);
  if (!listed) throw new Error(`A garment needs the metadata of the mesh ${quote(root.name)}, which has been removed.`);
  const own = [root, ...root.getChildMeshes<Mesh>().map(unproxied)];
  const sources = sourcesOf(root);
  return listed.map((mesh) => {
    if (!sources.some((source) => mesh === source || mesh.isDescendantOf(source))) return mesh;
    const clone = own.find((candidate) => sourcesOf(candidate).includes(mesh));
    if (clone) return clone;
    throw new Error(
      `The model ${quote(root.name)} is a clone, and has no clone of the mesh ${quote(mesh.name)} under it. Give it one, not an instance, or list its own meshes in its metadata.`,
    );
  });
}

/** The mesh that this one was cloned from, the one that that was, and so on. */
function sourcesOf({ source }: Mesh): Mesh[] {
  return source ? [unproxied(source), ...sourcesOf(source)] : [];
}
