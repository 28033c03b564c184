import type { Attachment, Feature } from "../features/Feature.js";
import type { Show } from "../show/Show.js";
import type { Stage } from "../stage/createStage.js";
import { element } from "./element.js";

/** Adds a feature's switch to the panel. Its setting carries over from one dancer to the next. */
export function addSwitch(feature: Feature, show: Show, stage: Stage): void {
  const row = document.importNode(element("#switch", HTMLTemplateElement).content, true);
  const input = element("input", HTMLInputElement, row);
  const description = element("small", HTMLElement, row);
  element("strong", HTMLElement, row).textContent = feature.name;
  element("#switches", HTMLElement).append(row);

  let attachment: Attachment | undefined;
  input.addEventListener("change", () => attachment?.setEnabled(input.checked));
  show.onDancerChanged.add((dancer) => {
    try {
      attachment = feature.attach(dancer.model, stage);
      attachment.setEnabled(input.checked);
      description.textContent = feature.description;
      description.title = "";
    } catch (error) {
      description.textContent = "Not possible with this model";
      description.title = error instanceof Error ? error.message : String(error);
    }
    input.disabled = !attachment;
    dancer.onDispose.add(() => {
      attachment?.dispose?.();
      attachment = undefined;
    });
  });
}
