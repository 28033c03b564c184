// Older MMD kept curve data in the bytes that later became each key's physics switch, and babylon-mmd loads those keys
// as "off". Such a motion gives itself away by switching off bones that have no physics to switch.
import type { IMmdAnimation } from "babylon-mmd/esm/Loader/Animation/IMmdAnimation.js";
import type { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { MmdModelAnimationContainer } from "babylon-mmd/esm/Loader/Animation/mmdModelAnimationContainer.js";
import type { IMmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import type { MmdCompositeAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdCompositeAnimation.js";
import { unsubscribe } from "../playback/Subscription.js";

/** The share of keys that must be "off" before a motion is taken for an old one. */
const NEARLY_ALL = 0.9;

/** What babylon-mmd's kinds of runtime animation have beyond their common interface. */
interface Binding extends IMmdRuntimeModelAnimation {
  /** Of a single motion: for each track, the bodies that it switches. */
  readonly boneToBodyBindIndexMap?: (readonly number[] | null)[];
  /** Of a composite: the binding of each span. */
  readonly _runtimeAnimations?: readonly (Binding | null)[];
}

/** @param plainBones The names under which the motion finds the model's bones that carry no dynamic body. */
export function predatesPhysicsSwitches(animation: IMmdAnimation, plainBones: ReadonlySet<string>): boolean {
  let keys = 0;
  let off = 0;
  for (const [name, switches] of switchesByBone(animation)) {
    if (!plainBones.has(name)) continue;
    keys += switches.length;
    for (const isOn of switches) if (!isOn) off++;
  }
  return off > NEARLY_ALL * keys;
}

/** Cuts the motions that `isIgnored` picks off from the model's bodies. Each span of a composite is judged alone. */
export function disconnectSwitches(binding: Binding, isIgnored: (motion: IMmdAnimation) => boolean): void {
  const spans = binding._runtimeAnimations;
  if (!spans) {
    if (isIgnored(binding.animation)) binding.boneToBodyBindIndexMap?.fill(null);
    return;
  }
  const judge = (span: Binding | null | undefined): void => {
    if (span) disconnectSwitches(span, isIgnored);
  };
  spans.forEach(judge);
  // The composite's own observer is the earlier one, and has bound the new span by then.
  const observer = (binding.animation as MmdCompositeAnimation).onSpanAddedObservable.add(() => judge(spans.at(-1)));
  const dispose = binding.dispose?.bind(binding);
  binding.dispose = () => {
    unsubscribe(observer);
    dispose?.();
  };
}

/** Kinds are told apart by shape, as importing the container's class would add Babylon's animations to every app. */
function switchesByBone(animation: IMmdAnimation): [bone: string, switches: Uint8Array | number[]][] {
  if ("movableBoneTracks" in animation) {
    const { boneTracks, movableBoneTracks } = animation as MmdAnimationBase;
    return [...boneTracks, ...movableBoneTracks].map(({ name, physicsToggles }) => [name, physicsToggles]);
  }
  if (!("bonePhysicsToggleAnimations" in animation)) return [];
  const container = animation as MmdModelAnimationContainer;
  // A container's keys are additive: 0 is on, and −1 is off.
  return container.bonePhysicsToggleAnimations.map((track, i) => [
    container.bonePhysicsToggleAnimationBindMap[i],
    track.getKeys().map(({ value }) => 1 + (value as number)),
  ]);
}
