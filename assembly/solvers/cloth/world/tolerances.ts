/** The substeps from one search for contacts with the world to the next. In between, each contact is a plane. */
export const SUBSTEPS_PER_SEARCH = 5;

/** Contacts are made this far (m) ahead of a touch, beyond what the speeds allow for: the speculative distance. */
export const SPECULATIVE_DISTANCE = <f32>0.02;

/**
 * An overlap is undone at this rate (1/s), and no faster than this speed (m/s). A prop that appears in a skirt must not
 * fling it, and contacts that cannot all be met must not shake it.
 */
const EASING_RATE = <f32>10;
const MAX_EASING_SPEED = <f32>0.5;

/** How much of an overlap is still allowed after a substep. */
export function eased(overlap: f32, substep: f32, meter: f32): f32 {
  return max<f32>(0, overlap - min(EASING_RATE * overlap, MAX_EASING_SPEED * meter) * substep);
}
