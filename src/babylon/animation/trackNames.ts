import type { IMmdAnimation } from "babylon-mmd/esm/Loader/Animation/IMmdAnimation.js";
import type { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { MmdModelAnimationContainer } from "babylon-mmd/esm/Loader/Animation/mmdModelAnimationContainer.js";

/** The names of a motion's tracks, for each of a binding's lists and in its order. */
export type TrackNames = Readonly<Record<"bones" | "movableBones" | "bodies" | "morphs" | "ik", readonly string[]>>;

/** Returns the names in a plain motion or a container, which are told apart by shape; undefined for any other kind. */
export function trackNamesOf(animation: IMmdAnimation): TrackNames | undefined {
  if ("movableBoneTracks" in animation) {
    const { boneTracks, movableBoneTracks, morphTracks, propertyTrack } = animation as MmdAnimationBase;
    const [bones, movableBones, morphs] = [boneTracks, movableBoneTracks, morphTracks].map((tracks) =>
      tracks.map(({ name }) => name),
    );
    return { bones, movableBones, bodies: [...bones, ...movableBones], morphs, ik: propertyTrack.ikBoneNames };
  }
  if (!("bonePhysicsToggleAnimations" in animation)) return undefined;
  const container = animation as MmdModelAnimationContainer;
  return {
    bones: container.boneRotationAnimationBindMap,
    movableBones: container.bonePositionAnimationBindMap,
    bodies: container.bonePhysicsToggleAnimationBindMap,
    morphs: container.morphAnimationBindMap,
    ik: container.propertyAnimationBindMap,
  };
}
