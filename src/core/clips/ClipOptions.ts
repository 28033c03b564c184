import * as is from "../../support/checks.js";

/** The bones and morphs that a clip may touch, by name. `true` is all of a kind, and a kind that is left out is none. */
export interface ClipMask {
  /** Each bone includes those below it. */
  readonly bones?: readonly string[] | true;
  readonly morphs?: readonly string[] | true;
}

/** How a clip plays. Times are in milliseconds. */
export interface ClipOptions {
  /** Whether it starts over at its end, until it is stopped. The default is false. */
  readonly loop?: boolean;
  /** From −100 to 100. The default is 1; 0 holds the clip still, and a negative speed plays it backwards. */
  readonly speed?: number;
  /** How much of it shows over what lies below, from 0 to 1. The default is 1. */
  readonly weight?: number;
  /** Where in the motion it starts. The default is its beginning, or its end if it plays backwards. */
  readonly startTime?: number;
  /** How long it takes to fade in, while the layer's other clips fade out. The default is 0. */
  readonly fade?: number;
  /** How long it takes to fade out, at its end or when it is stopped. The default is `fade`. */
  readonly fadeOut?: number;
  /** A higher layer plays over a lower one, and all play over the timeline. The default is 0. */
  readonly layer?: number;
  /** The default is all that the motion keys. */
  readonly mask?: ClipMask;
  /** Whether it adds to what lies below, and does not replace it. The default is false. */
  readonly additive?: boolean;
  /** A loop whose ends differ closes the gap over this much of the motion before its end. The default is 0. */
  readonly seamBlend?: number;
}

/** The longest fade, which is an hour (ms). */
const MAX_FADE = 3_600_000;

export const checkFade = is.quantity(MAX_FADE, "ms");
export const checkSpeed = is.between(-100, 100);

const names: is.Check<readonly string[] | true> = (name, value) => value === true || is.listOf(is.text)(name, value);

/** Returns a checked copy of the options for a motion of this length (ms). The mask's names are not looked up. */
export function checkClipOptions(options: ClipOptions, duration: number): ClipOptions {
  return is.checked("options", options, {
    loop: is.flag,
    speed: checkSpeed,
    weight: is.share,
    startTime: is.quantity(duration, "ms"),
    fade: checkFade,
    fadeOut: checkFade,
    layer: is.signed,
    mask: is.record<ClipMask>({ bones: names, morphs: names }),
    additive: is.flag,
    seamBlend: checkFade,
  });
}
