// A speculative contact is a plane without edges, across the gap between two solids. Where they curve or end, that
// plane stops a body that would have passed (a ghost collision), and turns one that hits by the wrong angle. A patch
// that the coming move would cross is therefore retaken at its time of impact, found by conservative advancement.
import { newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { Collider } from "../../../body/Collider";
import { collide } from "../../../geometry/collide";
import { Patch } from "../../../geometry/Patch";
import { Shape } from "../../../geometry/Solid";
import { splat } from "../../../math/floats";
import { Vec3, dot, lengthSquared } from "../../../math/vec3";
import { TOUCH_DISTANCE } from "../tolerances";

/** What `advanceToImpact` returns for a patch that must make no contact. */
export const GHOST = <f32>-1;

/** A gap or an overlap below this share of `TOUCH_DISTANCE` may be only rounding. */
const ROUNDING = <f32>0.05;

/** The most advances of one patch. Only a graze needs more than three. */
const MAX_ADVANCES = 8;

/**
 * A hit that would go less deep than this share of the inner radius, and than `TOUCH_DISTANCE`, is a graze and is let
 * pass. A body sinks a little into its floor, so it meets the edge of the next tile in this way.
 */
const GRAZE_DEPTH = <f32>0.03;

/** A round shape of radius r that hits at a cosine c goes at least r c² / 2 deep, so above this it is no graze. */
const STEEP_COSINE = <f32>0.35;

const patchesAhead = newRecords<Patch>();

/**
 * Replaces a patch with the one that two colliders will have when they meet, with A held where it is.
 *
 * @param move B's move relative to A in the coming step.
 * @param horizon The multiple of `move` for which the contact will brake.
 * @returns The multiple of `move` at which the patch now stands, or `GHOST`.
 */
export function advanceToImpact(
  patch: Patch,
  a: Collider,
  b: Collider,
  move: Vec3,
  horizon: f32,
  maxSeparation: f32,
  meter: f32,
): f32 {
  const touch = TOUCH_DISTANCE * meter;
  const rounding = ROUNDING * touch;
  const isRound = a.isRound || b.isRound;
  // Flat faces in a heap meet all the time, are dear to test, and do not turn away in so short a move.
  const slow: f32 = !isRound && a.body.isDynamic && b.body.isDynamic ? touch : rounding;
  let gap = gapOf(patch);
  let closing = -dot(move, patch.normal).x();
  if (gap <= 0 || closing < slow || closing * horizon <= gap) return 0;

  let time: f32 = 0;
  for (let i = 0; i < MAX_ADVANCES && gap > rounding; i++) {
    time += gap / closing;
    // A curved surface will have turned away before the next step can finish what this one would begin.
    if (i > 0 && time > 1) return GHOST;
    collideAhead(a, b, move * splat(time), maxSeparation);
    if (!followPatch(patch)) return GHOST;
    gap = gapOf(patch);
    closing = -dot(move, patch.normal).x();
    if (!(closing > 0 && closing * (horizon - time) > gap)) return GHOST;
  }

  const travel = sqrt(lengthSquared(move));
  if (a.shape == Shape.Plane || (isRound && closing > STEEP_COSINE * travel)) return time;

  // A little further on, a real hit has at least half the depth that its plane foretells.
  const graze: f32 = max(rounding, min(touch, GRAZE_DEPTH * b.innerRadius));
  const further: f32 = min<f32>((2 * graze) / closing, b.innerRadius / travel);
  collideAhead(a, b, move * splat(time + gap / closing + further), 0);
  for (let i = 0; i < patchesAhead.length; i++) if (gapOf(patchesAhead[i]) < (-closing * further) / 2) return time;
  return GHOST;
}

function gapOf(patch: Patch): f32 {
  let gap = <f32>Infinity;
  for (let i = 0; i < patch.count; i++) gap = min(gap, patch.distances.lane(i));
  return gap;
}

/** Fills `patchesAhead` as if B had moved by `shift`. */
function collideAhead(a: Collider, b: Collider, shift: Vec3, maxSeparation: f32): void {
  const origin = b.frame.origin;
  b.frame.origin = origin + shift;
  collide(a, b, maxSeparation, patchesAhead);
  b.frame.origin = origin;
}

/** Replaces a patch with the one in `patchesAhead` whose normal is closest. Returns false if there is none. */
function followPatch(patch: Patch): bool {
  const normal = patch.normal;
  let best: f32 = -Infinity;
  for (let i = 0; i < patchesAhead.length; i++) {
    const alignment = dot(patchesAhead[i].normal, normal).x();
    if (alignment <= best) continue;
    best = alignment;
    Memory.copy(patch, patchesAhead[i]);
  }
  return patchesAhead.length > 0;
}
