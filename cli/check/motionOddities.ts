import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import { isLegacyMotion } from "../../src/mmd/legacyMotions.js";
import { NAME_BYTES, createNameFinder } from "../../src/mmd/vmdNames.js";
import type { MotionFile } from "../files/inputs.js";
import type { RunningModel } from "../startModel.js";
import { type Oddity, among } from "./Oddity.js";
import type { ReadRig } from "./readRig.js";

export function motionOddities({ model }: RunningModel, { bones }: ReadRig, file: MotionFile): Oddity[] {
  const motion = model.currentAnimation!.animation as MmdAnimation;
  const odd = among([...motion.boneTracks, ...motion.movableBoneTracks]);
  const names = bones.map(({ name }) => name);
  const find = createNameFinder(names, NAME_BYTES.track);
  const isKnown = (name: string): boolean => find(name).length > 0;
  const isPlain = (name: string): boolean => isKnown(name) && bones[find(name)[0]].movers.length === 0;
  const oddFile = among([{ name: file.path }]);
  const isOld = isLegacyMotion([...motion.boneTracks, ...motion.movableBoneTracks], isPlain);
  return [
    odd(
      "unknown-bone",
      "Bones in the motion that the model lacks",
      "Their keys are ignored.",
      ({ name }) => !isKnown(name),
    ),
    odd(
      isOld ? "old-switches" : "switched-off",
      "Simulated bones whose keys switch physics off",
      isOld
        ? "The motion is older than those switches, so they are ignored."
        : "They follow the motion while they are off.",
      ({ name, physicsToggles }) => isKnown(name) && !isPlain(name) && physicsToggles.includes(0),
    ),
    oddFile(
      "ends-hidden",
      "Motions that end with the model hidden",
      "A next motion without visibility keys shows it again. Under babylon-mmd it stays hidden.",
      () => motion.propertyTrack.visibles.at(-1) === 0,
    ),
    oddFile(
      "first-vmd-format",
      "Motions in VMD's first format",
      'An app needs import "yuremono/readers" to load them.',
      () => file.hasFirstFormat,
    ),
  ];
}
