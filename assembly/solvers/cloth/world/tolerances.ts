/** The substeps from one search for contacts with the world to the next. In between, each contact is a plane. */
export const SUBSTEPS_PER_SEARCH = 5;

/** Contacts are made this far (m) ahead of a touch, beyond what the speeds allow for: the speculative distance. */
export const SPECULATIVE_DISTANCE = <f32>0.02;

/** The fastest (m/s) that an overlap is undone. A prop that appears in a skirt must not fling it. */
export const MAX_EASING_SPEED = <f32>0.5;
