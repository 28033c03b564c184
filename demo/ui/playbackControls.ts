import type { MmdWorkerRuntime } from "yuremono";
import type { Show } from "../show/Show.js";
import { element } from "./element.js";

/** The play button, and the names of what it plays. */
export function addPlaybackControls(show: Show, runtime: MmdWorkerRuntime): void {
  const button = element("#play", HTMLButtonElement);
  button.addEventListener("click", () => {
    if (runtime.isAnimationPlaying) runtime.pauseAnimation();
    else void runtime.playAnimation();
  });
  runtime.onPlayAnimationObservable.add(() => button.setAttribute("aria-label", "Pause"));
  runtime.onPauseAnimationObservable.add(() => button.setAttribute("aria-label", "Play"));

  show.onDancerChanged.add(({ name }) => (element("#model-name", HTMLElement).textContent = name));
  show.onMotionChanged.add(({ name }) => (element("#motion-name", HTMLElement).textContent = name));
}
