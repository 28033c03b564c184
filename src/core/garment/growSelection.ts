// A choice of swung vertices ends in a row of triangles that also have a corner on the still figure. Left out, that
// row would pin the cloth to vertices which the rig swings about, and the cloth would inherit their stretch.
import type { Workspace } from "../../wasm/Workspace.js";
import { MeshPatch } from "./MeshPatch.js";
import type { Selection } from "./selection.js";
import { joinCorners, lendMesh, lendSurface } from "./Triangles.js";

/**
 * Adds the triangles that join swung cloth to the figure: each corner is either still, or a swung point of the cloth.
 * An app that gives the pins gets exactly its choice.
 *
 * @param isSwung For each bone, whether physics moves it.
 */
export function growSelection(space: Workspace, selection: Selection, isSwung: Uint8Array): Selection {
  if (selection.meshes.some(({ pins }) => pins)) return selection;
  const swungPoints = space.exports.findSwungPoints(lendSurface(space, selection.meshes), space.lend(isSwung));
  const meshes = selection.meshes.map((chosen) => {
    const others = space.list();
    const joins = space.collect(Int32Array, (joins) =>
      space.run(
        "sortJoins",
        lendMesh(space, chosen.mesh),
        chosen.otherCorners,
        swungPoints,
        isSwung,
        MeshPatch.claimsOn(chosen.mesh),
        joins,
        others,
      ),
    );
    if (joins.length === 0) return chosen;
    return { ...chosen, corners: joinCorners([chosen.corners, joins]), otherCorners: space.take(Int32Array, others) };
  });
  return { ...selection, meshes };
}
