import { moveSlider } from "../controls/inputs.js";
import { touchTrack } from "../controls/touchTrack.js";
import { ignoreInterruption } from "../show/loopPlayback.js";
import type { Show } from "../show/Show.js";
import { element } from "./element.js";
import { showError } from "./notice.js";

const FRAME_RATE = 30;

/** Wires up the play button and the slider. Returns a function that brings them up to date, cheaply if they are. */
export function addTimeline(show: Show): () => void {
  const button = element("#play", HTMLButtonElement);
  const slider = element("#position", HTMLInputElement);
  const elapsed = element("#elapsed", HTMLElement);
  const length = element("#length", HTMLElement);
  const shown = { frame: -1, duration: -1, isPlaying: false };
  /** While the thumb is held the dance waits, and this says whether it will go on. */
  let resumes = false;

  const refresh = (): void => {
    const { runtime } = show;
    const isPlaying = runtime.isAnimationPlaying || resumes;
    const frame = Math.round(runtime.currentFrameTime);
    const duration = Math.round(runtime.animationFrameTimeDuration);
    if (isPlaying !== shown.isPlaying) button.ariaLabel = isPlaying ? "Pause" : "Play";
    shown.isPlaying = isPlaying;
    if (frame === shown.frame && duration === shown.duration) return;
    shown.frame = frame;
    shown.duration = duration;
    slider.max = `${duration}`;
    moveSlider(slider, frame);
    slider.ariaValueText = elapsed.textContent = clockTime(frame);
    length.textContent = clockTime(duration);
  };
  const play = (): void => void show.play().then(refresh, showError);

  button.addEventListener("click", () => {
    if (show.runtime.isAnimationPlaying) show.runtime.pauseAnimation();
    else play();
    refresh();
  });
  const hold = (): void => {
    if (!show.runtime.isAnimationPlaying) return;
    resumes = true;
    show.runtime.pauseAnimation();
  };
  touchTrack(slider);
  slider.addEventListener("pointerdown", hold);
  for (const type of ["pointerup", "pointercancel", "change"])
    addEventListener(type, () => {
      if (resumes) play();
      resumes = false;
    });
  slider.addEventListener("input", () => {
    // A finger holds the thumb only once it drags.
    hold();
    show.runtime.seekAnimation(slider.valueAsNumber, true).catch(ignoreInterruption).then(refresh, showError);
  });
  return refresh;
}

function clockTime(frame: number): string {
  const seconds = Math.floor(frame / FRAME_RATE);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}
