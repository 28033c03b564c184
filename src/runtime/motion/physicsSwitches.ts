import { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { IMmdAnimation } from "babylon-mmd/esm/Loader/Animation/IMmdAnimation.js";

/** The share of keys that must be "off" before a motion is taken for an old one. */
const NEARLY_ALL = 0.9;

/**
 * Older MMD kept curve data in the bytes that later became each key's physics switch, and babylon-mmd loads those keys
 * as "off". Such a motion gives itself away by switching off bones that have no physics to switch.
 *
 * @param plainBones The names under which the motion finds the model's bones that carry no dynamic body.
 */
export function predatesPhysicsSwitches(animation: IMmdAnimation, plainBones: ReadonlySet<string>): boolean {
  if (!(animation instanceof MmdAnimationBase)) return false;
  let keys = 0;
  let off = 0;
  for (const { name, physicsToggles } of [...animation.boneTracks, ...animation.movableBoneTracks]) {
    if (!plainBones.has(name)) continue;
    keys += physicsToggles.length;
    for (const isOn of physicsToggles) if (!isOn) off++;
  }
  return off > NEARLY_ALL * keys;
}
