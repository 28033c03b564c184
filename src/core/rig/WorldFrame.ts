import type { World } from "../../solver/World.js";

/** What is the same, in one frame, for all the rigs of a world. Lengths are in the world's units. */
export interface WorldFrame {
  /** The time of display, on the clock of the world's steps (s). */
  now: number;
  /** The simulated time since the last frame (s). */
  elapsed: number;
  /** The app gave the frame no time, so it draws the present state and changes no future. */
  isInstant: boolean;
  /** The caller waits for the results that the frame needs, and has it drawn anew. */
  isStepped: boolean;
  /** The time that a pre-roll covers (s). */
  settlingTime: number;
  /** −∞ if there is no floor. */
  floorHeight: number;
  /** At the height of a gust (per second). */
  windSpeed: number;
  /** Adds the runtime's scenery to the world of a pre-roll. */
  readonly addScenery: (world: World) => void;
}
