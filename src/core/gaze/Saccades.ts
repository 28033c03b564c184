import { Random } from "../../support/Random.js";
import { Angles, DEGREE } from "./Angles.js";
import type { Sight } from "./Sight.js";

/** The time from the start of one saccade to the next (ms). */
const MIN_INTERVAL = 400;
const MAX_INTERVAL = 2200;
/**
 * The widest saccade is about the size of a face at talking distance, so that the eyes still seem to be on the target.
 */
const MAX_YAW = 2 * DEGREE;
const MAX_PITCH = 1.2 * DEGREE;
/** How long the eyes are under way (ms). */
const DURATION = 40;

/** The small darts of the eyes, as their angles from the target. These depend on the seed and the time alone. */
export class Saccades implements Angles {
  yaw = 0;
  pitch = 0;
  readonly state: {
    readonly random: Random;
    readonly from: Angles;
    readonly to: Angles;
    /** The time since the last saccade began, and from then to the next (ms). */
    elapsed: number;
    interval: number;
  };

  constructor(seed: number) {
    const random = new Random(seed);
    const interval = random.between(MIN_INTERVAL, MAX_INTERVAL);
    this.state = { random, from: new Angles(), to: new Angles(), elapsed: 0, interval };
  }

  advance({ deltaTime }: Sight): void {
    const { state } = this;
    const { random, from, to } = state;
    state.elapsed = Math.min(state.elapsed, MAX_INTERVAL) + deltaTime;
    while (state.elapsed >= state.interval) {
      state.elapsed -= state.interval;
      state.interval = random.between(MIN_INTERVAL, MAX_INTERVAL);
      from.yaw = to.yaw;
      from.pitch = to.pitch;
      to.yaw = random.between(-MAX_YAW, MAX_YAW);
      to.pitch = random.between(-MAX_PITCH, MAX_PITCH);
    }
    const progress = Math.min(1, state.elapsed / DURATION);
    this.yaw = from.yaw + (to.yaw - from.yaw) * progress;
    this.pitch = from.pitch + (to.pitch - from.pitch) * progress;
  }
}
