import type { KeyStore } from "../animation/KeyStore.js";
import { TrackSampler } from "../animation/TrackSampler.js";
import type { InputPose } from "../skeleton/InputPose.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import type { ClipMotion } from "./ClipMotion.js";
import type { Mask } from "./masks.js";

/** The keys of an IK chain's switch or a rigid body's. Each holds until the next. */
export interface SwitchTrack {
  /** The chain's place in `ikSolverStates`, or the body's in `rigidBodyStates`. */
  readonly target: number;
  readonly frames: Uint32Array;
  readonly states: Uint8Array;
}

/** The tracks of a motion that pass a mask, ready to be mixed. Clips may share them, since they hold no time. */
export class ClipTracks {
  readonly motion: ClipMotion;
  readonly mask: Mask;
  readonly sampler: TrackSampler;
  /** Whether they can move any bone, by its keys, a morph or an IK switch. */
  readonly movesBones: boolean;
  readonly movedBones: Int32Array;
  readonly morphs: Int32Array;
  readonly ikSwitches: readonly SwitchTrack[];
  readonly bodySwitches: readonly SwitchTrack[];
  /** The number of clips that play them. */
  users = 0;

  constructor(motion: ClipMotion, mask: Mask, input: InputPose, store: KeyStore) {
    const { keyframes, binding } = motion;
    const { boneTracks, movableBoneTracks, morphTracks, propertyTrack } = keyframes;
    const { def, hierarchy } = input.skeleton;
    const sampler = new TrackSampler(input, store);
    const bones = mask.bones && new Set(hierarchy.subtrees(mask.bones));
    const passes = (bone: number): boolean => bone !== NO_BONE && (bones?.has(bone) ?? true);

    // Of two tracks with one target, the later wins, as it does on the timeline.
    const trackOfBone = new Map(binding.bones.map((bone, index) => [bone, index]));
    const moved: number[] = [];
    const bodySwitches: SwitchTrack[] = [];
    for (const [bone, index] of trackOfBone) {
      if (!passes(bone)) continue;
      const movable = index < boneTracks.length ? undefined : movableBoneTracks[index - boneTracks.length];
      const track = movable ?? boneTracks[index];
      sampler.addRotations(bone, track);
      if (movable) sampler.addPositions(bone, movable);
      if (movable) moved.push(bone);
      const { frameNumbers: frames, physicsToggles: states } = track;
      if (states.length > 0)
        for (const target of binding.bodies[index] ?? []) bodySwitches.push({ target, frames, states });
    }

    const trackOfMorph = new Map(
      morphTracks.flatMap((track, i) => (binding.morphs[i] ?? []).map((morph) => [morph, track])),
    );
    for (const [morph, track] of trackOfMorph) {
      if (mask.morphs?.includes(morph) ?? true) sampler.addWeights(morph, track);
      else trackOfMorph.delete(morph);
    }

    const goals = def.bones.flatMap(({ ik }, bone) => (ik ? [bone] : []));
    const frames = propertyTrack.frameNumbers;
    this.ikSwitches = [...new Map(Array.from(binding.ikSwitches, (target, index) => [target, index]))]
      .filter(([target]) => frames.length > 0 && passes(goals[target] ?? NO_BONE))
      .map(([target, index]) => ({ target, frames, states: propertyTrack.getIkState(index) }));
    this.motion = motion;
    this.mask = mask;
    this.sampler = sampler;
    this.movedBones = Int32Array.from(moved);
    this.morphs = Int32Array.from(trackOfMorph.keys());
    this.bodySwitches = bodySwitches;
    this.movesBones =
      binding.bones.some(passes) ||
      this.ikSwitches.length > 0 ||
      def.boneMorphs.some(({ morph }) => trackOfMorph.has(morph));
  }
}
