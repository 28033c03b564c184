import type { Model } from "../frame/Model.js";
import type { Motion } from "../frame/Timeline.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import type { BoneTrack, Keyframes, TrackBinding } from "./Keyframes.js";
import type { KeyStore } from "./KeyStore.js";
import { lastKeyAt } from "./lastKeyAt.js";
import { TrackSampler } from "./TrackSampler.js";

/** The physics switch of a bone's track, and the bodies on that bone. */
interface BodySwitch {
  /** The sampler's rotation track; or −1 if all keys agree, as they mostly do. */
  readonly track: number;
  readonly states: BoneTrack["physicsToggles"];
  readonly bodies: readonly number[];
}

/** A motion's keys, bound to one model. Sampling it sets the model's input pose, morph weights and switches. */
export class KeyframeMotion implements Motion {
  /** The bones whose rotations the motion sets. */
  readonly turnedBones: Int32Array;
  /** The bones whose positions the motion sets. */
  readonly movedBones: Int32Array;
  /**
   * The model's visibility at the frame last sampled, which is for the renderer to show; undefined if it has no keys.
   */
  visibility: number | undefined;
  private readonly model: Model;
  private readonly keyframes: Keyframes;
  private readonly sampler: TrackSampler;
  private readonly switches: BodySwitch[] = [];
  /** The morphs that are keyed, and the sampler's weight track for each. */
  private readonly morphs: number[] = [];
  private readonly weightTracks: number[] = [];
  /** The IK switches that are keyed, and the keys of each. */
  private readonly ikSwitches: readonly { readonly chain: number; readonly states: ArrayLike<number> }[];
  private isDisposed = false;

  constructor(model: Model, keyframes: Keyframes, binding: TrackBinding, store: KeyStore) {
    const { boneTracks, movableBoneTracks, morphTracks } = keyframes;
    const sampler = new TrackSampler(model.input, store);
    const turned: number[] = [];
    const moved: number[] = [];
    [...boneTracks, ...movableBoneTracks].forEach((track, index) => {
      const bone = binding.bones[index];
      if (bone === NO_BONE) return;
      sampler.addRotations(bone, track);
      const [states, bodies] = [track.physicsToggles, binding.bodies[index]];
      if (bodies?.length && states.length > 0)
        this.switches.push({ track: states.includes(1 - states[0]) ? turned.length : -1, states, bodies });
      turned.push(bone);
      if (index < boneTracks.length) return;
      sampler.addPositions(bone, movableBoneTracks[index - boneTracks.length]);
      moved.push(bone);
    });
    morphTracks.forEach((track, index) => {
      const morphs = binding.morphs[index];
      if (!morphs) return;
      const weightTrack = sampler.addWeights(morphs[0], track);
      this.morphs.push(...morphs);
      this.weightTracks.push(...morphs.map(() => weightTrack));
    });
    this.ikSwitches = Array.from(binding.ikSwitches).flatMap((chain, i) =>
      chain < 0 ? [] : [{ chain, states: keyframes.propertyTrack.getIkState(i) }],
    );
    this.turnedBones = Int32Array.from(turned);
    this.movedBones = Int32Array.from(moved);
    this.model = model;
    this.keyframes = keyframes;
    this.sampler = sampler;
  }

  duration(): number {
    return this.keyframes.endFrame;
  }

  sample(frameTime: number): void {
    if (this.isDisposed) throw new Error("This runtime animation has been destroyed.");
    this.sampler.sample(frameTime);
    this.model.morphs.setEach(this.morphs, this.weightTracks, this.sampler.weights);
    this.applyBodySwitches();
    this.applyProperties(frameTime);
  }

  /** Frees the kernel's copy of the keys. Calling it again does nothing. */
  dispose(): void {
    if (!this.isDisposed) this.sampler.dispose();
    this.isDisposed = true;
  }

  private applyBodySwitches(): void {
    const { rigidBodyStates } = this.model;
    const switches = this.switches;
    for (let k = 0; k < switches.length; k++) {
      const { track, states, bodies } = switches[k];
      const state = states[track < 0 ? 0 : this.sampler.currentKey(track)];
      for (let i = 0; i < bodies.length; i++) rigidBodyStates[bodies[i]] = state;
    }
  }

  private applyProperties(frameTime: number): void {
    const track = this.keyframes.propertyTrack;
    if (track.frameNumbers.length === 0) return;
    const key = lastKeyAt(track.frameNumbers, frameTime);
    this.visibility = track.visibles[key];
    const { ikSolverStates } = this.model;
    const switches = this.ikSwitches;
    for (let i = 0; i < switches.length; i++) ikSolverStates[switches[i].chain] = switches[i].states[key];
  }
}
