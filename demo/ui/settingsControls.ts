import { create } from "../controls/Control.js";
import { choice, slider } from "../controls/inputs.js";
import { Row } from "../controls/Row.js";
import { type Item, type Slot, SLOTS } from "../files/findItems.js";
import { pathOf } from "../files/paths.js";
import { RUNNER_NAMES } from "../runtimes/Runner.js";
import { PLACES, placesOf } from "../show/formation.js";
import { type ShowSettings, isPaired } from "../show/ShowSettings.js";
import type { Show } from "../show/Show.js";
import { element } from "./element.js";
import { addThreadingButtons } from "./threading.js";

/** `empty` is the choice of no file, where there is such a choice. */
const MENUS: Record<Slot, { label: string; empty?: string }> = {
  model: { label: "Model" },
  motion: { label: "Motion" },
  face: { label: "Face", empty: "The motion's own" },
  camera: { label: "Camera", empty: "Free" },
  music: { label: "Music", empty: "None" },
};

type Request = (wishes: Partial<ShowSettings>) => void;

/** Adds the controls for files, dancers, profile, runtime and threading. Returns a function that sets them to what is playing. */
export function addSettingsControls(show: Show, request: Request): () => void {
  const runner = choice("Runtime", RUNNER_NAMES, "yuremono");
  runner.element.addEventListener("change", () => request({ runner: runner.value }));
  const dancers = slider("Dancers", { min: 1, max: PLACES.length, value: 1 });
  dancers.element.addEventListener("change", () => request({ dancers: dancers.value }));
  element("#runner", HTMLElement).append(runner.element);
  const profile = choice("Profile", ["babylon-mmd", "mmd", "both"] as const, "babylon-mmd");
  profile.element.addEventListener("change", () => request({ profile: profile.value }));
  const dancersRow = new Row("Dancers", "", dancers).element;
  const profileRow = new Row("Profile", "Equations", profile).element;
  element("#dancers", HTMLElement).append(dancersRow, profileRow);
  const menus = SLOTS.map((slot) => addMenu(slot, request));
  const refreshThreading = addThreadingButtons(show, (threading) => request({ threading }));
  const freeCamera = element("#free-camera", HTMLButtonElement);
  freeCamera.addEventListener("click", () => request({ camera: undefined }));

  return () => {
    const { settings, library } = show;
    refreshThreading();
    freeCamera.hidden = !settings.camera;
    runner.value = settings.runner;
    dancers.value = placesOf(settings).length;
    dancersRow.disabled = isPaired(settings);
    profile.value = settings.profile;
    profileRow.disabled = settings.runner !== "yuremono";
    for (const refresh of menus) refresh(settings, library);
  };
}

function addMenu(slot: Slot, request: Request): (settings: ShowSettings, library: readonly Item[]) => void {
  const { label, empty } = MENUS[slot];
  const select = create("select", { id: `${slot}-menu`, ariaLabel: label });
  const row = create("label", { className: "menu" }, create("small", {}, label), select);
  element("#menus", HTMLElement).append(row);
  let options: (Item | undefined)[] = [];
  select.addEventListener("change", () => request({ [slot]: options[select.selectedIndex] }));

  return (settings, library) => {
    const items = library.filter((item) => item.slot === slot);
    const nameOf = ({ file }: Item): string =>
      items.some((other) => other.file !== file && other.file.name === file.name) ? pathOf(file) : file.name;
    options = empty ? [undefined, ...items] : items;
    select.replaceChildren(...options.map((item) => new Option(item ? nameOf(item) : empty)));
    select.selectedIndex = options.indexOf(settings[slot]);
    row.hidden = items.length === 0;
  };
}
