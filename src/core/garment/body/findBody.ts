// What of its wearer a garment hangs from, replaces and keeps off.
import { scale } from "../../../support/algebra.js";
import type { ClothPoint } from "../../../wasm/records.generated.js";
import type { Workspace } from "../../../wasm/Workspace.js";
import type { RigDef } from "../../rig/RigDef.js";
import type { BoneDef } from "../../skeleton/SkeletonDef.js";
import { climbWhile } from "../ancestry.js";
import { chooseObstacles } from "../chooseObstacles.js";
import { type DenseCloth, bonesMoving } from "../DenseCloth.js";
import { type Body, describeBody } from "./describeBody.js";
import { SkinSamples } from "./SkinSamples.js";

export interface FoundBody extends Body {
  /** The bone that the cloth mostly hangs from. */
  readonly anchorBone: number;
  /** The simulated bones that swing the cloth. */
  readonly swinging: ReadonlySet<number>;
}

/**
 * @param cloth The free particles.
 * @param followsRig Rigid bodies swing the cloth, and it keeps some of their shape.
 */
export function findBody(
  space: Workspace,
  dense: DenseCloth,
  bones: readonly BoneDef[],
  rig: RigDef,
  cloth: readonly ClothPoint[],
  followsRig: boolean,
): FoundBody {
  const { bodies } = dense.selection;
  const moving = bonesMoving(space, dense, "free");
  const anchorBone = bonesMoving(space, dense, "pinned")[0] ?? moving[0];
  const swinging = swingingBones(Array.from(moving), bones, dense.simulatedBones);
  const points = new Float32Array(cloth.flatMap(({ position }) => scale(position, rig.scale)));
  const obstacles = chooseObstacles(space, rig, bodies, swinging, points);
  // A rig that the cloth follows has met the other simulated bodies already, and hair that lay on the cloth would snag it.
  const kept = obstacles.filter(({ body }) => rig.bodies[body].isAnchor || bodies.isListed || !followsRig);
  const skin = new SkinSamples(space, dense.skinned, bones, dense.isSwungBone);
  return { ...describeBody(space, { rig, bones, skin }, bodies, kept, cloth, anchorBone), anchorBone, swinging };
}

/** The simulated bones that move the cloth, with the rest of their chains: links and end weights may have no vertices. */
function swingingBones(
  moving: readonly number[],
  bones: readonly BoneDef[],
  simulated: ReadonlySet<number>,
): Set<number> {
  const chainOf = (bone: number): number => climbWhile(bones, bone, (link) => simulated.has(bones[link].parent));
  const chains = new Set(moving.map(chainOf));
  return new Set([...simulated].filter((bone) => chains.has(chainOf(bone))));
}
