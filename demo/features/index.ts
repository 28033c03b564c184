import { ball } from "./ball.js";
import { cloth } from "./cloth/cloth.js";
import { debug } from "./debug.js";
import type { Feature } from "./Feature.js";
import { floor } from "./floor.js";
import { gaze } from "./gaze.js";
import { grab } from "./grab.js";
import { parts } from "./parts.js";
import { physics } from "./physics.js";
import { reset } from "./reset.js";
import { wind } from "./wind.js";

/** The panel has a row for each, in this order. */
export const FEATURES: readonly Feature[] = [gaze, wind, ball, grab, debug, physics, parts, cloth, floor, reset];
