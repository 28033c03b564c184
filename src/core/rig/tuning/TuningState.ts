import { smoothstep } from "../../../support/smoothstep.js";
import type { TuningValues } from "./KernelTuning.js";
import type { SavedTune } from "./savedTuning.js";
import { DEFAULTS, type PartValue, SETTING_NAMES, type SettingName, valueAlong } from "./settings.js";

type Tune = { -readonly [Field in keyof SavedTune]: SavedTune[Field] };

/** A fade with less than this (s) left is over, so that rounding adds no frame to it. */
const ROUNDING = 1e-9;

/** What the app has set on each body of a rig, and how far each fade has come. */
export class TuningState {
  readonly values: TuningValues;
  /** For each setting, a tune for each body. */
  readonly #tunes: Readonly<Record<SettingName, readonly Tune[]>>;
  readonly #all: readonly Tune[];
  #isFading = false;

  constructor(bodyCount: number) {
    const forEachSetting = <Value>(make: (setting: SettingName) => Value): Record<SettingName, Value> =>
      Object.fromEntries(SETTING_NAMES.map((setting) => [setting, make(setting)])) as Record<SettingName, Value>;
    this.values = forEachSetting((setting) => new Float64Array(bodyCount).fill(DEFAULTS[setting]));
    this.#tunes = forEachSetting((setting) => Array.from({ length: bodyCount }, (_, body) => untuned(setting, body)));
    this.#all = Object.values(this.#tunes).flat();
  }

  get isFading(): boolean {
    return this.#isFading;
  }

  /** Returns what was last given for all these bodies, or undefined if they differ. */
  given(setting: SettingName, bodies: readonly number[]): PartValue | undefined {
    const [first = DEFAULTS[setting], ...others] = bodies.map((body) => this.#tunes[setting][body].given);
    return others.every((other) => String(other) === String(first)) ? first : undefined;
  }

  /**
   * Sets a body that is this far along its chain, over this many seconds. Returns whether that changes anything.
   * A fade that is already on its way there goes on, so an app may ask for the same in every frame.
   */
  set(setting: SettingName, body: number, given: PartValue, along: number, duration: number): boolean {
    const tune = this.#tunes[setting][body];
    const target = valueAlong(given, along);
    tune.given = given;
    if (target === tune.target && (duration > 0 || tune.left === 0)) return false;
    tune.from = this.values[setting][body];
    tune.target = target;
    tune.duration = tune.left = duration;
    this.#show(tune);
    return true;
  }

  /** Moves the fades on. Infinity ends them. */
  advance(seconds: number): void {
    this.#isFading = false;
    for (let i = 0; i < this.#all.length; i++) {
      const tune = this.#all[i];
      if (tune.left === 0) continue;
      tune.left = tune.left - seconds > ROUNDING ? tune.left - seconds : 0;
      this.#show(tune);
    }
  }

  save(): SavedTune[] {
    return this.#all
      .filter(({ setting, given, left }) => given !== DEFAULTS[setting] || left > 0)
      .map((tune) => ({ ...tune }));
  }

  restore(saved: readonly SavedTune[]): void {
    for (const tune of this.#all) Object.assign(tune, untuned(tune.setting, tune.body));
    for (const tune of saved) Object.assign(this.#tunes[tune.setting][tune.body], tune);
    this.#isFading = false;
    for (const tune of this.#all) this.#show(tune);
  }

  /** A fade eases in and out, and ends exactly on its target. */
  #show({ setting, body, from, target, duration, left }: Tune): void {
    const share = left > 0 ? left / duration : 0;
    const value = target + (from - target) * smoothstep(share);
    // Rounding must not take a value out of its range.
    this.values[setting][body] = Math.min(Math.max(value, Math.min(from, target)), Math.max(from, target));
    this.#isFading ||= left > 0;
  }
}

function untuned(setting: SettingName, body: number): Tune {
  const value = DEFAULTS[setting];
  return { setting, body, given: value, target: value, from: value, duration: 0, left: 0 };
}
