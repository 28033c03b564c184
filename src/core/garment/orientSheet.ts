// Which side of a coarse sheet is its outside, and how much of the dense cloth lies on each side.
import { pointAt } from "../../cloth/mesh/points.js";
import type { Proxy } from "../../cloth/mesh/proxy.js";
import { dot, scale, subtract } from "../../support/algebra.js";
import type { Vec3 } from "../../support/tuples.js";
import { ClothPoint, type SkinnedPoint, type WornParticle } from "../../wasm/records.generated.js";
import type { Workspace } from "../../wasm/Workspace.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import { climbWhile } from "./ancestry.js";
import type { DenseCloth } from "./DenseCloth.js";

/** Lengths are in model units. */
export interface OrientedParticle extends ClothPoint, WornParticle {
  readonly skin: SkinnedPoint;
  /** The sign that turns the skin's normal outwards. */
  readonly facing: number;
}

export function orientSheet(
  space: Workspace,
  dense: DenseCloth,
  proxy: Proxy,
  bones: readonly BoneDef[],
): OrientedParticle[] {
  const particles = proxy.origins.map((point, i) => {
    const skin = withNormal(dense.skins.at(point), pointAt(proxy.normals, i));
    const facing = facingOf(skin, bones, dense.isSwungBone);
    return { skin, facing, position: skin.position, outward: scale(skin.normal, facing) };
  });
  const depths = depthsUnder(space, dense, proxy, particles);
  const insideOut = particles.map(({ position, outward }) => ({ position, outward: scale(outward, -1) }));
  const heights = depthsUnder(space, dense, proxy, insideOut);
  return particles.map((particle, i) => ({ ...particle, depth: depths[i], height: heights[i] }));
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
  const bone = climbWhile(bones, indices[0], (bone) => !!isSwung[bone]);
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
