import { type Control, create } from "./Control.js";

/** A control on the panel, with its name and a line about it. */
export class Row {
  readonly element: HTMLFieldSetElement;
  readonly #description: string;
  readonly #note = create("small");

  constructor(name: string, description: string, { element, extra }: Control<unknown>) {
    const text = create("div", {}, create("strong", {}, name), this.#note);
    this.element = create("fieldset", { className: "row", ariaLabel: name }, text, element, extra ?? "");
    this.#description = description;
    this.explain();
  }

  /** Says what is wrong in place of the description, or goes back to that. */
  explain(trouble?: string, detail = ""): void {
    this.#note.textContent = trouble ?? this.#description;
    this.#note.title = detail;
  }
}
