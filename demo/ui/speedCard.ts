import type { FrameMeter } from "../runtimes/FrameMeter.js";
import type { ShowSettings } from "../show/ShowSettings.js";
import type { Show } from "../show/Show.js";
import { element } from "./element.js";
import { SAMPLE_INTERVAL, TimePlot } from "./TimePlot.js";

/** Keeps the plot fed from the meter. */
export function addSpeedCard(show: Show, meter: FrameMeter): void {
  const plot = new TimePlot(element("#plot", HTMLElement));
  let last: ShowSettings | undefined;
  show.onStart.add((settings) => {
    // The frames so far were of other dancers.
    meter.take();
    if ((["model", "dancers", "threading", "profile"] as const).some((key) => settings[key] !== last?.[key]))
      plot.forgetFigures();
    last = settings;
  });
  setInterval(() => {
    const times = meter.take();
    if (times && last) plot.add(last.runner, times);
  }, SAMPLE_INTERVAL);
}
