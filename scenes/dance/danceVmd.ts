import { writeVmd, type VmdMorphKeyDef } from "../formats/index.js";
import { boneKeys } from "./boneKeys.js";
import { CUES, FRAMES_PER_BEAT, POSES, type Cue } from "./choreography.js";

/** The dance's length at 30 frames to the second. Its last frame is the same as its first. */
export const DANCE_FRAMES = POSES.length * FRAMES_PER_BEAT;

const MORPH_FADE_FRAMES = 3;

function cueKeys([morph, from, to, weight = 1]: Cue): VmdMorphKeyDef[] {
  const [start, end] = [Math.round(from * FRAMES_PER_BEAT), Math.round(to * FRAMES_PER_BEAT)];
  return [
    { morph, frame: start - MORPH_FADE_FRAMES, weight: 0 },
    { morph, frame: start, weight },
    { morph, frame: end, weight },
    { morph, frame: end + MORPH_FADE_FRAMES, weight: 0 },
  ];
}

/** A looping dance for the character, or any model with MMD's standard bones. */
export function danceVmd(): Uint8Array<ArrayBuffer> {
  return writeVmd({ modelName: "ゆれ", boneKeys: boneKeys(POSES), morphKeys: CUES.flatMap(cueKeys) });
}
