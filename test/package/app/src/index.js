import { play } from "./play.js";

globalThis.play = play;
