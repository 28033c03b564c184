import { type Control, create } from "./Control.js";

/** Any number of a long list, folded away under the names of those chosen. Its value is their indices. */
export class Checklist implements Control<number[]> {
  readonly element: HTMLDetailsElement;
  readonly #summary = create("span");
  readonly #list = create("div", { className: "chips" });
  #names: readonly string[] = [];
  #boxes: HTMLInputElement[] = [];

  /** @param footer Is folded away with the list. */
  constructor(label: string, ...footer: HTMLElement[]) {
    this.element = create("details", {}, create("summary", {}, label, this.#summary), this.#list, ...footer);
    this.#list.addEventListener("input", () => this.#summarize());
  }

  get value(): number[] {
    return this.#boxes.flatMap(({ checked }, i) => (checked ? [i] : []));
  }

  /** The same names again keep what was chosen among them. */
  offer(names: readonly string[], chosen: readonly number[]): void {
    if (names.join("\n") === this.#names.join("\n")) return;
    this.#names = names;
    this.#boxes = names.map((_, i) => create("input", { type: "checkbox", checked: chosen.includes(i) }));
    this.#list.replaceChildren(...this.#boxes.map((box, i) => create("label", {}, box, names[i])));
    this.#summarize();
  }

  #summarize(): void {
    this.#summary.textContent = this.value.map((i) => this.#names[i]).join(", ") || "Choose…";
  }
}
