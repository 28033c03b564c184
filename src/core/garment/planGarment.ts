import { type DescribedCloth, describeCloth } from "../../cloth/describeCloth.js";
import { resolveFabric } from "../../cloth/fabrics.js";
import { buildProxy } from "../../cloth/mesh/proxy.js";
import type { Sheet } from "../../cloth/mesh/Sheet.js";
import { MODEL_UNITS_PER_METER } from "../../support/units.js";
import type { PackedRecords } from "../../wasm/Layout.js";
import type { GarmentParticleDef, Spoke, WornParticle } from "../../wasm/records.generated.js";
import type { Workspace } from "../../wasm/Workspace.js";
import type { RigDef } from "../rig/RigDef.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import { type FoundBody, findBody } from "./body/findBody.js";
import { describeDense, vertexOn } from "./DenseCloth.js";
import { type DrawnVertices, bindVertices } from "./drawnVertices.js";
import { findLimits, findTucked } from "./findLimits.js";
import type { GarmentShape } from "./GarmentShape.js";
import { describeKeepShape, holdOf, rigLookOf, stiffened } from "./keepShape.js";
import type { MeshAdapter } from "./MeshAdapter.js";
import { orientSheet } from "./orientSheet.js";
import { keepShapesOf, limitsOf } from "./particleOptions.js";
import type { Vertex } from "./region.js";
import { type Selection, select } from "./selection.js";

/** The coarse sheet's spacing is the side of a square, this many of which cover it: where bodies swing it, and elsewhere. */
const SWUNG_CELLS = 250;
const FREE_CELLS = 1200;

/** The margin of a particle that is to meet no capsule. It is finite, since the margins of an edge's ends are blended. */
const NO_CONTACT = -1e6;

/** Within this distance of a pin (model units), cloth is drawn partly with the skin, so that it never lags a seam. */
const SKIN_BLEND_DISTANCE = 3;

export interface GarmentPlan extends Omit<DescribedCloth, "pinDistances">, Omit<FoundBody, "capsules"> {
  /** What the options choose, and what the cloth is made of, which may be a little more. */
  readonly selection: Selection;
  readonly grownSelection: Selection;
  readonly sheet: Sheet;
  /** The vertex that each particle lies on, and how the particle is drawn. */
  readonly particles: readonly (GarmentParticleDef & { readonly vertex: Vertex })[];
  readonly spokes: PackedRecords<Spoke>;
  readonly drawn: DrawnVertices;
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
  if (shape.partBones && selection.meshes.every(({ corners }) => corners.length === 0)) {
    const isNarrowed = shape.material !== undefined || shape.vertices !== undefined;
    throw new RangeError(
      isNarrowed
        ? "The garment has no triangles: none of the part's is in the chosen material or vertices."
        : "The garment has no triangles: none has weight on the part's bones at all three corners. Try a material.",
    );
  }
  const dense = describeDense(space, selection, bones, rig, shape.material !== undefined);
  const { isPinned, pinDistances, swing } = dense;
  const isSwung = swing.some((share) => share > 0.5);
  const spacing = selection.proxySpacing ?? Math.sqrt(dense.layers.area / (isSwung ? SWUNG_CELLS : FREE_CELLS));
  const proxy = buildProxy(space, dense.sheet, dense.layers, isPinned, spacing);
  const { sheet, origins } = proxy;
  if (selection.proxySpacing !== undefined && sheet.triangles.length === 0)
    throw new RangeError(`proxySpacing ${spacing} is too wide for this garment.`);

  const unswung = origins.map((point) => (isPinned[point] || swing[point] > 0 ? undefined : dense.skins.at(point)));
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

  const worn = orientSheet(space, dense, proxy, bones);
  const free = worn.filter((_, i) => !isPinned[origins[i]]);
  const { capsules, ...body } = findBody(space, dense, bones, rig, free, isSwung && meanKeepShape > 0);
  // Cloth that fits the figure, or that is sewn on and that no rig swings, is stretched by the skin as its author meant.
  const followsSkin = origins.map((point, i) => (isPinned[point] ? !isSwung : Number.isFinite(found[i]?.backstop)));
  const limbWeight = origins.reduce((sum, point) => sum + (isPinned[point] ? 0 : (1 - swing[point]) / free.length), 0);
  const facings = worn.map(({ facing }) => facing);
  // A capsule holds the outermost of a bone's surfaces, and would push cloth out through one that lies over it.
  const isTucked = shape.maxDistance === undefined ? findTucked(space, sheet, found, facings) : [];
  const particles = def.particles.map((particle, i) => {
    const { skin, facing, depth } = worn[i];
    const kept = describeKeepShape(keepShapes[i], limbWeight);
    const margin = isTucked[i] ? NO_CONTACT : particle.margin + depth * rig.scale;
    const shapeShare = followsSkin[i] ? 1 : kept.shapeShare;
    return { ...particle, ...kept, shapeShare, margin, normal: skin.normal, facing };
  });

  return {
    def: { ...def, particles, capsules },
    // The limit on a coarse sheet's viscosity spares its swing, which the spring has taken over.
    settings: { ...settings, viscosity: Math.max(settings.viscosity, fabric.viscosity * holdOf(meanKeepShape)) },
    selection,
    grownSelection: dense.selection,
    sheet,
    particles: origins.map((point, i) => ({
      vertex: vertexOn(dense, point),
      skin: worn[i].skin,
      skinShare: Math.max(1 - pinDistances[point] / SKIN_BLEND_DISTANCE, holdOf(keepShapes[i])),
      followShare: isPinned[point] || swing[point] === 0 ? 1 : rigLookOf(keepShapes[i]),
      detailShare: followsSkin[i] ? 1 : rigLookOf(keepShapes[i]),
    })),
    spokes: proxy.spokes,
    drawn: bindVertices(space, dense, proxy, spacing),
    ...body,
    worn,
  };
}
