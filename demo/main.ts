import { MmdWorkerRuntime } from "yuremono";
import { FEATURES } from "./features/index.js";
import { builtInFiles } from "./files/builtInFiles.js";
import { findItems } from "./files/findItems.js";
import { FrameMeter } from "./runtimes/FrameMeter.js";
import { yuremonoRunner } from "./runtimes/yuremonoRunner.js";
import { Show } from "./show/Show.js";
import { createStage, type Stage } from "./stage/createStage.js";
import { element } from "./ui/element.js";
import { addFeatureRows } from "./ui/featureRows.js";
import { onFilesChosen } from "./ui/fileInputs.js";
import { clearNotice, showError, showNotice, showProgress } from "./ui/notice.js";
import { addSettingsControls } from "./ui/settingsControls.js";
import { addSpeedCard } from "./ui/speedCard.js";
import { requestedThreading, showThreading } from "./ui/threading.js";
import { addTimeline } from "./ui/timeline.js";

declare global {
  /** For the browser's console, and for scripts that drive the page. Set once the first dancer is on stage. */
  var demo: (Stage & { runtime: MmdWorkerRuntime; show: Show; meter: FrameMeter }) | undefined;
}

async function start(): Promise<void> {
  const stage = createStage(element("#view", HTMLCanvasElement));
  const { engine, scene } = stage;
  const runtime = await MmdWorkerRuntime.create(scene, { threading: requestedThreading() });
  runtime.onErrorObservable.add(showError);
  const show = new Show(stage, yuremonoRunner(runtime));
  const meter = new FrameMeter();

  /** Tells how a change ends, and puts the controls back if it fails. */
  const follow = async (change: Promise<string | undefined>): Promise<void> => {
    showProgress("Loading…");
    await change.then((warning) => (warning ? showNotice("warning", warning) : clearNotice()), showError);
    refreshControls();
    refreshTimeline();
  };
  const refreshControls = addSettingsControls(show, (wishes) => void follow(show.change(wishes, showProgress)));
  const refreshTimeline = addTimeline(show);
  addFeatureRows(FEATURES, show, stage, runtime);
  addSpeedCard(show, meter);
  showThreading(runtime);

  const { opening, spare } = builtInFiles();
  await show.open(opening, showProgress);
  show.shelve(await findItems(spare, showProgress));
  engine.runRenderLoop(() => {
    // In place of `runtime.register(scene)`, so that either runtime is timed in the same way.
    meter.run(show.runner, engine.getDeltaTime());
    scene.render();
    refreshTimeline();
  });

  onFilesChosen((files) => follow(show.open(files, showProgress)));
  refreshControls();
  clearNotice();
  element("#panel", HTMLElement).inert = false;
  globalThis.demo = { ...stage, runtime, show, meter };
}

start().catch(showError);
