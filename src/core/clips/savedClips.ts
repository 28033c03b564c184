// A model's clips as a snapshot's durable data. The motions stay the app's, and are only named.
import { count, numbers, optional, savedRecord } from "../../solver/snapshot/checks.js";
import * as is from "../../support/checks.js";
import { type ClipProgress, type ClipTiming, type Fade, STAGES } from "./ClipClock.js";
import { checkFade, checkSpeed } from "./ClipOptions.js";
import type { Mask } from "./masks.js";
import type { PlayingClip, SavedTurn } from "./PlayingClip.js";

/** What is fixed when a clip starts. */
export interface ClipSetup extends ClipTiming {
  /** The fingerprint of the motion. */
  readonly motion: number;
  readonly layer: number;
  readonly additive: boolean;
  readonly mask: Mask;
}

export interface SavedClip {
  /** The motion's name, for messages. */
  readonly name: string;
  readonly setup: ClipSetup;
  readonly progress: ClipProgress;
  /** Whether the app has been told of its end. */
  readonly hasEnded: boolean;
  readonly turns: readonly SavedTurn[];
}

const fade = savedRecord<Fade>({ elapsed: checkFade, length: checkFade });

export const checkSavedClip = savedRecord<SavedClip>({
  name: is.text,
  setup: savedRecord<ClipSetup>({
    motion: count,
    layer: is.signed,
    additive: is.flag,
    mask: savedRecord<Mask>({ bones: optional(is.listOf(count)), morphs: optional(is.listOf(count)) }),
    loop: is.flag,
    fadeOut: checkFade,
    seamBlend: checkFade,
  }),
  progress: savedRecord<ClipProgress>({
    time: is.notNegative,
    speed: checkSpeed,
    weight: is.share,
    stage: is.oneOf(...STAGES),
    fadeIn: fade,
    fadesOut: is.listOf(fade),
  }),
  hasEnded: is.flag,
  turns: is.listOf(savedRecord<SavedTurn>({ bone: count, turn: numbers(4, Number.MAX_VALUE) })),
});

export function setupOf({ tracks, layer, isAdditive, clock }: PlayingClip): ClipSetup {
  return { motion: tracks.motion.fingerprint, layer, additive: isAdditive, mask: tracks.mask, ...clock.timing };
}

export function saveClip(clip: PlayingClip): SavedClip {
  return {
    name: String(clip.tracks.motion.keyframes.name),
    setup: setupOf(clip),
    progress: clip.clock.save(),
    hasEnded: clip.hasEnded,
    turns: clip.saveTurns(),
  };
}
