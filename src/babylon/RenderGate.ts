import { Logger } from "@babylonjs/core/Misc/logger.js";

/** Keeps the renders of a registered runtime from running a frame on top of the one that `stepAsync` or `simulateTo` has run. */
export class RenderGate {
  /** Whether the present render runs a frame. */
  isOpen = true;
  #pendingSteps = 0;
  /** What has run the last frame, once `stepAsync` has run any: a step that has yet to be drawn, one that has, or a render. */
  #last: "none" | "step" | "drawnStep" | "render" = "none";
  #hasWarned = false;
  /** Whether a replay has reached a frame that has yet to be drawn. */
  #hasReplayed = false;

  /** Says whether the render that is beginning runs a frame. */
  beginRender(): boolean {
    this.isOpen = this.#pendingSteps === 0 && this.#last !== "step" && !this.#hasReplayed;
    this.#hasReplayed = false;
    if (this.#last !== "none" && this.#pendingSteps === 0) this.#last = this.isOpen ? "render" : "drawnStep";
    return this.isOpen;
  }

  /** Takes a call of `stepAsync`, and returns its result. */
  follow(step: Promise<void>): Promise<void> {
    if (this.#last === "render" && !this.#hasWarned) {
      this.#hasWarned = true;
      Logger.Warn(
        "yuremono: the scene has run frames between two calls of stepAsync. Unregister the runtime to export.",
      );
    }
    this.#pendingSteps++;
    return step.then(() => void (this.#last = "step")).finally(() => this.#pendingSteps--);
  }

  /** Has the next render draw the frame that a replay has reached. */
  followReplay(): void {
    this.#hasReplayed = true;
  }

  /** Call it when the runtime is unregistered. */
  forget(): void {
    this.#last = "none";
    this.#hasReplayed = false;
    this.isOpen = true;
  }
}
