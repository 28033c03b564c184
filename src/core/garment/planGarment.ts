import { type DescribedCloth, describeCloth, limitsOfPoints } from "../../cloth/describeCloth.js";
import { resolveFabric } from "../../cloth/fabrics.js";
import { pointAt } from "../../cloth/mesh/points.js";
import { NO_OWNER, type Proxy, buildProxy } from "../../cloth/mesh/proxy.js";
import type { Sheet } from "../../cloth/mesh/Sheet.js";
import { normalAt } from "../../cloth/mesh/spokes.js";
import { ZERO, add, dot, scale, subtract } from "../../support/algebra.js";
import * as is from "../../support/checks.js";
import type { Four, Vec3 } from "../../support/tuples.js";
import { MODEL_UNITS_PER_METER } from "../../support/units.js";
import type { GarmentParticleDef, Influences, ObstacleDef, SkinnedPoint } from "../../wasm/records.generated.js";
import type { Workspace } from "../../wasm/Workspace.js";
import type { RigDef } from "../rig/RigDef.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import { type Body, type ClothPoint, describeBody } from "./body/describeBody.js";
import { skinClouds } from "./body/skinClouds.js";
import { chooseObstacles } from "./chooseObstacles.js";
import { type DenseCloth, type PlannedVertex, describeDense } from "./DenseCloth.js";
import { type Limits, findLimits } from "./findLimits.js";
import type { GarmentShape } from "./GarmentShape.js";
import { SWUNG_KEEP_SHAPE, describeKeepShape, holdOf, rigLookOf, stiffened } from "./keepShape.js";
import type { MeshAdapter } from "./MeshAdapter.js";
import { forApp } from "./region.js";
import { type Selection, select } from "./selection.js";
import { bonesMoving } from "./skin.js";

/** The coarse sheet's spacing is the side of a square, this many of which cover it: where bodies swing it, and elsewhere. */
const SWUNG_CELLS = 250;
const FREE_CELLS = 1200;

/** A relief misses the skin by up to about this much (model units, 5 mm), so the cloth keeps that much farther off. */
const SKIN_TOLERANCE = 0.06;

/** A particle answers for the depth of the vertices that have at least this much of their weight on it. */
const CARRYING_WEIGHT = 0.2;

/** Within this distance of a pin (model units), cloth is drawn partly with the skin, so that it never lags a seam. */
const SKIN_BLEND_DISTANCE = 3;

/** A vertex that the particles move. */
export interface DrawnVertex extends PlannedVertex {
  readonly particles: Influences;
}

export interface GarmentPlan extends Omit<DescribedCloth, "pinDistances"> {
  /** What the options choose, and what the cloth is made of, which may be a little more. */
  readonly selection: Selection;
  readonly grownSelection: Selection;
  readonly sheet: Sheet;
  /** The vertex that each particle lies on, and how the particle is drawn. */
  readonly particles: readonly (PlannedVertex & GarmentParticleDef)[];
  /** Mesh by mesh. Pinned vertices are not among them: they stay with the GPU, so that seams close exactly. */
  readonly drawn: readonly DrawnVertex[];
  readonly obstacles: readonly ObstacleDef[];
  /** The bone that the cloth mostly hangs from. */
  readonly anchorBone: number;
}

/** Works out a garment, and makes every check, without changing anything. */
export function planGarment<Mesh extends object>(
  space: Workspace,
  meshes: readonly MeshAdapter<Mesh>[],
  bones: readonly BoneDef[],
  rig: RigDef,
  shape: GarmentShape<Mesh>,
): GarmentPlan {
  const selection = select(space, meshes, rig, shape);
  const dense = describeDense(space, selection, bones, rig, shape.material !== undefined);
  const { points, isPinned, pinDistances, swing } = dense;
  const isSwung = swing.some((share) => share > 0.5);
  const spacing = selection.proxySpacing ?? Math.sqrt(dense.layers.area / (isSwung ? SWUNG_CELLS : FREE_CELLS));
  const proxy = buildProxy(space, dense.sheet, dense.layers, isPinned, spacing);
  const { sheet, origins } = proxy;
  if (selection.proxySpacing !== undefined && sheet.triangles.length === 0)
    throw new RangeError(`proxySpacing ${spacing} is too wide for this garment.`);

  const unswung = origins.map((point) => (isPinned[point] || swing[point] > 0 ? undefined : points[point].skin));
  const found = findLimits(space, unswung, dense.skinned, bones, dense.simulatedBones);
  const keepShapes = origins.map((point) => keepShapeAt(shape, dense, point));
  const freeKeepShapes = keepShapes.filter((_, i) => !isPinned[origins[i]]);
  const meanKeepShape = freeKeepShapes.reduce((sum, value) => sum + value / freeKeepShapes.length, 0);
  const fabric = stiffened(resolveFabric(shape.fabric ?? "cotton"), meanKeepShape);
  const { def, settings } = describeCloth(
    space,
    {
      sheet,
      isPinned: Uint8Array.from(origins, (point) => isPinned[point]),
      maxDistances: limitsOf("maxDistance", shape, dense, proxy, found),
      backstops: limitsOf("backstop", shape, dense, proxy, found),
      unitsPerMeter: MODEL_UNITS_PER_METER,
      scale: rig.scale,
    },
    { ...shape, fabric },
  );

  const skins = origins.map((point, i) => withNormalOf(sheet, i, points[point].skin));
  const facings = skins.map((skin) => facingOf(skin, bones, dense.isSwungBone));
  const cloth = skins.map(({ position, normal }, i) => ({ position, outward: scale(normal, facings[i]) }));
  const skinsWhere = (pinned: number): SkinnedPoint[] =>
    points.flatMap(({ skin }, point) => (isPinned[point] === pinned ? [skin] : []));
  const anchorBone = bonesMoving(skinsWhere(1))[0] ?? bonesMoving(skinsWhere(0))[0];
  const freeCloth = cloth.filter((_, i) => !isPinned[origins[i]]);
  const body = bodyUnder(dense, selection, bones, rig, freeCloth, anchorBone, isSwung);
  const depths = depthsUnder(dense, proxy, cloth);
  // Cloth that fits the figure, or that is sewn on and that no rig swings, is stretched by the skin as its author meant.
  const followsSkin = origins.map((point, i) => (isPinned[point] ? !isSwung : Number.isFinite(found[i]?.backstop)));
  const particles = def.particles.map((particle, i) => {
    const kept = describeKeepShape(keepShapes[i]);
    const margin = particle.margin + (depths[i] + SKIN_TOLERANCE) * rig.scale;
    return { ...particle, ...kept, shapeShare: followsSkin[i] ? 1 : kept.shapeShare, margin, facing: facings[i] };
  });

  const drawn = dense.vertices.flatMap((planned, i) => {
    const point = dense.pointOf[i];
    if (isPinned[point] || proxy.owners[point] === NO_OWNER) return [];
    const { indices, weights } = proxy.influencesOn(point);
    // The pins between particles stay skinned, so the cloth beside them fades into the skin, unless a rig swings that.
    const share = Math.min(1, Math.max(pinDistances[point] / spacing, 2 * swing[point]));
    const scaled = weights.map((weight) => weight * share) as unknown as Four;
    return [{ ...planned, particles: { indices, weights: scaled } }];
  });
  return {
    def: { ...def, particles, capsules: body.capsules },
    // The limit on a coarse sheet's viscosity spares its swing, which the spring has taken over.
    settings: { ...settings, viscosity: Math.max(settings.viscosity, fabric.viscosity * holdOf(meanKeepShape)) },
    selection,
    grownSelection: dense.selection,
    sheet,
    particles: origins.map((point, i) => ({
      vertex: points[point].vertex,
      skin: skins[i],
      skinShare: Math.max(1 - pinDistances[point] / SKIN_BLEND_DISTANCE, holdOf(keepShapes[i])),
      followShare: isPinned[point] || swing[point] === 0 ? 1 : rigLookOf(keepShapes[i]),
      detailShare: followsSkin[i] ? 1 : rigLookOf(keepShapes[i]),
    })),
    drawn,
    obstacles: body.obstacles,
    anchorBone,
  };
}

function limitsOf<Mesh>(
  name: keyof Limits,
  shape: GarmentShape<Mesh>,
  { sheet, pointOf, vertices }: DenseCloth,
  { origins }: Proxy,
  found: readonly (Limits | undefined)[],
): Float32Array {
  const given = shape[name];
  if (given === undefined) return Float32Array.from(found, (limits) => limits?.[name] ?? Infinity);
  const all = limitsOfPoints(name, sheet.pointCount, pointOf, (i) =>
    typeof given === "function" ? given(forApp(vertices[i].vertex)) : given,
  );
  return Float32Array.from(origins, (point) => all[point]);
}

function keepShapeAt<Mesh>({ keepShape }: GarmentShape<Mesh>, dense: DenseCloth, point: number): number {
  const check = (value: number): number => is.share("keepShape", value);
  if (keepShape === undefined) return dense.swing[point] > 0 ? SWUNG_KEEP_SHAPE : 0;
  if (typeof keepShape === "function") return check(keepShape(forApp(dense.points[point].vertex)));
  if (!Array.isArray(keepShape)) return check(keepShape as number);
  const [root, hem] = [check(keepShape[0] as number), check(keepShape[1] as number)];
  return root + (hem - root) * dense.hemShares[point];
}

/** A particle's skin, with the coarse sheet's normal on the side of the vertex's own. */
function withNormalOf(sheet: Sheet, particle: number, skin: SkinnedPoint): SkinnedPoint {
  const normal = normalAt(sheet, particle);
  return { ...skin, normal: dot(normal, skin.normal) < 0 ? scale(normal, -1) : normal };
}

/** −1 if a normal looks at the part of the figure that its vertex hangs from, as a lining's does; or else 1. */
function facingOf(
  { position, normal, bones: { indices } }: SkinnedPoint,
  bones: readonly BoneDef[],
  isSwung: Uint8Array,
): number {
  let bone = indices[0];
  while (isSwung[bone] && bones[bones[bone].parent]) bone = bones[bone].parent;
  return dot(normal, subtract(position, bones[bone].position)) < 0 ? -1 : 1;
}

/** For each particle, how far under it the deepest pleat or layer that it carries lies. */
function depthsUnder({ sheet, isPinned }: DenseCloth, proxy: Proxy, cloth: readonly ClothPoint[]): Float32Array {
  const depths = new Float32Array(cloth.length);
  proxy.owners.forEach((owner, point) => {
    if (owner === NO_OWNER || isPinned[point]) return;
    const { indices, weights } = proxy.influencesOn(point);
    const blend = indices.reduce((sum, index, slot) => add(sum, scale(cloth[index].position, weights[slot])), ZERO);
    const offset = subtract(blend, pointAt(sheet.positions, point));
    indices.forEach((index, slot) => {
      if (weights[slot] > CARRYING_WEIGHT) depths[index] = Math.max(depths[index], dot(offset, cloth[index].outward));
    });
  });
  return depths;
}

function bodyUnder(
  dense: DenseCloth,
  selection: Selection,
  bones: readonly BoneDef[],
  rig: RigDef,
  cloth: readonly ClothPoint[],
  anchorBone: number,
  isSwung: boolean,
): Body {
  const free = dense.points.flatMap(({ skin }, point) => (dense.isPinned[point] ? [] : [skin]));
  const obstacles = chooseObstacles(
    rig,
    selection.bodies,
    swingingBones(bonesMoving(free), bones, dense.simulatedBones),
    cloth.map(({ position }): Vec3 => scale(position, rig.scale)),
  );
  // Hair that lies on a skirt would snag it.
  const kept = obstacles.filter(({ body }) => rig.bodies[body].isAnchor || selection.bodies.isListed || !isSwung);
  const clouds = skinClouds(dense.skinned, bones, dense.isSwungBone);
  return describeBody({ rig, bones, clouds }, selection.bodies, kept, cloth, anchorBone);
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
