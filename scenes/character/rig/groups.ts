/** Collision groups. Two bodies collide when each one's mask holds the other's group. */
export const Group = {
  /** Head, trunk and arms. */
  upperBody: 0,
  /** Hips, legs and whatever else holds the skirt out. */
  lowerBody: 1,
  hair: 2,
  /** Hair that reaches the skirt. */
  longHair: 3,
  /** Small parts that their joints alone keep in place. */
  trim: 4,
  /** The rows next to the waist, which are too crowded to collide with each other. */
  skirtTop: 5,
  /** The first of the groups that the rest of the skirt is dealt into. */
  skirt: 6,
} as const;

/** Every group from `Group.skirt` up. */
export const SKIRT_MASK = 0xffff & (0xffff << Group.skirt);

export const maskOf = (...groups: number[]): number => groups.reduce((mask, group) => mask | (1 << group), 0);
