/** The acceleration of free fall (m/s²). */
export const EARTH_GRAVITY = 9.81;

/** By MMD's convention a model unit is 8 cm. */
export const MODEL_UNITS_PER_METER = 12.5;

/** MMD's gravity (model units/s²), for which authors rig. */
export const MMD_GRAVITY = 98;
