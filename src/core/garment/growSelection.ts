// A choice of swung vertices ends in a row of triangles that also have a corner on the still figure. Left out, that
// row would pin the cloth to vertices which the rig swings about, and the cloth would inherit their stretch.
import { pointAt } from "../../cloth/mesh/points.js";
import { PointSet } from "../../cloth/mesh/PointSet.js";
import { SEAM_TOLERANCE, STILL_WEIGHT } from "./findPins.js";
import { MeshPatch } from "./MeshPatch.js";
import type { MeshAdapter } from "./MeshAdapter.js";
import type { Selection } from "./selection.js";

/**
 * Adds the triangles that join swung cloth to the figure: each corner is either still, or a swung point of the cloth.
 * An app that gives the pins gets exactly its choice.
 *
 * @param isSwung For each bone, whether physics moves it.
 */
export function growSelection(selection: Selection, isSwung: Uint8Array): Selection {
  if (selection.meshes.some(({ pins }) => pins)) return selection;
  const swings = selection.meshes.map(({ mesh }) => swungVertices(mesh, isSwung));
  const swungPoints = new PointSet(SEAM_TOLERANCE);
  selection.meshes.forEach(({ mesh, corners }, i) => {
    const positions = MeshPatch.original(mesh, "position");
    for (const vertex of new Set(corners)) if (swings[i][vertex]) swungPoints.include(pointAt(positions, vertex));
  });
  const meshes = selection.meshes.map((chosen, i) => {
    const { mesh, otherCorners: others } = chosen;
    const positions = MeshPatch.original(mesh, "position");
    const swung = swings[i];
    const fits = (vertex: number): boolean =>
      !MeshPatch.isClaimed(mesh, vertex) && (!swung[vertex] || swungPoints.find(pointAt(positions, vertex)) >= 0);
    const corners = [...chosen.corners];
    const otherCorners: number[] = [];
    for (let at = 0; at < others.length; at += 3) {
      const a = others[at];
      const b = others[at + 1];
      const c = others[at + 2];
      const swungCount = swung[a] + swung[b] + swung[c];
      const joins = swungCount > 0 && swungCount < 3 && fits(a) && fits(b) && fits(c);
      (joins ? corners : otherCorners).push(a, b, c);
    }
    return { ...chosen, corners, otherCorners };
  });
  return { ...selection, meshes };
}

function swungVertices(mesh: MeshAdapter, isSwung: Uint8Array): Uint8Array {
  const bones = MeshPatch.original(mesh, "boneIndices");
  const weights = MeshPatch.original(mesh, "boneWeights");
  const swung = new Uint8Array(weights.length / 4);
  for (let vertex = 0; vertex < swung.length; vertex++) {
    let weight = 0;
    for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++) if (isSwung[bones[slot]]) weight += weights[slot];
    swung[vertex] = Number(weight >= STILL_WEIGHT);
  }
  return swung;
}
