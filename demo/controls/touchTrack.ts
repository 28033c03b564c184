import { create } from "./Control.js";

/** A finger that has gone this far (CSS pixels) sideways is dragging. A browser takes about as much for a scroll. */
const DRAG_DISTANCE = 10;

/** The thumb's width (CSS pixels) in controls.css. Its centre stops half of that short of each end. */
const THUMB_WIDTH = 16;

/**
 * Wraps a slider so that a scroll that starts on it only scrolls. Left to itself, a slider jumps to a finger as soon as
 * that lands. On a touch screen the style sheet therefore sends pointers to the wrapper, which moves the slider only
 * for a sideways drag or a tap, with the usual events.
 */
export function touchTrack(input: HTMLInputElement): HTMLElement {
  const track = create("div", { className: "track" });
  let press: { readonly id: number; readonly x: number; readonly value: string; isDragging: boolean } | undefined;
  const tell = (type: "input" | "change"): void => void input.dispatchEvent(new Event(type, { bubbles: true }));

  const moveTo = (x: number): void => {
    const { left, width } = input.getBoundingClientRect();
    const [min, max, before] = [Number(input.min), Number(input.max), input.value];
    input.valueAsNumber = min + ((max - min) * (x - left - THUMB_WIDTH / 2)) / (width - THUMB_WIDTH);
    if (input.value !== before) tell("input");
  };
  const follow = ({ type, pointerId, clientX }: PointerEvent): void => {
    if (press?.id !== pointerId) return;
    // A browser that starts to scroll cancels the pointer.
    if (type !== "pointercancel") {
      press.isDragging ||= Math.abs(clientX - press.x) >= DRAG_DISTANCE;
      if (press.isDragging || type === "pointerup") moveTo(clientX);
    }
    if (type === "pointermove") return;
    if (input.value !== press.value) tell("change");
    press = undefined;
  };

  track.addEventListener("pointerdown", ({ target, pointerId, pointerType, clientX, button }) => {
    if (target !== track || button !== 0 || input.matches(":disabled")) return;
    track.setPointerCapture(pointerId);
    press = { id: pointerId, x: clientX, value: input.value, isDragging: pointerType === "mouse" };
  });
  for (const type of ["pointermove", "pointerup", "pointercancel"] as const) track.addEventListener(type, follow);
  input.replaceWith(track);
  track.append(input);
  return track;
}
