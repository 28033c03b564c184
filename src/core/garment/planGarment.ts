import type { Influences, ObstacleDef, SkinnedPoint } from "../../wasm/records.generated.js";
import type { RigDef } from "../rig/RigDef.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import { dot, scale, subtract } from "../../support/algebra.js";
import { quote } from "../../support/text.js";
import { MODEL_UNITS_PER_METER } from "../../support/units.js";
import { type DescribedCloth, describeCloth, limitsOfPoints } from "../../cloth/describeCloth.js";
import { Geodesics } from "../../cloth/mesh/Geodesics.js";
import { buildProxy, noProxy } from "../../cloth/mesh/proxy.js";
import type { Sheet } from "../../cloth/mesh/Sheet.js";
import { weld } from "../../cloth/mesh/weld.js";
import { chooseObstacles } from "./chooseObstacles.js";
import { limitFinder } from "./findLimits.js";
import { findPins } from "./findPins.js";
import type { GarmentShape } from "./GarmentShape.js";
import type { MeshAdapter } from "./MeshAdapter.js";
import { MeshPatch } from "./MeshPatch.js";
import { type Region, type Triangles, type Vertex, forApp, regionOf } from "./region.js";
import { type Selection, select } from "./selection.js";
import { bonesMoving, skinOf, weightOn } from "./skin.js";

/** A vertex that is drawn as cloth, or one that a particle lies on. */
export interface PlannedVertex {
  readonly vertex: Vertex;
  readonly skin: SkinnedPoint;
}

export interface GarmentPlan extends DescribedCloth {
  readonly selection: Selection;
  readonly sheet: Sheet;
  readonly particles: readonly PlannedVertex[];
  /** Mesh by mesh. Pinned vertices are not among them: they stay with the GPU, so that seams close exactly. */
  readonly drawn: readonly (PlannedVertex & { readonly particles: Influences })[];
  readonly obstacles: readonly ObstacleDef[];
  /** The bone that the cloth mostly hangs from. */
  readonly anchorBone: number;
}

/** Works out a garment, and makes every check, without changing anything. */
export function planGarment<Mesh extends object>(
  meshes: readonly MeshAdapter<Mesh>[],
  bones: readonly BoneDef[],
  rig: RigDef,
  shape: GarmentShape<Mesh>,
): GarmentPlan {
  const selection = select(meshes, rig, shape);
  const region = regionOf(selection.meshes);
  const others = selection.meshes.map(({ mesh, otherCorners }) => ({ mesh, corners: otherCorners }));
  const taken = region.vertices.find(({ mesh, index }) => MeshPatch.isClaimed(mesh, index));
  if (taken)
    throw new Error(`Part of the mesh ${quote(taken.mesh.name)} is cloth already. Dispose that garment first.`);
  const vertices = region.vertices.map((vertex): PlannedVertex => ({ vertex, skin: skinOf(vertex, bones.length) }));
  const { sheet: dense, pointOf } = weld(region.positions, region.indices);
  const points = outermostVertices(vertices, pointOf, bones);

  const simulatedBones = new Set(
    rig.bodies.filter(({ isAnchor, bone }) => !isAnchor && bones[bone]).map(({ bone }) => bone),
  );
  let isPinned: Uint8Array = new Uint8Array(dense.pointCount);
  if (shape.pins) {
    const pinsOf = new Map(selection.meshes.map(({ mesh, pins }) => [mesh, pins]));
    for (const [i, { mesh, index }] of region.vertices.entries())
      if (pinsOf.get(mesh)?.has(index)) isPinned[pointOf[i]] = 1;
  } else {
    isPinned = findPins(
      dense,
      others,
      points.map(({ skin }) => weightOn(skin, simulatedBones)),
    );
  }
  if (isPinned.every(Boolean)) {
    throw new RangeError(
      "Every vertex of the garment is pinned. If another material lies on this one, such as a lining, choose both; or give the pins.",
    );
  }

  const { proxySpacing } = selection;
  const proxy = proxySpacing === undefined ? noProxy(dense) : buildProxy(dense, isPinned, proxySpacing);
  if (proxySpacing !== undefined && proxy.sheet.triangles.length === 0)
    throw new RangeError(`proxySpacing ${proxySpacing} is too wide for this garment.`);
  const skinned = [...others, ...pinnedTriangles(meshes, region, (vertex) => isPinned[pointOf[vertex]] !== 0)];
  const findLimits = limitFinder(skinned, dense.positions, bones, simulatedBones);
  const { distances } = new Geodesics(
    dense,
    [...isPinned.keys()].filter((point) => isPinned[point]),
  );
  const found = proxy.origins.map((point) =>
    isPinned[point] ? undefined : findLimits(points[point].skin, distances[point]),
  );
  const limits = (name: "maxDistance" | "backstop"): Float32Array => {
    const given = shape[name];
    if (given === undefined) return Float32Array.from(found, (limits) => limits?.[name] ?? Infinity);
    const all = limitsOfPoints(name, dense.pointCount, pointOf, (i) =>
      typeof given === "function" ? given(forApp(region.vertices[i])) : given,
    );
    return Float32Array.from(proxy.origins, (point) => all[point]);
  };
  const pins = Uint8Array.from(proxy.origins, (point) => isPinned[point]);
  const cloth = describeCloth(
    {
      sheet: proxy.sheet,
      isPinned: pins,
      maxDistances: limits("maxDistance"),
      backstops: limits("backstop"),
      unitsPerMeter: MODEL_UNITS_PER_METER,
      scale: rig.scale,
    },
    shape,
  );

  const skinsWhere = (pinned: boolean): SkinnedPoint[] =>
    points.filter((_, point) => Boolean(isPinned[point]) === pinned).map(({ skin }) => skin);
  const free = skinsWhere(false);
  return {
    ...cloth,
    selection,
    sheet: proxy.sheet,
    particles: proxy.origins.map((point) => points[point]),
    drawn: vertices.flatMap((planned, i) =>
      isPinned[pointOf[i]] ? [] : [{ ...planned, particles: proxy.influencesOn(pointOf[i]) }],
    ),
    obstacles: chooseObstacles(
      rig,
      selection.bodies,
      swingingBones(bonesMoving(free), bones, simulatedBones),
      free.map(({ position }) => scale(position, rig.scale)),
    ),
    anchorBone: bonesMoving(skinsWhere(true))[0] ?? bonesMoving(free)[0],
  };
}

function pinnedTriangles(
  meshes: readonly MeshAdapter[],
  { vertices, indices }: Region,
  isPinned: (vertex: number) => boolean,
): Triangles[] {
  const pinned = indices
    .filter((_, i) => indices.slice(i - (i % 3), i - (i % 3) + 3).every(isPinned))
    .map((i) => vertices[i]);
  return meshes.map((mesh) => ({
    mesh,
    corners: pinned.filter((vertex) => vertex.mesh === mesh).map(({ index }) => index),
  }));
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

/** The simulated bones that move the cloth, with the rest of their chains: links and end weights may have no vertices. */
function swingingBones(
  moving: readonly number[],
  bones: readonly BoneDef[],
  simulated: ReadonlySet<number>,
): Set<number> {
  const chainOf = (bone: number): number => {
    while (simulated.has(bones[bone].parent)) bone = bones[bone].parent;
    return bone;
  };
  const chains = new Set(moving.map(chainOf));
  return new Set([...simulated].filter((bone) => chains.has(chainOf(bone))));
}
