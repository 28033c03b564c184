// Finds the physics switches in each of babylon-mmd's kinds of animation, so that those of legacy motions can be
// ignored.
import type { Animation } from "@babylonjs/core/Animations/animation.js";
import type { AnimationGroup } from "@babylonjs/core/Animations/animationGroup.js";
import type { IMmdAnimation } from "babylon-mmd/esm/Loader/Animation/IMmdAnimation.js";
import type { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { MmdModelAnimationContainer } from "babylon-mmd/esm/Loader/Animation/mmdModelAnimationContainer.js";
import type { IMmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import { type VmdBoneTrack, areLegacySwitches } from "../../mmd/legacyMotions.js";
import { storageOf } from "../privates.js";

/** What babylon-mmd's kinds of runtime animation have beyond their common interface. */
interface Binding extends IMmdRuntimeModelAnimation {
  /** For each track of a single motion, the bodies that it switches. */
  readonly boneToBodyBindIndexMap?: (readonly number[] | null)[];
}

/** Cuts a single motion off from the model's bodies. */
export function disconnectSwitches(binding: Binding): void {
  binding.boneToBodyBindIndexMap?.fill(null);
}

/**
 * Returns the bodies that legacy motions switch through animation groups. A group writes `states` without passing
 * through the runtime, so it is known by its targets: babylon-mmd gives it one for each body, with a view of its state.
 */
export function bodiesOfLegacyGroups(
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
    return areLegacySwitches(plainKeys) ? tracks.map(({ body }) => body) : [];
  });
}

/** Returns the switches of a container's track, whose keys are additive: 0 is on, and −1 is off. */
function switchesOf(track: Animation): number[] {
  return track.getKeys().map(({ value }) => 1 + (value as number));
}

/**
 * Returns an animation's bone tracks. Its kind is told by its shape, since importing the container's class would add
 * Babylon's animations to every app.
 */
export function boneTracksOf(animation: IMmdAnimation): VmdBoneTrack[] {
  if ("movableBoneTracks" in animation) {
    const { boneTracks, movableBoneTracks } = animation as MmdAnimationBase;
    return [...boneTracks, ...movableBoneTracks];
  }
  if (!("bonePhysicsToggleAnimations" in animation)) return [];
  const container = animation as MmdModelAnimationContainer;
  return container.bonePhysicsToggleAnimations.map((track, i) => ({
    name: container.bonePhysicsToggleAnimationBindMap[i],
    physicsToggles: switchesOf(track),
  }));
}
