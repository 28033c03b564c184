// The soft-step solver's tolerances. Multiply each by the world's `meter` to get it in the world's units.

/** The speculative distance (m). Surfaces this near get a contact, which lets them close the gap and no more. */
export const SPECULATIVE_DISTANCE = <f32>0.02;

/** Surfaces within this distance (m) count as touching, for reports, for waking and for the time of impact. */
export const TOUCH_DISTANCE = <f32>0.005;

/**
 * Contact recycling: a pair keeps its points until its bodies have moved this far (m) relative to each other. It must
 * stay under `SPECULATIVE_DISTANCE`, or surfaces could meet without a contact.
 */
export const RECYCLE_DISTANCE = <f32>0.01;

/**
 * The margin (m) of a moving collider's fat bounds, which spares the broad phase small moves. Small colliders get less.
 */
export const FAT_BOUNDS_MARGIN = <f32>0.05;

/**
 * The highest speed (m/s) at which overlap is removed, so that bodies that start inside each other do not fly apart.
 */
export const MAX_DEPENETRATION_SPEED = <f32>3;

/** The restitution threshold (m/s). Slower impacts do not bounce, so that bodies come to rest. */
export const RESTITUTION_THRESHOLD = <f32>0.5;
