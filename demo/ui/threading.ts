import type { Threading } from "yuremono";
import { create } from "../controls/Control.js";
import type { Show } from "../show/Show.js";
import { element } from "./element.js";

const MODES: readonly Threading[] = ["shared", "transfer", "inline"];

/** What `?threading=` asks for. The runtime refuses a mode that it does not know, and says which it does. */
export function requestedThreading(): Threading | "auto" {
  return (new URLSearchParams(location.search).get("threading") ?? "auto") as Threading | "auto";
}

/** Adds a button for each mode. Returns a function that marks the one in use, and says why `auto` fell back. */
export function addThreadingButtons(show: Show, request: (threading: Threading) => void): () => void {
  const buttons = MODES.map((mode) => {
    const disabled = mode === "shared" && !crossOriginIsolated;
    return create("button", { type: "button", disabled, onclick: () => request(mode) }, mode);
  });
  element("#threading", HTMLElement).append(...buttons);

  return () => {
    const { threading, fallbackReason } = show.yuremono.runtime;
    buttons.forEach((button, i) => (button.ariaCurrent = MODES[i] === threading ? "true" : null));
    // Why a page cannot have shared memory stays true in every mode, though only `auto` tells it.
    if (fallbackReason || crossOriginIsolated) element("#fallback-reason", HTMLElement).textContent = fallbackReason;
    if (show.settings.threading === requestedThreading()) return;
    const url = new URL(location.href);
    url.searchParams.set("threading", show.settings.threading);
    history.replaceState(null, "", url);
  };
}
