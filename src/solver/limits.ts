// What one world may hold. The heaviest published rigs have about 550 bodies and 950 joints.
export const MAX_BODIES = 65_536;
export const MAX_SHAPES = 131_072;
export const MAX_JOINTS = 131_072;
/** Fields are few, since every awake body is tested against every field in each step. */
export const MAX_FIELDS = 256;
export const MAX_CLOTHS = 1024;
/** The particles in all of a world's cloths. Each takes about a kilobyte of the 2 GB that a kernel can address. */
export const MAX_PARTICLES = 500_000;
export const MAX_ITERATIONS = 255;
