import type { FrameMeter } from "../runtimes/FrameMeter.js";
import type { Programme } from "../show/Programme.js";
import type { Show } from "../show/Show.js";
import { element } from "./element.js";
import { SAMPLE_INTERVAL, TimePlot } from "./TimePlot.js";

/** Keeps the plot fed from the meter. */
export function addSpeedCard(show: Show, meter: FrameMeter): void {
  const plot = new TimePlot(element("#plot", HTMLElement));
  let last: Programme | undefined;
  show.onStart.add((programme) => {
    // Those frames were another cast's.
    meter.take();
    if (programme.model !== last?.model || programme.dancers !== last.dancers) plot.forgetFigures();
    last = programme;
  });
  setInterval(() => {
    const times = meter.take();
    if (times && last) plot.add(last.runner, times);
  }, SAMPLE_INTERVAL);
}
