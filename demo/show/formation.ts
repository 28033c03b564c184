import { type ShowSettings, isPaired } from "./ShowSettings.js";

export type Place = readonly [x: number, z: number];

/** Where each dancer stands: a wedge, and then a second one that shows through its gaps. */
export const PLACES: readonly Place[] = [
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

/** Where the dancers of the two profiles stand. */
const PAIR: readonly Place[] = [
  [-6, 0],
  [6, 0],
];

export function placesOf(settings: ShowSettings): readonly Place[] {
  return isPaired(settings) ? PAIR : PLACES.slice(0, settings.dancers);
}
