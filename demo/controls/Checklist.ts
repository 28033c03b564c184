import { type Control, create } from "./Control.js";

/** Any number of a list, under a heading. Its value is their indices. */
export class Checklist implements Control<number[]> {
  readonly element: HTMLElement;
  /** Hears which item the pointer or the keyboard has come to, and undefined when it leaves. */
  onPoint: ((item: number | undefined) => void) | undefined;
  readonly #list = create("div", { className: "chips" });
  #names: readonly string[] = [];
  #boxes: HTMLInputElement[] = [];

  constructor(label: string) {
    this.element = create("div", { role: "group", ariaLabel: label }, create("small", {}, label), this.#list);
  }

  get value(): number[] {
    return this.#boxes.flatMap(({ checked }, i) => (checked ? [i] : []));
  }

  get chosenNames(): string[] {
    return this.value.map((i) => this.#names[i]);
  }

  offer(names: readonly string[], chosen: readonly number[]): void {
    this.#names = names;
    this.#boxes = names.map((_, i) => create("input", { type: "checkbox", checked: chosen.includes(i) }));
    this.#boxes.forEach((box, i) => {
      box.onpointerenter = () => this.onPoint?.(i);
      // A click gives focus too, which would outlast the pointer.
      box.onfocus = () => box.matches(":focus-visible") && this.onPoint?.(i);
      box.onpointerleave = box.onblur = () => this.onPoint?.(undefined);
    });
    this.#list.replaceChildren(...this.#boxes.map((box, i) => create("label", {}, box, names[i])));
    this.element.hidden = names.length === 0;
  }
}
