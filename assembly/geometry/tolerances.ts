/**
 * How far (m) an anchor may be behind a plane before the plane lets through the bodies and cloth that hang from it.
 * Motions sink a lying model into the floor by less.
 */
export const MAX_ANCHOR_DEPTH = <f32>0.12;
