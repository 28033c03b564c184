/**
 * Turns the calls of each `MMD`'s `update`, of which an app makes one for each model, into one frame of the runtime.
 * The call of the newest model that is being updated runs it, since apps update their models in the order of loading.
 */
export class UpdateCalls {
  /** False once the app runs the frames itself. */
  runsFrames = true;
  readonly #runFrame: (seconds: number) => void;
  #modelCount = 0;
  #frameCount = 0;
  /** The model whose call runs the frame, by the order of joining; or −1. */
  #leader = -1;

  constructor(runFrame: (seconds: number) => void) {
    this.#runFrame = runFrame;
  }

  /** Returns the function that one more model's `update` is to call. */
  join(): (seconds: number) => void {
    const model = this.#modelCount++;
    let framesAtLastCall = -1;
    return (seconds) => {
      // Two calls with no frame between them tell that the leader is no longer being updated.
      const isDue = model === this.#leader || this.#leader < 0 || framesAtLastCall === this.#frameCount;
      if (this.runsFrames && (isDue || model > this.#leader)) {
        this.#leader = model;
        this.#frameCount++;
        // A newer model takes the lead with a frame of no length, since the old leader may have run this one.
        this.#runFrame(isDue ? seconds : 0);
      }
      framesAtLastCall = this.#frameCount;
    };
  }
}
