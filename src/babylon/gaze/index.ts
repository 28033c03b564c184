export { Gaze } from "./Gaze.js";
export type { BoneChoice, GazeLimit, GazeOptions, GazeTarget } from "./GazeOptions.js";
