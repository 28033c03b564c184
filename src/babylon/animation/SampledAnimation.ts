import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { IMmdBoneAnimationTrack } from "babylon-mmd/esm/Loader/Animation/IMmdAnimationTrack.js";
import type { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { ILogger } from "babylon-mmd/esm/Loader/Parser/ILogger.js";
import type { IMmdRuntimeModelAnimationWithBindingInfo } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import type { MmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.pure.js";
import type { IMmdModel } from "babylon-mmd/esm/Runtime/IMmdModel.js";
import type { IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import type { LinkedBones } from "../model/LinkedBones.js";
import type { Player } from "../../core/animation/Player.js";

interface BoneTrack {
  readonly track: IMmdBoneAnimationTrack;
  readonly bone: number;
  /** Its place in `boneToBodyBindIndexMap`. */
  readonly slot: number;
}

/** An `MmdAnimation` that the kernel samples. babylon-mmd's own binding says which track drives what. */
export class SampledAnimation implements IMmdRuntimeModelAnimationWithBindingInfo {
  readonly animation: MmdAnimationBase;
  readonly boneBindIndexMap: MmdRuntimeModelAnimation["boneBindIndexMap"];
  readonly movableBoneBindIndexMap: MmdRuntimeModelAnimation["movableBoneBindIndexMap"];
  readonly morphBindIndexMap: MmdRuntimeModelAnimation["morphBindIndexMap"];
  readonly ikSolverBindIndexMap: Int32Array;
  readonly boneToBodyBindIndexMap: MmdRuntimeModelAnimation["boneToBodyBindIndexMap"];

  readonly #binding: MmdRuntimeModelAnimation;
  readonly #model: IMmdModel;
  readonly #meshes: readonly Mesh[];
  readonly #linkedBones: LinkedBones;
  readonly #player: Player;
  /** In the player's order. */
  readonly #boneTracks: BoneTrack[] = [];
  readonly #morphTargets: (readonly number[])[] = [];
  readonly #turnedBones: Int32Array;
  readonly #movedBones: Int32Array;
  #isDisposed = false;

  constructor(binding: MmdRuntimeModelAnimation, model: IMmdModel, linkedBones: LinkedBones, player: Player) {
    const { animation } = binding;
    this.animation = animation;
    this.boneBindIndexMap = binding.boneBindIndexMap;
    this.movableBoneBindIndexMap = binding.movableBoneBindIndexMap;
    this.morphBindIndexMap = binding.morphBindIndexMap;
    this.ikSolverBindIndexMap = binding.ikSolverBindIndexMap;
    this.boneToBodyBindIndexMap = binding.boneToBodyBindIndexMap;
    this.#binding = binding;
    this.#model = model;
    this.#meshes = model.mesh.metadata.meshes;
    this.#linkedBones = linkedBones;
    this.#player = player;

    const indices = new Map<IMmdRuntimeLinkedBone | null, number>(
      model.runtimeBones.map(({ linkedBone }, i) => [linkedBone, i]),
    );
    const bindRotations = (
      track: IMmdBoneAnimationTrack,
      linkedBone: IMmdRuntimeLinkedBone | null,
      slot: number,
    ): number | undefined => {
      const bone = indices.get(linkedBone);
      if (bone === undefined) return undefined;
      player.addRotations(bone, track);
      this.#boneTracks.push({ track, bone, slot });
      return bone;
    };
    animation.boneTracks.forEach((track, i) => bindRotations(track, binding.boneBindIndexMap[i], i));
    const moved = animation.movableBoneTracks.flatMap((track, i) => {
      const bone = bindRotations(track, binding.movableBoneBindIndexMap[i], animation.boneTracks.length + i);
      if (bone !== undefined) player.addPositions(bone, track);
      return bone ?? [];
    });
    animation.morphTracks.forEach((track, i) => {
      const morphs = binding.morphBindIndexMap[i];
      if (!morphs) return;
      player.addWeights(track);
      this.#morphTargets.push(morphs);
    });
    this.#turnedBones = Int32Array.from(this.#boneTracks, ({ bone }) => bone);
    this.#movedBones = Int32Array.from(moved);
  }

  animate(frameTime: number): void {
    if (this.#isDisposed) throw new Error("This runtime animation has been destroyed.");
    this.#player.sample(frameTime);
    this.#linkedBones.writeRotations(this.#turnedBones);
    this.#linkedBones.writePositions(this.#movedBones);
    this.#applyMorphs();
    this.#applyPhysicsSwitches();
    this.#applyProperties(frameTime);
  }

  induceMaterialRecompile(updateMorphTarget: boolean, logger?: ILogger): void {
    this.#binding.induceMaterialRecompile(updateMorphTarget, logger);
  }

  dispose(): void {
    if (!this.#isDisposed) this.#player.dispose();
    this.#isDisposed = true;
  }

  #applyMorphs(): void {
    const { morph } = this.#model;
    for (let track = 0; track < this.#morphTargets.length; track++) {
      const morphs = this.#morphTargets[track];
      const weight = this.#player.weight(track);
      for (let i = 0; i < morphs.length; i++) morph.setMorphWeightFromIndex(morphs[i], weight);
    }
  }

  #applyPhysicsSwitches(): void {
    const states = this.#model.rigidBodyStates;
    for (let index = 0; index < this.#boneTracks.length; index++) {
      const { track, slot } = this.#boneTracks[index];
      const bodies = this.boneToBodyBindIndexMap[slot];
      if (!bodies?.length || track.physicsToggles.length === 0) continue;
      const state = track.physicsToggles[this.#player.currentKey(index)];
      for (let i = 0; i < bodies.length; i++) states[bodies[i]] = state;
    }
  }

  /** Visibility and IK switches step from key to key. */
  #applyProperties(frameTime: number): void {
    const track = this.animation.propertyTrack;
    if (track.frameNumbers.length === 0) return;
    const key = lastKeyAt(track.frameNumbers, frameTime);
    const meshes = this.#meshes;
    for (let i = 0; i < meshes.length; i++) meshes[i].visibility = track.visibles[key];
    const chains = this.ikSolverBindIndexMap;
    for (let i = 0; i < chains.length; i++)
      if (chains[i] >= 0) this.#model.ikSolverStates[chains[i]] = track.getIkState(i)[key];
  }
}

/** The last key at or before a time, or the first if there is none. */
function lastKeyAt(frames: Uint32Array, time: number): number {
  let low = 0;
  for (let high = frames.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (frames[middle] <= time) low = middle;
    else high = middle;
  }
  return low;
}
