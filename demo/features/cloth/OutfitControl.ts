import { fabrics } from "yuremono/cloth";
import { Checklist } from "../../controls/Checklist.js";
import { type Control, create } from "../../controls/Control.js";
import { choice } from "../../controls/inputs.js";

type FabricName = keyof typeof fabrics;

const LOOKS = ["As rigged", "No clipping", "Cloth"] as const;

export interface Outfit {
  readonly look: (typeof LOOKS)[number];
  /** Indices into the lists that were offered. */
  readonly parts: readonly number[];
  readonly materials: readonly number[];
  readonly fabric: FabricName;
}

/** How the clothes move, and folded away under that, which parts and materials they are. */
export class OutfitControl implements Control<Outfit> {
  readonly element = create("span");
  readonly extra: HTMLElement;
  readonly parts = new Checklist("Parts");
  readonly materials = new Checklist("Materials");
  readonly #look = choice("Look", LOOKS, "Cloth");
  readonly #fabric = choice("Fabric", Object.keys(fabrics) as FabricName[], "cotton");
  readonly #summary = create("span");
  #offered: string | undefined;

  constructor() {
    const summary = create("summary", {}, "Clothes", this.#summary);
    const details = create("details", {}, summary, this.parts.element, this.materials.element, this.#fabric.element);
    this.extra = create("div", { className: "stack" }, this.#look.element, details);
    details.addEventListener("input", () => this.#summarize());
  }

  get value(): Outfit {
    const { parts, materials } = this;
    return { look: this.#look.value, parts: parts.value, materials: materials.value, fabric: this.#fabric.value };
  }

  /** Lists a model's parts and materials. The same lists again keep what was chosen among them. */
  offer(parts: readonly string[], materials: readonly string[], chosen: Pick<Outfit, "parts" | "materials">): void {
    const offered = JSON.stringify([parts, materials]);
    if (offered === this.#offered) return;
    this.#offered = offered;
    this.parts.offer(parts, chosen.parts);
    this.materials.offer(materials, chosen.materials);
    this.#summarize();
  }

  #summarize(): void {
    this.#summary.textContent = [...this.parts.chosenNames, ...this.materials.chosenNames].join(", ") || "Choose…";
  }
}
