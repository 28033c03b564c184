import { CommandKind, Spending } from "../wasm/records.generated.js";
import type { World } from "../solver/World.js";

/** A smaller share of a step is only the rounding of the clocks. */
const MIN_SHARE = 1e-4;

const spending = { share: 0, kept: 0 };

/** What `ForceAccumulator` keeps on a body. */
interface Pushed {
  readonly _id: number;
  _impulseFrame: number;
}

/** The lists hold ids of bodies that have had impulses since time last passed: in this frame, and in an earlier one. */
export interface SavedPushes {
  readonly isHolding: boolean;
  readonly struckNow: readonly number[];
  readonly struckBefore: readonly number[];
}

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
  admitImpulse(body: Pushed): boolean {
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

  save(bodies: readonly Pushed[]): SavedPushes {
    const struckNow = bodies.filter((body) => body._impulseFrame === this.#frame).map(({ _id }) => _id);
    const struckBefore = bodies.filter((body) => this.#isStruckBefore(body)).map(({ _id }) => _id);
    return { isHolding: this.#isHolding, struckNow, struckBefore };
  }

  /** @param bodies By id. */
  restore(saved: SavedPushes, bodies: ReadonlyMap<number, Pushed>): void {
    this.#isHolding = saved.isHolding;
    this.#liveFrame = this.#frame;
    for (const ids of [saved.struckBefore, saved.struckNow]) {
      this.#frame++;
      for (const body of ids.map((id) => bodies.get(id))) if (body) body._impulseFrame = this.#frame;
    }
  }

  #isStruckBefore({ _impulseFrame }: Pushed): boolean {
    return _impulseFrame > this.#liveFrame && _impulseFrame < this.#frame;
  }

  #queue(share: number, keeps: boolean): void {
    spending.share = share;
    spending.kept = keeps ? 1 : 0;
    this.#world.write(CommandKind.SpendForces, 0, Spending, spending);
  }
}
