import { CommandKind, Spending } from "../wasm/records.generated.js";
import { count, savedRecord } from "../solver/snapshot/checks.js";
import type { World } from "../solver/World.js";
import * as is from "../support/checks.js";

/** A smaller share of a step is only the rounding of the clocks. */
const MIN_SHARE = 1e-4;

const spending = { share: 0, kept: 0 };

/** What `ForceAccumulator` keeps on a body. */
interface ImpulseTarget {
  _impulseFrame: number;
}

export interface SavedImpulses {
  /** Whether any body holds a force for the coming frame. */
  readonly isHoldingForces: boolean;
  /** The numbers of the bodies that have had an impulse since time last passed: in this frame, and in an earlier one. */
  readonly struckNow: readonly number[];
  readonly struckBefore: readonly number[];
}

export const checkImpulses = savedRecord<SavedImpulses>({
  isHoldingForces: is.flag,
  struckNow: is.listOf(count),
  struckBefore: is.listOf(count),
});

/**
 * Ties what an app does to bodies once a frame to the time that the frame simulates, so that it is as strong at any
 * frame rate, and does not pile up while time stands still.
 *
 * The solver holds a frame's forces. Each step takes the share of them for which the frame's time covers it, and
 * whoever runs the clock says what that is.
 */
export class ForceAccumulator {
  readonly #world: World;
  #isHolding = false;
  /** Numbers the frames, and the last one in which time passed. A call of `step` counts as one. */
  #frame = 1;
  #liveFrame = 0;

  constructor(world: World) {
    this.#world = world;
  }

  /** Whether any body holds a force. If none does, a steady frame need not work out shares, which would be garbage. */
  get isHolding(): boolean {
    return this.#isHolding;
  }

  noteHeldForce(): void {
    this.#isHolding = true;
  }

  /** Whether a body takes an impulse now: not if it took one in an earlier frame, and no time has passed since. */
  admitImpulse(body: ImpulseTarget): boolean {
    if (this.#isStruckBefore(body)) return false;
    body._impulseFrame = this.#frame;
    return true;
  }

  /** Call it before each step of a frame, with the share of that step that earlier frames have not covered. */
  spend(share: number): void {
    if (this.#isHolding && share >= MIN_SHARE) this.#queue(Math.min(share, 1), true);
  }

  /** Lets the forces go. The next step keeps a share: that for which the frame has covered it, though it is not yet due. */
  release(share: number): void {
    if (this.#isHolding) this.#queue(share >= MIN_SHARE ? Math.min(share, 1) : 0, false);
    this.#isHolding = false;
  }

  /** Ends a frame in which time has passed. Call `release` first. */
  endFrame(): void {
    this.#liveFrame = this.#frame++;
  }

  /** Ends a frame in which no time has passed. */
  dropFrame(): void {
    this.release(0);
    this.#frame++;
  }

  /** @param bodies By their numbers in the snapshot. */
  save(bodies: readonly ImpulseTarget[]): SavedImpulses {
    const struckNow = [...bodies.keys()].filter((i) => bodies[i]._impulseFrame === this.#frame);
    const struckBefore = [...bodies.keys()].filter((i) => this.#isStruckBefore(bodies[i]));
    return { isHoldingForces: this.#isHolding, struckNow, struckBefore };
  }

  /** @param bodies By their numbers in the snapshot. */
  restore(saved: SavedImpulses, bodies: readonly ImpulseTarget[]): void {
    this.#isHolding = saved.isHoldingForces;
    this.#liveFrame = this.#frame;
    for (const numbers of [saved.struckBefore, saved.struckNow]) {
      this.#frame++;
      for (const body of numbers.map((i) => bodies.at(i))) if (body) body._impulseFrame = this.#frame;
    }
  }

  #isStruckBefore({ _impulseFrame }: ImpulseTarget): boolean {
    return _impulseFrame > this.#liveFrame && _impulseFrame < this.#frame;
  }

  #queue(share: number, keeps: boolean): void {
    spending.share = share;
    spending.kept = keeps ? 1 : 0;
    this.#world.write(CommandKind.SpendForces, 0, Spending, spending);
  }
}
