import { type Control, create } from "./Control.js";
import { touchTrack } from "./touchTrack.js";

export function toggle(label: string, checked: boolean): Control<boolean> {
  const element = create("input", { type: "checkbox", role: "switch", ariaLabel: label, checked });
  return {
    element,
    get value() {
      return element.checked;
    },
  };
}

export function button(label: string): Control<void> {
  const element = create("button", { type: "button", className: "button" }, label);
  element.addEventListener("click", () => element.dispatchEvent(new Event("input", { bubbles: true })));
  return { element, value: undefined };
}

export interface Settable<Value> extends Control<Value> {
  value: Value;
}

interface Range {
  readonly min: number;
  readonly max: number;
  readonly value: number;
  readonly step?: number;
}

export function slider(label: string, { min, max, value, step = 1 }: Range): Settable<number> {
  const input = create("input", { type: "range", ariaLabel: label, min: `${min}`, max: `${max}`, step: `${step}` });
  const output = create("span");
  const show = (shown: number): void => {
    moveSlider(input, shown);
    output.textContent = input.value;
  };
  show(value);
  input.addEventListener("input", () => show(input.valueAsNumber));
  return {
    element: create("div", { className: "slider" }, touchTrack(input), output),
    get value() {
      return input.valueAsNumber;
    },
    set value(wanted) {
      show(wanted);
    },
  };
}

/** Also colours the track up to the thumb. */
export function moveSlider(input: HTMLInputElement, value: number): void {
  const min = Number(input.min);
  input.valueAsNumber = value;
  input.style.setProperty("--share", `${(input.valueAsNumber - min) / (Number(input.max) - min || 1)}`);
}

/** One of a few, side by side. */
export function choice<Option extends string>(
  label: string,
  options: readonly Option[],
  value: Option,
): Settable<Option> {
  const radios = options.map((option) => create("input", { type: "radio", name: label, checked: option === value }));
  const labels = radios.map((radio, i) => create("label", {}, radio, options[i]));
  return {
    element: create("div", { className: "choice", role: "radiogroup", ariaLabel: label }, ...labels),
    get value() {
      return options[radios.findIndex(({ checked }) => checked)];
    },
    set value(wanted) {
      radios[options.indexOf(wanted)].checked = true;
    },
  };
}
