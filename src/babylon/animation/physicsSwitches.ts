// Older MMD kept curve data in the bytes that later became each key's physics switch, and babylon-mmd loads those keys
// as "off". Such a motion gives itself away by switching off bones that have no physics to switch.
import type { Animation } from "@babylonjs/core/Animations/animation.js";
import type { AnimationGroup } from "@babylonjs/core/Animations/animationGroup.js";
import type { IMmdAnimation } from "babylon-mmd/esm/Loader/Animation/IMmdAnimation.js";
import type { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { MmdModelAnimationContainer } from "babylon-mmd/esm/Loader/Animation/mmdModelAnimationContainer.js";
import type { IMmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import type { MmdCompositeAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdCompositeAnimation.js";
import { spanBindingsOf, storageOf } from "../privates.js";
import { unsubscribe } from "../Subscription.js";

/** The share of keys that must be "off" before a motion is taken for an old one. */
const NEARLY_ALL = 0.9;

/** What babylon-mmd's kinds of runtime animation have beyond their common interface. */
interface Binding extends IMmdRuntimeModelAnimation {
  /** Of a single motion: for each track, the bodies that it switches. */
  readonly boneToBodyBindIndexMap?: (readonly number[] | null)[];
}

/** @param plainBones The names under which the motion finds the model's bones that carry no dynamic body. */
export function predatesPhysicsSwitches(animation: IMmdAnimation, plainBones: ReadonlySet<string>): boolean {
  return areNearlyAllOff(
    switchesByBone(animation).flatMap(([name, switches]) => (plainBones.has(name) ? [switches] : [])),
  );
}

/** Cuts the motions that `isIgnored` picks off from the model's bodies. Each span of a composite is judged alone. */
export function disconnectSwitches(binding: Binding, isIgnored: (motion: IMmdAnimation) => boolean): void {
  const spans = spanBindingsOf(binding);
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

/**
 * The bodies that old motions switch through animation groups. A group writes `states` without passing through the
 * runtime, so it is known by its targets: babylon-mmd gives it one for each body, which holds a view of that body's state.
 */
export function bodiesOfOldGroups(
  groups: readonly AnimationGroup[],
  states: Uint8Array,
  isDynamic: (body: number) => boolean,
): number[] {
  return groups.flatMap(({ targetedAnimations }) => {
    const tracks = targetedAnimations.flatMap(({ animation, target }) => {
      const view = storageOf(target);
      return view instanceof Uint8Array && view.buffer === states.buffer ? [{ body: view.byteOffset, animation }] : [];
    });
    const plainKeys = tracks.flatMap(({ body, animation }) => (isDynamic(body) ? [] : [switchesOf(animation)]));
    return areNearlyAllOff(plainKeys) ? tracks.map(({ body }) => body) : [];
  });
}

function areNearlyAllOff(tracks: readonly (Uint8Array | number[])[]): boolean {
  let keys = 0;
  let off = 0;
  for (const switches of tracks) {
    keys += switches.length;
    for (const isOn of switches) if (!isOn) off++;
  }
  return off > NEARLY_ALL * keys;
}

/** A container's keys are additive: 0 is on, and −1 is off. */
function switchesOf(track: Animation): number[] {
  return track.getKeys().map(({ value }) => 1 + (value as number));
}

/** Kinds are told apart by shape, as importing the container's class would add Babylon's animations to every app. */
function switchesByBone(animation: IMmdAnimation): [bone: string, switches: Uint8Array | number[]][] {
  if ("movableBoneTracks" in animation) {
    const { boneTracks, movableBoneTracks } = animation as MmdAnimationBase;
    return [...boneTracks, ...movableBoneTracks].map(({ name, physicsToggles }) => [name, physicsToggles]);
  }
  if (!("bonePhysicsToggleAnimations" in animation)) return [];
  const container = animation as MmdModelAnimationContainer;
  return container.bonePhysicsToggleAnimations.map((track, i) => [
    container.bonePhysicsToggleAnimationBindMap[i],
    switchesOf(track),
  ]);
}
