// A garment at the resolution of its mesh: welded into points, with its layers tied and its pins found.
import { Geodesics } from "../../cloth/mesh/Geodesics.js";
import { piecesOf } from "../../cloth/mesh/Graph.js";
import { type Layers, findLayers } from "../../cloth/mesh/layers.js";
import type { Sheet } from "../../cloth/mesh/Sheet.js";
import { weld } from "../../cloth/mesh/weld.js";
import { dot, subtract } from "../../support/algebra.js";
import { quote } from "../../support/text.js";
import type { SkinnedPoint } from "../../wasm/records.generated.js";
import type { RigDef } from "../rig/RigDef.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import { huggingTest } from "./findHugging.js";
import { findPins } from "./findPins.js";
import { growSelection } from "./growSelection.js";
import { MeshPatch } from "./MeshPatch.js";
import { type Region, type Triangles, type Vertex, regionOf } from "./region.js";
import type { Selection } from "./selection.js";
import { sharedWeight, skinOf } from "./skin.js";

/** Sheets this near to each other (model units, 5 cm) are layers of one cloth, */
const LAYER_GAP = 0.6;

/** if they have this much of their weight on the same bones. Otherwise their author meant them to move apart. */
const MIN_SHARED_WEIGHT = 0.15;

/** A vertex of the garment, or the one that stands for a point. */
export interface PlannedVertex {
  readonly vertex: Vertex;
  readonly skin: SkinnedPoint;
}

export interface DenseCloth {
  /** What the app has chosen, and the triangles that join it to the figure. */
  readonly selection: Selection;
  /** Mesh by mesh, and the point that each lies on. */
  readonly vertices: readonly PlannedVertex[];
  readonly pointOf: Int32Array;
  readonly sheet: Sheet;
  readonly layers: Layers;
  /** This and the next four have an entry for each point. */
  readonly points: readonly PlannedVertex[];
  readonly isPinned: Uint8Array;
  /** The weight on bones that physics moves. */
  readonly swing: readonly number[];
  /** The distance from the nearest pin along the cloth, and that as a share of the largest in the point's piece. */
  readonly pinDistances: Float64Array;
  readonly hemShares: Float64Array;
  /** The triangles of the model that stay skinned. */
  readonly skinned: readonly Triangles[];
  /** The bones of simulated bodies. `isSwungBone` also marks the bones below those. */
  readonly simulatedBones: ReadonlySet<number>;
  readonly isSwungBone: Uint8Array;
}

/** @param sparesLimbs Pieces that hug a limb stay on it, unless the app gives the pins or there is nothing else. */
export function describeDense(
  chosen: Selection,
  bones: readonly BoneDef[],
  rig: RigDef,
  sparesLimbs: boolean,
): DenseCloth {
  const simulatedBones = new Set(
    rig.bodies.filter(({ isAnchor, bone }) => !isAnchor && bones[bone]).map(({ bone }) => bone),
  );
  const isSwungBone = Uint8Array.from(bones, (_, bone) => {
    while (bones[bone] && !simulatedBones.has(bone)) bone = bones[bone].parent;
    return Number(simulatedBones.has(bone));
  });
  const selection = growSelection(chosen, isSwungBone);
  const region = regionOf(selection.meshes);
  const taken = region.vertices.find(({ mesh, index }) => MeshPatch.isClaimed(mesh, index));
  if (taken)
    throw new Error(`Part of the mesh ${quote(taken.mesh.name)} is cloth already. Dispose that garment first.`);
  const vertices = region.vertices.map((vertex): PlannedVertex => ({ vertex, skin: skinOf(vertex, bones.length) }));
  const { sheet, pointOf } = weld(region.positions, region.indices);
  const points = outermostVertices(vertices, pointOf, bones);
  const layers = findLayers(
    sheet,
    LAYER_GAP,
    (a, b) => sharedWeight(points[a].skin, points[b].skin) >= MIN_SHARED_WEIGHT,
  );
  const pieces = piecesOf(layers);

  const swing = points.map(({ skin: { bones } }) =>
    bones.weights.reduce((sum, weight, slot) => sum + weight * isSwungBone[bones.indices[slot]], 0),
  );

  const others = selection.meshes.map(({ mesh, otherCorners }) => ({ mesh, corners: otherCorners }));
  const hasGivenPins = selection.meshes.some(({ pins }) => pins);
  let isPinned = hasGivenPins
    ? givenPins(selection, region, pointOf, sheet.pointCount)
    : findPins(sheet, pieces, others, swing);
  if (sparesLimbs && !hasGivenPins) {
    const hugs = huggingTest(bones);
    const spared = isPinned.slice();
    for (const piece of pieces)
      if (piece.every((point) => swing[point] === 0) && hugs(piece.map((point) => points[point].skin)))
        for (const point of piece) spared[point] = 1;
    if (!spared.every(Boolean)) isPinned = spared;
  }
  if (isPinned.every(Boolean)) {
    throw new RangeError(
      "Every vertex of the garment is pinned. If another material lies on this one, such as a lining, choose both; or give the pins.",
    );
  }

  const pinDistances = new Geodesics(
    layers,
    [...isPinned.keys()].filter((point) => isPinned[point]),
  ).distances;
  const hemShares = new Float64Array(sheet.pointCount);
  for (const piece of pieces) {
    const longest = piece.reduce((most, point) => Math.max(most, pinDistances[point]), 0);
    for (const point of piece) hemShares[point] = longest === Infinity ? 1 : pinDistances[point] / (longest || 1);
  }
  const skinned = [...others, ...pinnedTriangles(selection, region, (vertex) => isPinned[pointOf[vertex]] !== 0)];
  return {
    selection,
    vertices,
    pointOf,
    sheet,
    layers,
    points,
    isPinned,
    swing,
    pinDistances,
    hemShares,
    skinned,
    simulatedBones,
    isSwungBone,
  };
}

function givenPins({ meshes }: Selection, { vertices }: Region, pointOf: Int32Array, pointCount: number): Uint8Array {
  const isPinned = new Uint8Array(pointCount);
  const pinsOf = new Map(meshes.map(({ mesh, pins }) => [mesh, pins]));
  for (const [i, { mesh, index }] of vertices.entries()) if (pinsOf.get(mesh)?.has(index)) isPinned[pointOf[i]] = 1;
  return isPinned;
}

function pinnedTriangles(
  { meshes }: Selection,
  { vertices, indices }: Region,
  isPinned: (vertex: number) => boolean,
): Triangles[] {
  const pinned = new Map(meshes.map(({ mesh }) => [mesh, [] as number[]]));
  for (let i = 0; i < indices.length; i += 3) {
    const corners = indices.slice(i, i + 3);
    if (corners.every(isPinned))
      pinned.get(vertices[indices[i]].mesh)?.push(...corners.map((corner) => vertices[corner].index));
  }
  return [...pinned].flatMap(([mesh, corners]) => (corners.length ? [{ mesh, corners }] : []));
}

/** For each point, the vertex on it whose normal looks most away from its bone: the outside of a doubled face. */
function outermostVertices(
  vertices: readonly PlannedVertex[],
  pointOf: Int32Array,
  bones: readonly BoneDef[],
): PlannedVertex[] {
  const outwardness = ({ skin }: PlannedVertex): number => {
    const bone = bones[skin.bones.indices[0]];
    return dot(skin.normal, subtract(skin.position, (bones[bone.parent] ?? bone).position));
  };
  const points: PlannedVertex[] = [];
  vertices.forEach((vertex, i) => {
    const known = points[pointOf[i]] as PlannedVertex | undefined;
    if (!known || outwardness(vertex) > outwardness(known)) points[pointOf[i]] = vertex;
  });
  return points;
}
