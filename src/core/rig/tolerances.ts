// Every threshold of the rig's corrections. docs/internals.md says how they work together.
//
// Lengths are written in model units, of about 8 cm, times `unit`; what depends on the solver's rate is written in
// steps, times `timeStep`. A dead zone is the measure of assembly/rig/deadZone.ts.
import type { RigTolerances } from "../../wasm/records.generated.js";

/** The tolerances that only scripts read. */
interface ScriptTolerances {
  readonly maxJointArm: number;
  readonly unstableLoad: number;
  readonly stableLoad: number;
  readonly legCosine: number;
  readonly preRollDamping: number;
  readonly clothPreRollDamping: number;
  readonly divergenceCheckInterval: number;
  readonly divergenceMargin: number;
}

export type Tolerances = RigTolerances & ScriptTolerances;

/**
 * @param unit The size of the rig's model unit in its world.
 * @param timeStep The length of the world's step (s).
 */
export function tolerancesOf(unit: number, timeStep: number): Tolerances {
  return {
    timeStep,

    // THE DEAD ZONE

    /** How far an anchor may stray in a step, and by what angle (rad). Dances stay inside both in nearly every frame. */
    deadZoneDistance: 0.5 * unit,
    deadZoneAngle: 0.35,
    /** What a chain feels of a jump (dead zones): enough to sway, and too little to pull its root loose. */
    nudgeZones: 0.12,
    /** A stray of more dead zones than this, which at 60 Hz is 12 m/s, is a cut. A chain feels nothing of it. */
    cutZones: 5,
    /** A cut lasts fewer steps than this. One in a motion takes two, from key to key. */
    cutSteps: 5.5,
    /** An anchor that has strayed for this many steps, which is about one, has really changed its speed. */
    lastingSteps: 0.8,
    /** An anchor's path is trusted to be smooth for this many steps, which covers 30 Hz. */
    maxPredictionSteps: 2,

    // CLASSIFYING A FRAME

    /** Results are late if they end this long before the frame (s). Extrapolating further takes light bodies apart. */
    maxLag: 0.75 * timeStep,
    /** Results that reach this far past the frame (s) were made for a far longer one. Rewinding them opens joints. */
    maxLead: 1.25 * timeStep,
    /** A stall is a frame this many times as long as its neighbour, and as a step. A single dropped frame is none. */
    stallRatio: 2.5,
    /** An anchor has jumped if it strays this far (dead zones) with the root, or from a standstill. At 60 Hz it is 3.7 g. */
    jerkZones: 0.2,
    /** A short frame is judged by at least this dead zone, that of 240 Hz. In a smaller one, rounding would be a jump. */
    minFrameZones: 0.25,
    /** A predicted anchor has jumped if it is this far from its prediction (dead zones): as far as `maxJointGap`. */
    maxPredictionZones: 0.5,
    /** An anchor is nearly still below these speeds (per second; rad/s), which breathing keeps to. */
    stillSpeed: 0.5 * unit,
    stillSpin: 0.15,
    /** The timeline has jumped if its speed changes by this share. Drifting back to the audio changes it by a tenth. */
    maxPlaybackSpeedChange: 0.25,
    /** Wind faster than this (per second), 8 m/s, is a gale. It loads a joint with twice the weight that hangs from it. */
    galeSpeed: 100 * unit,
    /** A root that accelerates a body by more than this (per second squared), 2 g, loads its joints as a gale does. */
    maxRootAcceleration: 196 * unit,
    /** That acceleration is averaged over this time (s), in which a change of speed too small for a jump stays under it. */
    rootSmoothingTime: 2 * timeStep,

    // THE DEFINITION

    /** A joint farther than this from its body is a helper that steers it, and no seam that could tear. */
    maxJointArm: 4 * unit,
    /** Values of h² K / I: a chain with a link above the first has all its links brought down to the second. */
    unstableLoad: 4,
    stableLoad: 2,

    // THE SOLVER'S INPUT

    /** A seek or a new motion resets the rig only if it moves an anchor this far (dead zones). */
    resetZones: 0.5,
    /** The least damping in a pre-roll (share per second). At it, a strand some units long falls without swinging back. */
    preRollDamping: 0.999,
    /** The same for cloth, as a rate (1/s). It is critical for a hem that hangs 8 units long. */
    clothPreRollDamping: 7,
    /** The fastest spin of the root that chains feel (rad/s). At two turns a second, long hair stands straight out. */
    maxRootSpin: 12,
    /** Moves of the root that are at most this far apart (s) are ticks of one smooth motion. It covers 10 Hz. */
    maxTickInterval: 0.12,
    /** A root that has moved in every frame for this long (s) no longer counts as ticked. */
    tickMemory: 0.5,
    /** The share by which one tick corrects the rhythm. Frames blur a tick's time, and this much of that is felt. */
    tickGain: 0.1,

    /** The cosine of the widest angle between a leg and the vertical, in the bind pose. Arms lean further. */
    legCosine: 0.9,
    /** The time from one check for tunnelling to the next (s). */
    tunnelCheckInterval: 0.25,
    /** A skirt is recovered once it is caught in this many checks, and free in none between. A kick that merely lifts it is over sooner. */
    tunnelChecks: 8,
    /** Each recovery that does not help doubles that wait, up to this many times. */
    tunnelMaxDoublings: 8,
    /** A recovery has helped if the skirt is then free in this many checks on end. */
    tunnelForgetChecks: 12,
    /** The cosine of the widest angle, round the leg, between a body's animated place and its place in the bind pose. */
    tunnelSideCosine: 0.7,
    /** The cosine of half the turn, 120°, from its animated pose at which a body counts as folded up. */
    tunnelFoldCosine: 0.5,
    /** The cosine of the widest angle, 37°, between the load on a body and the way home, at which a leg is to blame. */
    tunnelLoadCosine: 0.8,
    /** How long a recovery takes (s). It is over before it draws the eye. */
    tunnelRecoveryTime: 0.25,

    /** The time from one search for bodies that have run away to the next (s). */
    divergenceCheckInterval: 0.25,
    /** A body has run away if it is farther from its anchor than twice what its joints allow, and this much more: 4 m. */
    divergenceMargin: 50 * unit,

    /** A body has stopped if it stays this near to one pose, and within this angle (rad): what the jitter filter hides. */
    sleepDistance: 0.2 * unit,
    sleepAngle: 0.2,
    /** How long all must have stopped (s). It outlasts the slow end of any swing, and the wait for a tunnel recovery. */
    sleepTime: 2.5,
    /** After its anchors have been idle for this long (s), a rig sleeps though its chains still move. */
    forcedSleepTime: 12,

    // THE PICTURE

    /** In frames of more steps than this, the error of the anchors' predicted poses is worth correcting. */
    predictionSteps: 1.05,
    /** The share of that error which is corrected at two steps. All of it closes the joints, but adds the anchors' shake. */
    predictionShare: 0.6,

    /** The jitter filter's time constant (s), and the times over which it fades in and out. */
    filterTime: 0.5,
    filterFadeIn: 1,
    filterFadeOut: 0.1,
    /** The filter gives way at this lag and this angle (rad), of which jitter is a fraction. It lags by 0.57 of it at most. */
    filterDistance: 0.2 * unit,
    filterAngle: 0.2,
    /** At this many times that lag, the filter takes a pose as it is. */
    filterCutoff: 3,
    /** The idle fade begins after this time (s), which leaves it a few swings before the forced sleep. */
    idleFadeDelay: 8,
    /** The fade's time constant, as a share of the time since it began. */
    idleFadeShare: 0.5,

    /** Joint projection draws a joint at most this far open: 2 cm, which a strand's own mesh covers. */
    maxJointGap: 0.25 * unit,
    /** How long joint projection stays on after a disturbance (s). By then the solver has closed its joints. */
    projectionTime: 1,
  };
}

// THE TIMELINE, in seconds of animation

/** After a longer leap than this, a rig is reset if any of its anchors has moved. It is babylon-mmd's figure. */
export const FAR_LEAP = 2;

/** After a longer leap than this in playing, such as a stall's, a rig is reset if its pose has changed much. */
export const NEAR_LEAP = 0.5;

/** The near leap of a seek, which no slow device makes in every frame. Export at 10 frames a second stays under it. */
export const NEAR_SEEK = 3.5 / 30;

/** A frame of `stepAsync` loses no time up to this length (s), which covers a frame a second. A longer one is a stall. */
export const MAX_STEPPED_FRAME = 2;

/** A leap is mere playing if it is within this many times the length of a frame for which no time is dropped. */
export const PLAYING_SLACK = 1.5;

// DRAGGING THE TIMELINE, in live frames

/** Automatic pre-rolls are at least this many frames apart, which spreads one's 90 steps to 3 a frame. */
export const PRE_ROLL_SPACING = 30;

/** A pre-roll that had to wait also waits for this many frames without a leap, so that a drag takes none. */
export const DRAG_PAUSE = 8;

// THE WORLD'S ORIGIN, in world units

/** The origin moves to the world's first model once that is this far from it, where f32 still resolves 0.00006. */
export const MAX_ORIGIN_DISTANCE = 512;

/**
 * The model then lands this far along X from the origin, on the side where it was not. Landing near its old place
 * would hide a teleport from its rig, which would then feel the turn that came with it.
 */
export const LANDING_DISTANCE = 16;
