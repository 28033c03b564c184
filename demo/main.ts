import { MmdWorkerRuntime } from "yuremono";
import { FEATURES } from "./features/index.js";
import { builtInFiles } from "./files/builtInFiles.js";
import { Show } from "./show/Show.js";
import { createStage, type Stage } from "./stage/createStage.js";
import { element } from "./ui/element.js";
import { onFilesChosen } from "./ui/fileInputs.js";
import { clearNotice, showError, showNotice } from "./ui/notice.js";
import { addPlaybackControls } from "./ui/playbackControls.js";
import { addSwitch } from "./ui/switches.js";
import { requestedThreading, showThreading } from "./ui/threading.js";

declare global {
  /** For the browser's console, and for scripts that drive the page. Set once the first dancer is on stage. */
  var demo: (Stage & { runtime: MmdWorkerRuntime; show: Show }) | undefined;
}

async function start(): Promise<void> {
  const stage = createStage(element("#view", HTMLCanvasElement));
  const runtime = await MmdWorkerRuntime.create(stage.scene, { threading: requestedThreading() });
  runtime.register(stage.scene);
  runtime.onErrorObservable.add(showError);

  const show = new Show(stage, runtime);
  for (const feature of FEATURES) addSwitch(feature, show, stage);
  addPlaybackControls(show, runtime);
  showThreading(runtime);

  await show.open(builtInFiles());
  stage.engine.runRenderLoop(() => stage.scene.render());

  onFilesChosen(async (files) => {
    showNotice("busy", "Loading…");
    const warning = await show.open(files);
    if (warning) showNotice("warning", warning);
    else clearNotice();
  });
  clearNotice();
  element("#panel", HTMLElement).inert = false;
  globalThis.demo = { ...stage, runtime, show };
}

start().catch(showError);
