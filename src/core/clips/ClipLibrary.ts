import type { TrackBinding } from "../animation/Keyframes.js";
import type { KeyStore } from "../animation/KeyStore.js";
import type { InputPose } from "../skeleton/InputPose.js";
import { ClipMotion, type NamedKeyframes } from "./ClipMotion.js";
import { ClipTracks } from "./ClipTracks.js";
import type { Mask } from "./masks.js";

/** This many sets of tracks that no clip plays stay in the kernel, which covers a character's usual gestures. */
const MAX_SPARE_TRACKS = 16;

/** The motions that a model has played as clips. It keeps no more than a few that the app has let go of. */
export class ClipLibrary {
  readonly #input: InputPose;
  readonly #store: KeyStore;
  readonly #motions = new WeakMap<NamedKeyframes, ClipMotion>();
  #known: WeakRef<ClipMotion>[] = [];
  /** The motions that a snapshot names, which must be there when it is restored. */
  readonly #kept = new Set<ClipMotion>();
  /** The tracks in the kernel, with the last to be let go of last. */
  readonly #tracks = new Set<ClipTracks>();

  constructor(input: InputPose, store: KeyStore) {
    this.#input = input;
    this.#store = store;
  }

  /** @param bind Is called only for a motion that is new to the model. */
  motionOf(keyframes: NamedKeyframes, bind: () => TrackBinding): ClipMotion {
    let motion = this.#motions.get(keyframes);
    if (motion) return motion;
    motion = new ClipMotion(keyframes, bind());
    this.#motions.set(keyframes, motion);
    this.#known = [...this.#known.filter((known) => known.deref()), new WeakRef(motion)];
    return motion;
  }

  keep(motion: ClipMotion): void {
    this.#kept.add(motion);
  }

  find(fingerprint: number): ClipMotion | undefined {
    return this.#known.map((known) => known.deref()).findLast((motion) => motion?.fingerprint === fingerprint);
  }

  /** Match it with a `release`. */
  acquire(motion: ClipMotion, mask: Mask): ClipTracks {
    const key = JSON.stringify(mask);
    const tracks =
      [...this.#tracks].find((each) => each.motion === motion && JSON.stringify(each.mask) === key) ??
      new ClipTracks(motion, mask, this.#input, this.#store);
    tracks.users++;
    this.#tracks.add(tracks);
    return tracks;
  }

  release(tracks: ClipTracks): void {
    tracks.users--;
    this.#tracks.delete(tracks);
    this.#tracks.add(tracks);
    for (const spare of [...this.#tracks].filter(({ users }) => users === 0).slice(0, -MAX_SPARE_TRACKS))
      this.#free(spare);
  }

  dispose(): void {
    for (const tracks of this.#tracks) this.#free(tracks);
    this.#kept.clear();
  }

  #free(tracks: ClipTracks): void {
    this.#tracks.delete(tracks);
    tracks.sampler.dispose();
  }
}
