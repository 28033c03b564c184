import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";

/** Starts the animation again whenever it ends. */
export function loopPlayback(runtime: IMmdRuntime): void {
  runtime.onPauseAnimationObservable.add(() => {
    const duration = runtime.animationFrameTimeDuration;
    // A motion of one frame is a pose, which has nothing to repeat.
    if (duration === 0 || runtime.currentFrameTime < duration) return;
    // The hair swings on through the seam, where a reset would stop it dead.
    runtime.autoPhysicsInitialization = false;
    void runtime
      .seekAnimation(0, false)
      .then(() => runtime.playAnimation())
      .catch(ignoreInterruption)
      .finally(() => (runtime.autoPhysicsInitialization = true));
  });
}

/** A browser rejects a request to play music that is paused before it has begun. */
export function ignoreInterruption(error: unknown): void {
  if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
}
