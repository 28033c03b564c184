import uPlot from "uplot";
import type { FrameTimes } from "../runtimes/FrameMeter.js";
import type { RunnerName } from "../runtimes/Runner.js";
import { element } from "./element.js";

/** Milliseconds from one point to the next. */
export const SAMPLE_INTERVAL = 250;
const SAMPLES = 80;

/** The scale reaches `HEADROOM` times the value that this share of a series stays under, and at least so many ms. */
const USUAL_SHARE = 0.75;
const HEADROOM = 1.6;
const LOWEST_CEILING = 0.5;

/** Each has a figure with this id, and a colour of this name in the style sheet. */
const SERIES = ["main", "worker", "bullet"] as const;

/** The recent cost of a frame. Both runtimes share one plot, so that a switch shows as a step. */
export class TimePlot {
  readonly #plot: uPlot;
  readonly #times = Array.from({ length: SAMPLES }, (_, i) => i);
  readonly #series = SERIES.map((id) => ({
    figure: element(`#${id}-time`, HTMLElement),
    values: new Array<number | null>(SAMPLES).fill(null),
  }));

  constructor(host: HTMLElement) {
    const style = getComputedStyle(host);
    const colour = (name: string): string => style.getPropertyValue(`--${name}`);
    const options: uPlot.Options = {
      width: host.clientWidth,
      height: host.clientHeight,
      padding: [8, 0, 8, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false }, y: { range: () => [0, this.#ceiling] } },
      axes: [
        { show: false },
        {
          size: 28,
          space: 18,
          gap: 4,
          font: `10px ${style.fontFamily}`,
          stroke: colour("muted"),
          ticks: { show: false },
          grid: { stroke: colour("line"), width: 1 },
        },
      ],
      series: [
        {},
        ...SERIES.map((id) => ({ stroke: colour(id), fill: `${colour(id)}22`, width: 2, points: { show: false } })),
      ],
    };
    this.#plot = new uPlot(options, this.#data, host);
    new ResizeObserver(() => this.#plot.setSize({ width: host.clientWidth, height: host.clientHeight })).observe(host);
  }

  get #data(): uPlot.AlignedData {
    return [this.#times, ...this.#series.map(({ values }) => values)];
  }

  /** The top of the scale. A few slow frames, as after loading, go over it and do not flatten the rest. */
  get #ceiling(): number {
    const usual = this.#series.map(({ values }) => {
      const sorted = values.filter((value) => value !== null).sort((a, b) => a - b);
      return sorted[Math.floor(USUAL_SHARE * sorted.length)] ?? 0;
    });
    return Math.max(LOWEST_CEILING, HEADROOM * Math.max(...usual));
  }

  /** The figures of the other runtime stay, dimmed, to be compared with. */
  add(runner: RunnerName, { main, worker }: FrameTimes): void {
    const latest = runner === "yuremono" ? [main, worker] : [undefined, undefined, main];
    this.#series.forEach(({ figure, values }, i) => {
      const time = latest[i];
      values.shift();
      values.push(time ?? null);
      figure.classList.toggle("idle", time === undefined);
      if (time !== undefined) figure.textContent = time.toFixed(time < 10 ? 2 : 1);
    });
    this.#plot.setData(this.#data);
  }

  /** For when the work changes, and old figures no longer compare. */
  forgetFigures(): void {
    for (const { figure } of this.#series) figure.textContent = "–";
  }
}
