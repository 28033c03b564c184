import { ARMS, mirrored, type FootPose, type Pose } from "./poses.js";

/** 120 beats to the minute. */
export const FRAMES_PER_BEAT = 15;

const { low, open, wing, high, offer, heart, cheek, waveIn, waveOut, hip } = ARMS;

const flat = (x: number): FootPose => [x, 0, 0];
/** On the tip of the toe, heel raised. */
const tap = (x: number, z: number): FootPose => [x, 0.55, z, 30];
const bothWays = (phrase: readonly Pose[]): Pose[] => [...phrase, ...phrase.map(mirrored)];

const SWAY: Pose[] = [
  { x: 0, lean: 0, feet: [flat(0), flat(0)], arms: [low, low] },
  { x: 0.55, lean: -6, face: 8, feet: [flat(0), flat(0)], arms: [open, low] },
  { x: -0.55, lean: 6, face: -8, feet: [flat(0), flat(0)], arms: [low, open] },
  { x: 0, dip: 0.5, lean: -3, bow: 6, feet: [flat(0), flat(0)], arms: [heart, heart] },
];

const STEP_AND_TOUCH: Pose[] = [
  { x: 0.9, lean: -5, face: 10, feet: [flat(1.5), flat(0)], arms: [open, heart] },
  { x: 1.9, lean: 7, face: 16, feet: [flat(1.5), tap(2.3, 1)], arms: [high, low] },
  { x: 0.8, lean: 4, feet: [flat(1.5), flat(0)], arms: [wing, open] },
  { x: -0.3, lean: -6, face: -8, feet: [flat(0), flat(0)], arms: [heart, heart] },
];

const WAVE: Pose[] = [
  { x: -0.45, lean: 6, face: 10, feet: [tap(0.5, -1.2), flat(0)], arms: [waveOut, hip] },
  { x: -0.15, lean: -2, face: 6, feet: [flat(0), flat(0)], arms: [waveIn, hip] },
  { x: -0.6, lean: 8, face: 12, bow: 5, feet: [[0.7, 2, 2.2, 65], flat(0)], arms: [waveOut, hip] },
  { x: 0, lean: -2, feet: [flat(0), flat(0)], arms: [open, open] },
];

const TURN: Pose[] = [
  { x: -0.3, dip: 0.6, lean: -5, face: -22, feet: [flat(0), flat(0)], arms: [heart, open] },
  { x: 0, dip: 0.08, lean: 3, spin: 85, feet: [flat(-0.3), tap(0.3, 0.7)], arms: [wing, wing] },
  { x: 0, dip: 0.08, lean: 4, spin: 255, feet: [flat(-0.3), tap(0.3, 0.7)], arms: [wing, high] },
  { x: 0, lean: 0, spin: 360, feet: [flat(0), flat(0)], arms: [open, open] },
  { x: 0.45, lean: -7, bow: 4, feet: [flat(0), flat(0)], arms: [cheek, cheek] },
  { x: -0.45, lean: 7, bow: 4, feet: [flat(0), flat(0)], arms: [cheek, cheek] },
  { x: 0, dip: 0.55, lean: 0, bow: 8, feet: [flat(0), flat(0)], arms: [heart, heart] },
  { x: 0, dip: 0.05, lean: 0, bow: -6, feet: [flat(0), flat(0)], arms: [high, high] },
];

const OFFER: Pose[] = [
  { x: 0.45, lean: -5, face: -14, bow: 5, feet: [flat(0), tap(-0.3, -1.3)], arms: [low, offer] },
  { x: 0.1, lean: 4, face: -4, feet: [flat(0), flat(0)], arms: [low, open] },
];

const CURTSY: Pose[] = [
  { x: -0.45, lean: 7, face: 10, feet: [tap(0.9, -0.3), flat(0)], arms: [waveIn, low] },
  { x: -0.55, lean: 9, face: 12, feet: [tap(0.9, -0.3), flat(0)], arms: [high, low] },
  { x: -0.3, lean: 2, feet: [tap(-0.9, 1.3), flat(0)], arms: [open, open] },
  { x: -0.3, dip: 0.9, lean: 3, bow: 16, feet: [tap(-0.9, 1.3), flat(0)], arms: [low, low] },
];

/** One pose for each beat. The dance ends back at the first. */
export const POSES: readonly Pose[] = [
  ...SWAY,
  ...bothWays(STEP_AND_TOUCH),
  ...bothWays(WAVE),
  ...TURN,
  ...bothWays(OFFER),
  ...STEP_AND_TOUCH.map(mirrored),
  ...CURTSY,
];

/** A morph, the beats between which it is held, and its weight there (default 1). */
export type Cue = readonly [morph: string, from: number, to: number, weight?: number];

const BLINK_BEATS = [1.5, 4.2, 7.4, 11.3, 16.3, 20.2, 28.4, 31.5, 35.3];

/** Cues that shut the eyes never overlap, as their offsets would add up. */
export const CUES: readonly Cue[] = [
  ...BLINK_BEATS.map((beat): Cue => ["まばたき", beat, beat + 0.07]),
  ["まばたき", 38.5, 39.2],
  ["にやり", 1, 3.5],
  ["あ", 4.7, 6, 0.7],
  ["にっこり", 8.7, 9.7],
  ["あ", 12, 14.6, 0.8],
  ["ウィンク", 13.7, 14.6],
  ["あ", 16, 17, 0.6],
  ["にっこり", 17.7, 18.7],
  ["お", 21, 22.5, 0.6],
  ["にっこり", 23.8, 25.4],
  ["あ", 26.7, 27.6],
  ["瞳大", 26.7, 27.6],
  ["にやり", 28.5, 31.5],
  ["あ", 32.6, 34, 0.7],
  ["あ", 36, 37.5, 0.8],
  ["ウィンク", 36.7, 37.5],
  ["照れ", 36, 39],
];
