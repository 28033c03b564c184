import { crc32 } from "../../solver/snapshot/container.js";
import { fingerprintOf } from "../../solver/snapshot/parts.js";
import type { Keyframes, TrackBinding } from "../animation/Keyframes.js";

/** A motion that a clip can play. */
export interface NamedKeyframes extends Keyframes {
  readonly name: string;
}

/** A motion that one model has been given for its clips. */
export class ClipMotion {
  readonly keyframes: NamedKeyframes;
  readonly binding: TrackBinding;
  #fingerprint: number | undefined;

  constructor(keyframes: NamedKeyframes, binding: TrackBinding) {
    this.keyframes = keyframes;
    this.binding = binding;
  }

  /** Tells motions apart in a snapshot, by their values and what those drive, whatever they were named as they loaded. */
  get fingerprint(): number {
    const { endFrame, boneTracks, movableBoneTracks, morphTracks } = this.keyframes;
    return (this.#fingerprint ??= fingerprintOf([
      endFrame,
      this.binding.bones,
      this.binding.morphs,
      [...boneTracks, ...movableBoneTracks].map(({ rotations }) => checksumOf(rotations)),
      movableBoneTracks.map(({ positions }) => checksumOf(positions)),
      morphTracks.map(({ weights }) => checksumOf(weights)),
    ]));
  }
}

function checksumOf({ buffer, byteOffset, byteLength }: Float32Array): number {
  return crc32(new Uint8Array(buffer, byteOffset, byteLength));
}
