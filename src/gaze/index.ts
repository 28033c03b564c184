export { Gaze } from "./Gaze.js";
export type { GazeOptions, GazeTarget } from "./GazeOptions.js";
