import type { MmdWorkerRuntime, Threading } from "yuremono";
import { element } from "./element.js";

const MODES: readonly Threading[] = ["shared", "transfer", "inline"];

/** What `?threading=` asks for. The runtime refuses a mode that it does not know, and says which it does. */
export function requestedThreading(): Threading | "auto" {
  return (new URLSearchParams(location.search).get("threading") ?? "auto") as Threading | "auto";
}

/** Marks the mode in use among links to the others, and says why `auto` fell back, if it did. */
export function showThreading({ threading, fallbackReason }: MmdWorkerRuntime): void {
  for (const mode of MODES) {
    const link = document.createElement("a");
    link.textContent = mode;
    if (mode === threading) link.setAttribute("aria-current", "true");
    else if (mode !== "shared" || crossOriginIsolated) link.href = `?threading=${mode}`;
    element("#threading", HTMLElement).append(link);
  }
  element("#fallback-reason", HTMLElement).textContent = fallbackReason;
}
