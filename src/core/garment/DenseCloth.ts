// A garment at the resolution of its mesh: welded into points, with its layers tied and its pins found.
import { geodesicsFrom, piecesOf } from "../../cloth/mesh/Graph.js";
import type { Groups } from "../../cloth/mesh/Groups.js";
import { type Layers, findLayers } from "../../cloth/mesh/layers.js";
import { indicesMarked } from "../../cloth/mesh/points.js";
import type { Sheet } from "../../cloth/mesh/Sheet.js";
import { type Welded, weld } from "../../cloth/mesh/weld.js";
import type { PackedRecords } from "../../wasm/Layout.js";
import { SkinnedPoint } from "../../wasm/records.generated.js";
import type { Scratch, Workspace } from "../../wasm/Workspace.js";
import type { RigDef } from "../rig/RigDef.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import { huggingTest } from "./findHugging.js";
import { growSelection } from "./growSelection.js";
import { MeshPatch } from "./MeshPatch.js";
import { type Portion, type Region, type Vertex, regionOf, vertexIn } from "./region.js";
import type { Selection } from "./selection.js";
import { type Triangles, countOf, lendMesh, lendSurface, sortTriangles } from "./Triangles.js";

export interface DenseCloth {
  /** What the app has chosen, and the triangles that join it to the figure. */
  readonly selection: Selection;
  readonly region: Region;
  /** For each of the region's vertices, its skin and the point that it lies on. */
  readonly vertexSkins: Scratch;
  readonly pointOf: Int32Array;
  readonly sheet: Sheet;
  readonly layers: Layers;
  /** The sets of points that hang together, through their layers too. */
  readonly pieces: Groups;
  /** For each point, the vertex that stands for it, and that one's skin. The next three are by point too. */
  readonly outermost: Int32Array;
  readonly skins: PackedRecords<SkinnedPoint>;
  readonly isPinned: Uint8Array;
  /** The weight on bones that physics moves. */
  readonly swing: Float32Array;
  /** The distance from the nearest pin along the cloth. */
  readonly pinDistances: Float64Array;
  /** The triangles of the model that stay skinned. */
  readonly skinned: readonly Triangles[];
  /** The bones of simulated bodies. `isSwungBone` also marks the bones below those. */
  readonly simulatedBones: ReadonlySet<number>;
  readonly isSwungBone: Uint8Array;
}

/** @param sparesLimbs Pieces that hug a limb stay on it, unless the app gives the pins or there is nothing else. */
export function describeDense(
  space: Workspace,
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
  const selection = growSelection(space, chosen, isSwungBone);
  const region = regionOf(space, selection.meshes);
  for (const { mesh, vertices } of region.portions) MeshPatch.checkFree(mesh, vertices);
  const welded = weld(space, region.positions, region.indices);
  const { sheet, pointOf } = welded;
  const { vertexSkins, outermost, skins } = readSkins(space, region, welded, bones);
  const layers = findLayers(space, sheet, skins);
  const pieces = piecesOf(space, layers);
  const swing = space.collect(Float32Array, (list) => space.run("weighSkins", skins, isSwungBone, list));

  const others = selection.meshes.map(({ mesh, otherCorners }) => ({ mesh, corners: otherCorners }));
  const hasGivenPins = selection.meshes.some(({ pins }) => pins);
  let isPinned = hasGivenPins ? givenPins(selection, region, welded) : findPins(space, sheet, pieces, others, swing);
  if (sparesLimbs && !hasGivenPins) {
    const hugs = huggingTest(bones);
    const spared = isPinned.slice();
    for (const piece of pieces)
      if (piece.every((point) => swing[point] === 0) && hugs(Array.from(piece, (point) => skins.at(point))))
        for (const point of piece) spared[point] = 1;
    if (spared.includes(0)) isPinned = spared;
  }
  if (!isPinned.includes(0)) {
    throw new RangeError(
      "Every vertex of the garment is pinned. If another material lies on this one, such as a lining, choose both; or give the pins.",
    );
  }

  return {
    selection,
    region,
    vertexSkins,
    pointOf,
    sheet,
    layers,
    pieces,
    outermost,
    skins,
    isPinned,
    swing,
    pinDistances: geodesicsFrom(space, layers, indicesMarked(isPinned)).distances,
    skinned: [...others, ...region.portions.map((portion) => pinnedTriangles(space, portion, pointOf, isPinned))],
    simulatedBones,
    isSwungBone,
  };
}

/** Returns the vertex that stands for a point. */
export function vertexOn({ region, outermost }: DenseCloth, point: number): Vertex {
  return vertexIn(region, outermost[point]);
}

/** The bones that move the pinned points, or the free ones. The one that moves them most comes first. */
export function bonesMoving(space: Workspace, dense: DenseCloth, points: "pinned" | "free"): Int32Array {
  const { skins, isPinned, isSwungBone } = dense;
  const bones = space.list();
  const totals = space.collect(Float64Array, (totals) =>
    space.run("sumWeights", skins, isPinned, points === "pinned", isSwungBone.length, totals, bones),
  );
  return Int32Array.from(space.take(Int32Array, bones)).sort((a, b) => totals[b] - totals[a]);
}

/** For each point, its distance from the pins as a share of the largest in its piece. */
export function hemSharesOf({ pieces, pinDistances }: DenseCloth): Float64Array {
  const shares = new Float64Array(pinDistances.length);
  for (const piece of pieces) {
    const longest = piece.reduce((most, point) => Math.max(most, pinDistances[point]), 0);
    for (const point of piece) shares[point] = longest === Infinity ? 1 : pinDistances[point] / (longest || 1);
  }
  return shares;
}

/** A point's skin is that of its vertex whose normal looks most away from its bone's parent. */
function readSkins(
  space: Workspace,
  { portions }: Region,
  { sheet, pointOf }: Welded,
  bones: readonly BoneDef[],
): Pick<DenseCloth, "vertexSkins" | "outermost" | "skins"> {
  const [vertexSkins, outermost, skins] = [space.list(), space.list(), space.list()];
  for (const { mesh, vertices } of portions)
    space.run("readSkins", lendMesh(space, mesh), vertices, bones.length, vertexSkins);
  const pivots = new Float32Array(3 * bones.length);
  bones.forEach((def, bone) => pivots.set((bones[def.parent] ?? def).position, 3 * bone));
  space.run("findOutermost", vertexSkins, pointOf, sheet.pointCount, pivots, outermost, skins);
  return {
    vertexSkins,
    outermost: space.take(Int32Array, outermost),
    skins: space.takeRecords(SkinnedPoint, skins),
  };
}

/** Pins a sheet where it is sewn on, and where its author has it not swing. See assembly/garment/plan/pins.ts. */
function findPins(
  space: Workspace,
  { positions }: Sheet,
  pieces: Groups,
  others: readonly Triangles[],
  swing: Float32Array,
): Uint8Array {
  return space.collect(Uint8Array, (isPinned) =>
    space.run("findPins", positions, pieces.packed, lendSurface(space, others), swing, isPinned),
  );
}

function givenPins({ meshes }: Selection, { portions }: Region, { sheet, pointOf }: Welded): Uint8Array {
  const isPinned = new Uint8Array(sheet.pointCount);
  for (const { mesh, vertices, start } of portions) {
    const pins = meshes.find((chosen) => chosen.mesh === mesh)?.pins;
    for (let i = 0; i < vertices.length; i++) if (pins?.has(vertices[i])) isPinned[pointOf[start + i]] = 1;
  }
  return isPinned;
}

function pinnedTriangles(
  space: Workspace,
  { mesh, corners, vertices, start }: Portion,
  pointOf: Int32Array,
  isPinned: Uint8Array,
): Triangles {
  const marks = new Uint8Array(countOf(mesh));
  for (let i = 0; i < vertices.length; i++) marks[vertices[i]] = isPinned[pointOf[start + i]];
  return { mesh, corners: sortTriangles(space, corners, marks).inside };
}
