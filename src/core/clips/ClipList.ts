import { damaged, foreign } from "../../solver/snapshot/errors.js";
import { quote } from "../../support/text.js";
import type { TrackBinding } from "../animation/Keyframes.js";
import type { KeyStore } from "../animation/KeyStore.js";
import type { ModelHost } from "../frame/ModelHost.js";
import { FRAME_RATE } from "../frame/Timeline.js";
import { Clip, type ClipOwner } from "./Clip.js";
import { ClipClock } from "./ClipClock.js";
import { ClipLibrary } from "./ClipLibrary.js";
import { ClipMixer, type MixedModel } from "./ClipMixer.js";
import type { ClipMotion, NamedKeyframes } from "./ClipMotion.js";
import { type ClipOptions, checkClipOptions } from "./ClipOptions.js";
import { type Mask, resolveMask } from "./masks.js";
import { PlayingClip } from "./PlayingClip.js";
import { type SavedClip, saveClip, setupOf } from "./savedClips.js";

/** The model that clips play on. */
export interface ClipModel extends MixedModel {
  /** The model's name, quoted for messages. */
  readonly name: string;
  readonly host: ModelHost;
  checkAlive(): void;
}

/** One model's clips. A frame calls `advance`, then `mix` once the input pose is read, and `pose` once a pose is begun. */
export class ClipList implements ClipOwner {
  /** Whether frames leave the clips' clocks as they are, as those of a replay do. */
  isHeld = false;
  /** Whether any clip has been played. Until then, `mix` and `pose` have nothing to do. */
  isInUse = false;
  readonly #model: ClipModel;
  readonly #library: ClipLibrary;
  /** In the order of their layers, and within one the oldest first. */
  #playing: readonly PlayingClip[] = [];
  readonly #handles = new WeakMap<PlayingClip, Clip>();
  /** It is made for the first clip. */
  #mixer: ClipMixer | undefined;
  /** Whether the last `mix` had anything to do. */
  #isMixed = false;
  /** Whether a clip has gone in this frame, which is then still mixed: its bodies change over only at the end of it. */
  #hasLostClip = false;
  /** Whether this frame has a length. */
  #takesTime = false;

  constructor(model: ClipModel, store: KeyStore) {
    this.#model = model;
    this.#library = new ClipLibrary(model.input, store);
  }

  /** The clips that have not ended. */
  get clips(): Clip[] {
    return this.#playing.flatMap((clip) => (clip.hasEnded ? [] : [this.#handles.get(clip) as Clip]));
  }

  /** All that a replay takes from the clips, as values to compare one by one. */
  get settings(): unknown[] {
    return this.#playing.flatMap((clip) => [clip, JSON.stringify(clip.clock.save())]);
  }

  /** The model's `rigidBodyStates`, with the clips' switches over them. */
  get bodyStates(): Uint8Array {
    return (this.#isMixed && this.#mixer?.bodies?.states) || this.#model.rigidBodyStates;
  }

  /** @param bind Says what the motion's tracks drive. It is called once for each motion, after all checks. */
  play(keyframes: NamedKeyframes, given: ClipOptions, bind: () => TrackBinding): Clip {
    const { skeleton, morphs } = this.#model;
    this.checkAlive();
    const options = checkClipOptions(given, durationOf(keyframes));
    const mask = resolveMask(options.mask, skeleton, morphs.names);
    const clip = this.#create(this.#library.motionOf(keyframes, bind), mask, options);
    for (const other of this.#playing) if (other.layer === clip.layer) other.clock.giveWay(clip.clock.fadeIn.length);
    this.#playing = [...this.#playing, clip].sort((a, b) => a.layer - b.layer);
    this.noteChange(clip);
    this.sweep();
    return this.#handles.get(clip) as Clip;
  }

  checkAlive(): void {
    this.#model.checkAlive();
  }

  /** A blend can be far more abrupt than any dance, so the rig is to keep its joints closed on screen. It resets nothing. */
  noteChange({ tracks }: PlayingClip): void {
    if (tracks.movesBones) this.#model.physics?.reportPoseReplaced();
  }

  sweep(): void {
    for (const clip of this.#playing) if (clip.clock.isGone) this.noteChange(clip);
    this.#replace(this.#playing.filter(({ clock }) => !clock.isGone));
  }

  /** Moves the clips on by a frame of this length (ms). */
  advance(deltaTime: number): void {
    const playing = this.#playing;
    this.#takesTime = deltaTime > 0 && deltaTime < Infinity;
    if (!this.#takesTime || this.isHeld) return;
    let isAnyGone = false;
    for (let i = 0; i < playing.length; i++) {
      const { clock } = playing[i];
      if (clock.advance(deltaTime)) this.noteChange(playing[i]);
      if (clock.stage === "finished" || (clock.stage === "closing" && clock.isGone)) playing[i].end(true);
      isAnyGone ||= clock.isGone;
    }
    if (isAnyGone) this.sweep();
    this.#hasLostClip = isAnyGone;
  }

  /** Blends the clips over the input pose and the morphs, and marks the input pose dirty if the result is new. */
  mix(): void {
    const playing = this.#playing;
    const { host, input } = this.#model;
    const wasMixed = this.#isMixed;
    this.#isMixed = playing.length > 0 || this.#hasLostClip;
    this.#hasLostClip = false;
    if (wasMixed !== this.#isMixed) input.isDirty = true;
    if (wasMixed && !this.#isMixed) this.#mixer?.bodies?.release();
    if (!this.#isMixed) return;
    for (let i = 0; i < playing.length; i++) host.readRestPositions?.(playing[i].tracks.movedBones);
    this.#mixer ??= new ClipMixer(this.#model);
    if (this.#mixer.mix(playing, this.#takesTime)) input.isDirty = true;
    this.#takesTime = false;
  }

  /** Gives the mix to a pose that has just been begun. */
  pose(): void {
    if (this.#isMixed) this.#mixer?.pose();
  }

  /** Forgets how the clips came to be where they are. */
  restart(): void {
    for (const clip of this.#playing) clip.restoreTurns([]);
  }

  save(): SavedClip[] {
    for (const { tracks } of this.#playing) this.#library.keep(tracks.motion);
    return this.#playing.map(saveClip);
  }

  /** Throws unless `restore` can take these clips. */
  checkSaved(saved: readonly SavedClip[]): void {
    const { name: model, skeleton } = this.#model;
    saved.forEach(({ name, setup, progress, turns }, i) => {
      const motion = this.#library.find(setup.motion);
      if (!motion)
        throw foreign(
          `the model ${model} plays a clip of ${quote(name)}, and must be given that motion by play() first`,
        );
      const bones = [...(setup.mask.bones ?? []), ...turns.map(({ bone }) => bone)];
      if (bones.some((bone) => bone >= skeleton.def.bones.length)) throw damaged("a clip's bone is missing");
      if (progress.time > durationOf(motion.keyframes)) throw damaged("a clip is past its end");
      if (i > 0 && setup.layer < saved[i - 1].setup.layer) throw damaged("the clips are out of order");
    });
  }

  /** A clip that plays now, and was started as a saved one was, goes on as that one. The others end. */
  restore(saved: readonly SavedClip[]): void {
    const spare = [...this.#playing];
    const restored = saved.toReversed().map(({ setup, progress, hasEnded, turns }) => {
      const key = JSON.stringify(setup);
      const at = spare.findLastIndex((clip) => clip.hasEnded === hasEnded && JSON.stringify(setupOf(clip)) === key);
      const [clip] =
        at >= 0
          ? spare.splice(at, 1)
          : [this.#create(this.#library.find(setup.motion) as ClipMotion, setup.mask, setup)];
      clip.clock.restore(progress);
      clip.restoreTurns(turns);
      if (hasEnded) clip.end(true);
      return clip;
    });
    this.#replace(restored.reverse());
    this.sweep();
  }

  dispose(): void {
    this.#replace([]);
    this.#library.dispose();
    this.#mixer?.dispose();
  }

  #create(motion: ClipMotion, mask: Mask, options: Omit<ClipOptions, "mask">): PlayingClip {
    const { layer = 0, additive = false } = options;
    this.isInUse = true;
    const clock = new ClipClock(durationOf(motion.keyframes), options);
    const clip = new PlayingClip(this.#library.acquire(motion, mask), clock, layer, additive, this.#model.skeleton);
    this.#handles.set(clip, new Clip(clip, this));
    return clip;
  }

  /** Ends and frees the clips that are not among these. */
  #replace(playing: readonly PlayingClip[]): void {
    for (const clip of this.#playing) {
      if (playing.includes(clip)) continue;
      clip.end(false);
      clip.dispose();
      this.#library.release(clip.tracks);
    }
    this.#playing = playing;
  }
}

/** A motion's length (ms). */
function durationOf({ endFrame }: NamedKeyframes): number {
  return (endFrame * 1000) / FRAME_RATE;
}
