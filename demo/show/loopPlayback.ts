import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";

/** Starts the animation again whenever it ends, until the function that it returns is called. */
export function loopPlayback(runtime: IMmdRuntime): () => void {
  let wasPlaying = false;
  const check = (): void => {
    if (!wasPlaying || runtime.isAnimationPlaying) return;
    wasPlaying = false;
    const duration = runtime.animationFrameTimeDuration;
    // A motion of one frame is a pose, which has nothing to repeat.
    if (duration > 0 && runtime.currentFrameTime >= duration) void restart(runtime);
  };
  const observers = [
    runtime.onPlayAnimationObservable.add(() => (wasPlaying = true)),
    runtime.onPauseAnimationObservable.add(check),
    // No pause is told of when the music ends in the same instant.
    runtime.onAnimationTickObservable.add(check),
  ];
  return () => observers.forEach((observer) => observer.remove());
}

async function restart(runtime: IMmdRuntime): Promise<void> {
  await runtime.seekAnimation(0, false);
  await runtime.playAnimation().catch(ignoreInterruption);
}

/** A browser rejects a request to play music that is paused before it has begun. */
export function ignoreInterruption(error: unknown): void {
  if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
}
