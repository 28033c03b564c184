import type { PartKind, PartSettings } from "yuremono";
import { type Control, create } from "../controls/Control.js";
import { slider } from "../controls/inputs.js";
import type { Feature } from "./Feature.js";

type Settings = Record<keyof PartSettings, number>;

/** Milliseconds. */
const FADE = 200;

const SLIDERS = {
  weight: { label: "Weight", min: 0, max: 1, value: 1 },
  stiffness: { label: "Stiffness", min: 0, max: 1, value: 0 },
  damping: { label: "Damping", min: 0, max: 1, value: 0 },
  gravityScale: { label: "Gravity", min: -1, max: 3, value: 1 },
  windResponse: { label: "Wind response", min: 0, max: 4, value: 1 },
  rootMotion: { label: "Root motion", min: 0, max: 1, value: 1 },
};
const NAMES = Object.keys(SLIDERS) as (keyof Settings)[];

/** A choice of part, and folded away under it, that part's settings. Each kind keeps its own as dancers change. */
class PartsControl implements Control<ReadonlyMap<PartKind, Settings>> {
  readonly element = create("select", { ariaLabel: "Part" });
  readonly extra: HTMLElement;
  readonly value = new Map<PartKind, Settings>();
  readonly #sliders = NAMES.map((name) => slider(SLIDERS[name].label, { ...SLIDERS[name], step: 0.05 }));
  readonly #summary = create("span");

  constructor() {
    const rows = this.#sliders.map(({ element }, i) =>
      create("div", { className: "setting" }, create("small", {}, SLIDERS[NAMES[i]].label), element),
    );
    const details = create("details", {}, create("summary", {}, "Tuning", this.#summary), ...rows);
    this.extra = create("div", { className: "stack" }, details);
    this.element.addEventListener("input", () => this.#show());
    details.addEventListener("input", () => {
      const settings = Object.fromEntries(NAMES.map((name, i) => [name, this.#sliders[i].value])) as Settings;
      if (this.element.value) this.value.set(this.element.value as PartKind, settings);
      this.#show();
    });
  }

  offer(kinds: readonly string[]): void {
    const chosen = this.element.value;
    this.element.replaceChildren(...kinds.map((kind) => create("option", { selected: kind === chosen }, kind)));
    this.#show();
  }

  #show(): void {
    const settings = this.value.get(this.element.value as PartKind);
    NAMES.forEach((name, i) => (this.#sliders[i].value = settings?.[name] ?? SLIDERS[name].value));
    const changed = NAMES.filter((name, i) => this.#sliders[i].value !== SLIDERS[name].value);
    this.#summary.textContent = changed.map((name) => SLIDERS[name].label).join(", ") || "As rigged";
  }
}

const control = new PartsControl();

export const parts: Feature<ReadonlyMap<PartKind, Settings>> = {
  name: "Sway",
  description: "Tuned part by part",
  control,
  attach({ models }) {
    control.offer(models[0].parts.filter(({ bodies }) => bodies.length > 0).map(({ kind }) => kind));
    return {
      set(tuned) {
        for (const model of models)
          for (const [kind, settings] of tuned) model.getPart(kind).set(settings, { fade: FADE });
      },
    };
  },
};
