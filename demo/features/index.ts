import { cloth } from "./cloth.js";
import type { Feature } from "./Feature.js";
import { gaze } from "./gaze.js";
import { physics } from "./physics.js";
import { settle } from "./settle.js";

/** The panel has a row for each, in this order. */
export const FEATURES: readonly Feature[] = [gaze, physics, cloth, settle];
