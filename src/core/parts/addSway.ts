import { quote } from "../../support/text.js";
import type { ModelPhysics } from "../rig/ModelPhysics.js";
import type { Rig } from "../rig/Rig.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import { describeSway } from "./describeSway.js";
import { ModelPart, type PartOwner } from "./ModelPart.js";

/**
 * Makes a part that swings these bones and all below them. Its bodies are a rig of their own beside the model's, so the
 * lists that follow the model's file keep their lengths.
 *
 * @param requirePhysics Returns the model's physics, or throws an error that says why it has none.
 */
export function addSway<Bone>(
  tops: readonly number[],
  bones: readonly Bone[],
  requirePhysics: () => ModelPhysics,
): ModelPart<Bone> {
  const physics = requirePhysics();
  const { skeleton, def } = physics.rig;
  const { hierarchy } = skeleton;
  const chosen = new Set(hierarchy.subtrees(tops));
  // A top may lie below another, and must not come before its parent.
  const members = hierarchy.subtrees(tops.filter((top) => !chosen.has(hierarchy.parentOf(top))).sort(rising));
  const nameOf = (bone: number): string => quote(skeleton.def.bones[bone].name);
  const simulated = new Set(
    physics.ownRigs.flatMap(({ def }) => def.bodies.flatMap(({ isAnchor, bone }) => (isAnchor ? [] : [bone]))),
  );
  const findSimulated = hierarchy.searchUp((bone) => simulated.has(bone));
  for (const bone of members) {
    const swinging = findSimulated(bone);
    if (swinging === NO_BONE) continue;
    const how = swinging === bone ? "already swings" : `hangs from ${nameOf(swinging)}, which already swings`;
    throw new RangeError(`sway is for bones that physics does not move, and ${nameOf(bone)} ${how}.`);
  }
  const sway = describeSway(members, skeleton, def);
  if (sway.bodies.length === 0)
    throw new RangeError(`sway needs a bone that has a length, and all below ${nameOf(members[0])} lie in one place.`);

  const rig = physics.addRig(sway);
  let isDisposed = false;
  const owner: PartOwner<Bone> = {
    bones,
    get rig(): Rig {
      requirePhysics();
      if (isDisposed) throw new Error("The part has been disposed.");
      return rig;
    },
    getBodies: () => physics.rigWorld.environment.bodiesOf(owner.rig),
    dispose() {
      isDisposed = true;
      physics.removeRig(rig);
    },
  };
  const bodies = [...sway.bodies.keys()].filter((body) => !sway.bodies[body].isAnchor);
  return new ModelPart(owner, "custom", members.sort(rising), bodies);
}

function rising(a: number, b: number): number {
  return a - b;
}
