import { messageOf } from "../../src/support/text.js";
import type { Progress } from "../files/Progress.js";
import { element } from "./element.js";

const notice = element("#notice", HTMLElement);
const line = element("p", HTMLElement, notice);
const bar = element("progress", HTMLProgressElement, notice);
notice.addEventListener("click", () => notice.dataset.kind !== "busy" && clearNotice());

/** Shows a line over the view, until the next one or a click. It may quote a file, so it is only ever text. */
export function showNotice(kind: "busy" | "warning" | "error", text: string): void {
  notice.dataset.kind = kind;
  if (line.textContent !== text) line.textContent = text;
}

export const showProgress: Progress = (task, share) => {
  showNotice("busy", task);
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
};

export function showError(error: unknown): void {
  showNotice("error", messageOf(error));
}

export function clearNotice(): void {
  delete notice.dataset.kind;
  line.textContent = "";
}
