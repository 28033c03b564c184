// Lengths are in metres, and speeds in metres per second. Multiply them by the world's `meter`.

/** Surfaces this near get a contact, which lets them close the gap and no more. */
export const SPECULATIVE_DISTANCE = <f32>0.02;

/** Surfaces this near count as touching. */
export const TOUCH_DISTANCE = <f32>0.005;

/** A pair keeps its contact points until it has moved this far within itself. It must stay under the margin. */
export const RECYCLE_DISTANCE = <f32>0.01;

/** The room around a moving collider in the broad phase, unless the collider itself is smaller. */
export const FAT_BOUNDS_MARGIN = <f32>0.05;

/** Overlap is undone no faster than this. */
export const MAX_DEPENETRATION_SPEED = <f32>3;

/** Slower impacts do not bounce, so that bodies come to rest. */
export const RESTITUTION_THRESHOLD = <f32>0.5;
