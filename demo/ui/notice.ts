import { element } from "./element.js";

const notice = element("#notice", HTMLElement);
notice.addEventListener("click", () => notice.dataset.kind !== "busy" && clearNotice());

/** Shows a line over the view, until the next one or a click. It may quote a file, so it is only ever text. */
export function showNotice(kind: "busy" | "warning" | "error", text: string): void {
  notice.dataset.kind = kind;
  notice.textContent = text;
}

export function showError(error: unknown): void {
  showNotice("error", error instanceof Error ? error.message : String(error));
}

export function clearNotice(): void {
  delete notice.dataset.kind;
  notice.textContent = "";
}
