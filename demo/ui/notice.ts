import { messageOf } from "../../src/support/text.js";
import { create } from "../controls/Control.js";
import type { Progress } from "../files/Progress.js";
import type { Report } from "../files/Report.js";
import { element } from "./element.js";

const notice = element("#notice", HTMLElement);
const lines = element("div", HTMLElement, notice);
const bar = element("progress", HTMLProgressElement, notice);
notice.addEventListener("click", () => notice.dataset.kind !== "busy" && clearNotice());

/** Shows some lines over the view, until the next one or a click. It may quote a file, so it is only ever text. */
function showNotice(kind: "busy" | "note" | "warning" | "error", text: string): void {
  notice.dataset.kind = kind;
  if (lines.textContent !== text) lines.replaceChildren(...text.split("\n").map((line) => create("p", {}, line)));
}

export const showProgress: Progress = (task, share) => {
  showNotice("busy", task);
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
};

export function showReport({ warnings, text }: Report): void {
  if (text) showNotice(warnings.length > 0 ? "warning" : "note", text);
  else clearNotice();
}

export function showError(error: unknown): void {
  showNotice("error", messageOf(error));
}

export function clearNotice(): void {
  delete notice.dataset.kind;
  lines.replaceChildren();
}
