import { type DescribedCloth, describeCloth, limitsOfPoints } from "../../cloth/describeCloth.js";
import { resolveFabric } from "../../cloth/fabrics.js";
import { pointAt } from "../../cloth/mesh/points.js";
import { type Proxy, buildProxy } from "../../cloth/mesh/proxy.js";
import type { Sheet } from "../../cloth/mesh/Sheet.js";
import { dot, scale, subtract } from "../../support/algebra.js";
import * as is from "../../support/checks.js";
import type { Vec3 } from "../../support/tuples.js";
import { MODEL_UNITS_PER_METER } from "../../support/units.js";
import type { PackedRecords } from "../../wasm/Layout.js";
import {
  ClothPoint,
  type GarmentParticleDef,
  type ObstacleDef,
  type SkinnedPoint,
  type Spoke,
  type WornParticle,
} from "../../wasm/records.generated.js";
import type { Workspace } from "../../wasm/Workspace.js";
import type { RigDef } from "../rig/RigDef.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import { type Body, describeBody } from "./body/describeBody.js";
import { SkinSamples } from "./body/SkinSamples.js";
import { chooseObstacles } from "./chooseObstacles.js";
import { type DenseCloth, bonesMoving, describeDense, hemSharesOf, vertexOn } from "./DenseCloth.js";
import { type DrawnVertices, bindVertices } from "./drawnVertices.js";
import { type Limits, findLimits, findTucked, fitsFigure } from "./findLimits.js";
import type { GarmentShape } from "./GarmentShape.js";
import { SHAPED_KEEP_SHAPE, describeKeepShape, holdOf, rigLookOf, stiffened } from "./keepShape.js";
import type { MeshAdapter } from "./MeshAdapter.js";
import { type Vertex, forApp, vertexIn } from "./region.js";
import { type Selection, select } from "./selection.js";

/** The coarse sheet's spacing is the side of a square, this many of which cover it: where bodies swing it, and elsewhere. */
const SWUNG_CELLS = 250;
const FREE_CELLS = 1200;

/** The margin of a particle that is to meet no capsule. It is finite, since the margins of an edge's ends are blended. */
const NO_CONTACT = -1e6;

/** Within this distance of a pin (model units), cloth is drawn partly with the skin, so that it never lags a seam. */
const SKIN_BLEND_DISTANCE = 3;

export interface GarmentPlan extends Omit<DescribedCloth, "pinDistances"> {
  /** What the options choose, and what the cloth is made of, which may be a little more. */
  readonly selection: Selection;
  readonly grownSelection: Selection;
  readonly sheet: Sheet;
  /** The vertex that each particle lies on, and how the particle is drawn. */
  readonly particles: readonly (GarmentParticleDef & { readonly vertex: Vertex })[];
  readonly spokes: PackedRecords<Spoke>;
  readonly drawn: DrawnVertices;
  readonly obstacles: readonly ObstacleDef[];
  /** The bone that the cloth mostly hangs from. */
  readonly anchorBone: number;
  /** The simulated bones that swing the cloth. */
  readonly swinging: ReadonlySet<number>;
  /** In model units. */
  readonly worn: readonly WornParticle[];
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
  const { isPinned, pinDistances, swing } = dense;
  const isSwung = swing.some((share) => share > 0.5);
  const spacing = selection.proxySpacing ?? Math.sqrt(dense.layers.area / (isSwung ? SWUNG_CELLS : FREE_CELLS));
  const proxy = buildProxy(space, dense.sheet, dense.layers, isPinned, spacing);
  const { sheet, origins } = proxy;
  if (selection.proxySpacing !== undefined && sheet.triangles.length === 0)
    throw new RangeError(`proxySpacing ${spacing} is too wide for this garment.`);

  const ownSkins = origins.map((point) => dense.skins.at(point));
  const unswung = origins.map((point, i) => (isPinned[point] || swing[point] > 0 ? undefined : ownSkins[i]));
  const found = findLimits(space, unswung, dense.skinned, bones, dense.simulatedBones);
  const keepShapes = keepShapesOf(shape, dense, proxy, found);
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

  const skins = ownSkins.map((skin, i) => withNormal(skin, pointAt(proxy.normals, i)));
  const facings = skins.map((skin) => facingOf(skin, bones, dense.isSwungBone));
  const cloth = skins.map(({ position, normal }, i) => ({ position, outward: scale(normal, facings[i]) }));
  const moving = bonesMoving(space, dense, "free");
  const anchorBone = bonesMoving(space, dense, "pinned")[0] ?? moving[0];
  const freeCloth = cloth.filter((_, i) => !isPinned[origins[i]]);
  const swinging = swingingBones(Array.from(moving), bones, dense.simulatedBones);
  const followsRig = isSwung && meanKeepShape > 0;
  const body = bodyUnder(space, dense, selection, bones, rig, freeCloth, swinging, anchorBone, followsRig);
  const depths = depthsUnder(space, dense, proxy, cloth);
  const insideOut = cloth.map(({ position, outward }) => ({ position, outward: scale(outward, -1) }));
  const heights = depthsUnder(space, dense, proxy, insideOut);
  // Cloth that fits the figure, or that is sewn on and that no rig swings, is stretched by the skin as its author meant.
  const followsSkin = origins.map((point, i) => (isPinned[point] ? !isSwung : Number.isFinite(found[i]?.backstop)));
  // A capsule holds the outermost of a bone's surfaces, and would push cloth out through one that lies over it.
  const isTucked = shape.maxDistance === undefined ? findTucked(space, sheet, found, facings) : [];
  const particles = def.particles.map((particle, i) => {
    const kept = describeKeepShape(keepShapes[i]);
    const margin = isTucked[i] ? NO_CONTACT : particle.margin + depths[i] * rig.scale;
    const shapeShare = followsSkin[i] ? 1 : kept.shapeShare;
    return { ...particle, ...kept, shapeShare, margin, normal: skins[i].normal, facing: facings[i] };
  });

  return {
    def: { ...def, particles, capsules: body.capsules },
    // The limit on a coarse sheet's viscosity spares its swing, which the spring has taken over.
    settings: { ...settings, viscosity: Math.max(settings.viscosity, fabric.viscosity * holdOf(meanKeepShape)) },
    selection,
    grownSelection: dense.selection,
    sheet,
    particles: origins.map((point, i) => ({
      vertex: vertexOn(dense, point),
      skin: skins[i],
      skinShare: Math.max(1 - pinDistances[point] / SKIN_BLEND_DISTANCE, holdOf(keepShapes[i])),
      followShare: isPinned[point] || swing[point] === 0 ? 1 : rigLookOf(keepShapes[i]),
      detailShare: followsSkin[i] ? 1 : rigLookOf(keepShapes[i]),
    })),
    spokes: proxy.spokes,
    drawn: bindVertices(space, dense, proxy, spacing),
    obstacles: body.obstacles,
    anchorBone,
    swinging,
    worn: cloth.map(({ outward }, i) => ({ outward, height: heights[i], depth: depths[i] })),
  };
}

function limitsOf<Mesh>(
  name: keyof Limits,
  shape: GarmentShape<Mesh>,
  { sheet, pointOf, region }: DenseCloth,
  { origins }: Proxy,
  found: readonly (Limits | undefined)[],
): Float32Array {
  const given = shape[name];
  if (given === undefined) return Float32Array.from(found, (limits) => limits?.[name] ?? Infinity);
  const all = limitsOfPoints(name, sheet.pointCount, pointOf, (i) =>
    typeof given === "function" ? given(forApp(vertexIn(region, i))) : given,
  );
  return Float32Array.from(origins, (point) => all[point]);
}

function keepShapesOf<Mesh>({ keepShape, maxDistance, partBones }: GarmentShape<Mesh>, dense: DenseCloth, { origins }: Proxy, found: readonly (Limits | undefined)[]): number[] {
  const check = (value: number): number => is.share("keepShape", value);
  const isShaped = partBones !== undefined || (maxDistance === undefined && fitsFigure(found));
  if (keepShape === undefined) return origins.map((point) => (dense.swing[point] > 0 || isShaped ? SHAPED_KEEP_SHAPE : 0));
  if (typeof keepShape === "function") return origins.map((point) => check(keepShape(forApp(vertexOn(dense, point)))));
  if (!Array.isArray(keepShape)) return origins.map(() => check(keepShape as number));
  if (keepShape.length !== 2)
    throw new RangeError(`keepShape must have two numbers, for the root and the hem, not ${keepShape.length}.`);
  const [root, hem] = [check(keepShape[0] as number), check(keepShape[1] as number)];
  const hemShares = hemSharesOf(dense);
  return origins.map((point) => root + (hem - root) * hemShares[point]);
}

/** A particle's skin, with the coarse sheet's normal on the side of the vertex's own. */
function withNormal({ position, normal: own, bones }: SkinnedPoint, normal: Vec3): SkinnedPoint {
  return { position, normal: dot(normal, own) < 0 ? scale(normal, -1) : normal, bones };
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
function depthsUnder(
  space: Workspace,
  { sheet, isPinned }: DenseCloth,
  proxy: Proxy,
  cloth: readonly ClothPoint[],
): Float32Array {
  return space.collect(Float32Array, (depths) =>
    space.run(
      "measureDepths",
      sheet.positions,
      isPinned,
      proxy.influences,
      space.lendRecords(ClothPoint, cloth),
      depths,
    ),
  );
}

function bodyUnder(
  space: Workspace,
  dense: DenseCloth,
  selection: Selection,
  bones: readonly BoneDef[],
  rig: RigDef,
  cloth: readonly ClothPoint[],
  swinging: ReadonlySet<number>,
  anchorBone: number,
  followsRig: boolean,
): Body {
  const obstacles = chooseObstacles(
    space,
    rig,
    selection.bodies,
    swinging,
    new Float32Array(cloth.flatMap(({ position }) => scale(position, rig.scale))),
  );
  // A rig that the cloth follows has met the other simulated bodies already, and hair that lay on the cloth would snag it.
  const kept = obstacles.filter(({ body }) => rig.bodies[body].isAnchor || selection.bodies.isListed || !followsRig);
  const skin = new SkinSamples(space, dense.skinned, bones, dense.isSwungBone);
  return describeBody(space, { rig, bones, skin }, selection.bodies, kept, cloth, anchorBone);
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
