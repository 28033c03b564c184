import { cloth } from "./cloth.js";
import type { Feature } from "./Feature.js";
import { gaze } from "./gaze.js";
import { physics } from "./physics.js";

/** The panel has a switch for each, in this order. */
export const FEATURES: readonly Feature[] = [physics, cloth, gaze];
