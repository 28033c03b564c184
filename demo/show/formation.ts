/** Where each dancer stands: a wedge, and then a second one that shows through its gaps. */
export const PLACES: readonly (readonly [x: number, z: number])[] = [
  [0, 0],
  [-12, 7],
  [12, 7],
  [-25, 14],
  [25, 14],
  [-8, 22],
  [8, 22],
  [-23, 30],
  [23, 30],
];
