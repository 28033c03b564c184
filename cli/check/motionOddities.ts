import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import { isLegacyMotion } from "../../src/mmd/legacyMotions.js";
import type { RunningModel } from "../startModel.js";
import { type Oddity, among } from "./Oddity.js";
import type { ReadRig } from "./readRig.js";

export function motionOddities({ model }: RunningModel, { bones }: ReadRig): Oddity[] {
  const motion = model.currentAnimation!.animation as MmdAnimation;
  const odd = among([...motion.boneTracks, ...motion.movableBoneTracks]);
  const known = new Set(bones.map(({ name }) => name));
  const plain = new Set(bones.filter(({ movers }) => movers.length === 0).map(({ name }) => name));
  const isOld = isLegacyMotion([...motion.boneTracks, ...motion.movableBoneTracks], plain);
  return [
    odd(
      "unknown-bone",
      "Bones in the motion that the model lacks",
      "Their keys are ignored.",
      ({ name }) => !known.has(name),
    ),
    odd(
      isOld ? "old-switches" : "switched-off",
      "Simulated bones whose keys switch physics off",
      isOld
        ? "The motion is older than those switches, so they are ignored."
        : "They follow the motion while they are off.",
      ({ name, physicsToggles }) => known.has(name) && !plain.has(name) && physicsToggles.includes(0),
    ),
  ];
}
