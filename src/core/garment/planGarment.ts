import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { ObstacleDef } from "../../solver/ClothDef.js";
import type { RigDef } from "../rig/RigDef.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import { dot, scale, subtract } from "../../support/algebra.js";
import { checkPositive } from "../../support/checks.js";
import { quote } from "../../support/text.js";
import { MODEL_UNITS_PER_METER } from "../../support/units.js";
import { type ClothBehaviour, type DescribedCloth, describeCloth, limitsOfPoints } from "../../cloth/describeCloth.js";
import { Geodesics } from "../../cloth/mesh/Geodesics.js";
import { type Influences, buildProxy, noProxy } from "../../cloth/mesh/proxy.js";
import type { Sheet } from "../../cloth/mesh/Sheet.js";
import { weld } from "../../cloth/mesh/weld.js";
import { type BodyChoice, chooseObstacles } from "./chooseObstacles.js";
import { limitFinder } from "./findLimits.js";
import { findPins } from "./findPins.js";
import { MeshPatch } from "../../babylon/garment/MeshPatch.js";
import {
  type MaterialChoice,
  type ModelVertex,
  type Region,
  type Triangles,
  type VertexSet,
  selectRegion,
  toTest,
} from "./region.js";
import { type Skin, bonesMoving, skinOf, weightOn } from "./skin.js";

/** One length for all vertices, or one for each. */
export type VertexLimit = number | ((vertex: ModelVertex) => number);

/** What a garment is made from. Lengths are in model units. */
export interface GarmentShape extends ClothBehaviour {
  /** The materials that become cloth. */
  readonly material?: MaterialChoice;
  /** The vertices that become cloth. With `material`, it narrows that choice. */
  readonly vertices?: VertexSet;
  /** The vertices that stay skinned. By default they are found: where the cloth is sewn on, or its author kept it still. */
  readonly pins?: VertexSet;
  /** How far a vertex may leave its skinned position. By default, cloth that fits closely or used to swing is held near it. */
  readonly maxDistance?: VertexLimit;
  /** How far a vertex may sink behind its skinned position, against its normal. By default, not into the figure under it. */
  readonly backstop?: VertexLimit;
  /** Simulates a coarse proxy with points about this far apart, which drives the mesh. */
  readonly proxySpacing?: number;
  /** The rigid bodies to keep out of. The default is all, except those that used to swing the cloth or pass through it. */
  readonly colliders?: BodyChoice;
}

/** A vertex that is drawn as cloth, or one that a particle lies on. */
export interface PlannedVertex {
  readonly vertex: ModelVertex;
  readonly skin: Skin;
}

export interface GarmentPlan extends DescribedCloth {
  readonly sheet: Sheet;
  readonly particles: readonly PlannedVertex[];
  /** Mesh by mesh. Pinned vertices are not among them: they stay with the GPU, so that seams close exactly. */
  readonly drawn: readonly (PlannedVertex & { readonly particles: Influences })[];
  readonly obstacles: readonly ObstacleDef[];
  /** The bone that the cloth mostly hangs from. */
  readonly carrierBone: number;
}

/** Works out a garment, and makes every check, without changing anything. */
export function planGarment(
  meshes: readonly Mesh[],
  bones: readonly BoneDef[],
  rig: RigDef,
  shape: GarmentShape,
): GarmentPlan {
  const region = selectRegion(meshes, shape.material, shape.vertices);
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
    const isPin = toTest("pins", shape.pins, meshes);
    for (const [i, vertex] of region.vertices.entries()) if (isPin(vertex)) isPinned[pointOf[i]] = 1;
  } else {
    isPinned = findPins(
      dense,
      region,
      points.map(({ skin }) => weightOn(skin, simulatedBones)),
    );
  }
  if (isPinned.every(Boolean)) {
    throw new RangeError(
      "Every vertex of the garment is pinned. If another material lies on this one, such as a lining, choose both; or give the pins.",
    );
  }

  const proxy =
    shape.proxySpacing === undefined
      ? noProxy(dense)
      : buildProxy(dense, isPinned, checkPositive("proxySpacing", shape.proxySpacing));
  if (shape.proxySpacing !== undefined && proxy.sheet.triangles.length === 0)
    throw new RangeError(`proxySpacing ${shape.proxySpacing} is too wide for this garment.`);
  const skinned = [...region.rest, ...pinnedTriangles(region, (vertex) => isPinned[pointOf[vertex]] !== 0)];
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
      typeof given === "function" ? given(region.vertices[i]) : given,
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

  const skinsWhere = (pinned: boolean): Skin[] =>
    points.filter((_, point) => Boolean(isPinned[point]) === pinned).map(({ skin }) => skin);
  const free = skinsWhere(false);
  return {
    ...cloth,
    sheet: proxy.sheet,
    particles: proxy.origins.map((point) => points[point]),
    drawn: vertices.flatMap((planned, i) =>
      isPinned[pointOf[i]] ? [] : [{ ...planned, particles: proxy.influencesOn(pointOf[i]) }],
    ),
    obstacles: chooseObstacles(
      rig,
      shape.colliders,
      swingingBones(bonesMoving(free), bones, simulatedBones),
      free.map(({ position }) => scale(position, rig.scale)),
    ),
    carrierBone: bonesMoving(skinsWhere(true))[0] ?? bonesMoving(free)[0],
  };
}

function pinnedTriangles({ vertices, indices, rest }: Region, isPinned: (vertex: number) => boolean): Triangles[] {
  const pinned = indices
    .filter((_, i) => indices.slice(i - (i % 3), i - (i % 3) + 3).every(isPinned))
    .map((i) => vertices[i]);
  return rest.map(({ mesh, positions }) => ({
    mesh,
    positions,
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
