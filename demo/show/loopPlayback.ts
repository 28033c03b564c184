import type { MmdWorkerRuntime } from "yuremono";

/** Starts the animation again whenever it ends. */
export function loopPlayback(runtime: MmdWorkerRuntime): void {
  // The hair swings on through the seam, where a reset would stop it dead.
  runtime.autoPhysicsInitialization = false;
  runtime.onPauseAnimationObservable.add(() => {
    const duration = runtime.animationFrameTimeDuration;
    // A motion of one frame is a pose, which has nothing to repeat.
    if (duration === 0 || runtime.currentFrameTime < duration) return;
    void runtime.seekAnimation(0).then(() => runtime.playAnimation());
  });
}
