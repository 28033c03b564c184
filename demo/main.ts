import type { MmdWorkerRuntime } from "yuremono";
import { FEATURES } from "./features/index.js";
import { builtInFiles } from "./files/builtInFiles.js";
import { findItems } from "./files/findItems.js";
import { Report } from "./files/Report.js";
import { FrameMeter } from "./runtimes/FrameMeter.js";
import { followLeader } from "./show/followLeader.js";
import { Show } from "./show/Show.js";
import { createStage, type Stage } from "./stage/createStage.js";
import { element } from "./ui/element.js";
import { addFeatureRows } from "./ui/featureRows.js";
import { onFilesChosen } from "./ui/fileInputs.js";
import { clearNotice, showError, showProgress, showReport } from "./ui/notice.js";
import { addProfileLabels } from "./ui/profileLabels.js";
import { addSettingsControls } from "./ui/settingsControls.js";
import { addSpeedCard } from "./ui/speedCard.js";
import { requestedThreading } from "./ui/threading.js";
import { addTimeline } from "./ui/timeline.js";

declare global {
  /** For the browser's console, and for scripts that drive the page. Set once the first dancer is on stage. */
  var demo:
    | (Stage & { readonly runtime: MmdWorkerRuntime; show: Show; meter: FrameMeter; runFrame(deltaTime: number): void })
    | undefined;
}

async function start(): Promise<void> {
  const stage = createStage(element("#view", HTMLCanvasElement));
  const { engine, scene } = stage;
  const show = new Show(stage, requestedThreading());
  show.onStart.add(() => {
    for (const runner of [show.yuremono, show.twin]) {
      runner?.runtime.onErrorObservable.removeCallback(showError);
      runner?.runtime.onErrorObservable.add(showError);
    }
  });
  const meter = new FrameMeter();

  /** Tells how a change ends, and puts the controls back if it fails. */
  const follow = async (change: Promise<Report>): Promise<void> => {
    showProgress("Loading…");
    await change.then(showReport, showError);
    refreshControls();
    refreshTimeline();
  };
  const refreshControls = addSettingsControls(show, (wishes) => void follow(show.change(wishes, showProgress)));
  const refreshTimeline = addTimeline(show);
  addFeatureRows(FEATURES, show, stage);
  addSpeedCard(show, meter);
  addProfileLabels(show, stage);

  const { opening, spare } = builtInFiles();
  await show.open(opening, showProgress);
  show.shelve(await findItems(spare, showProgress, new Report()));
  // In place of `runtime.register(scene)`, so that either runtime is timed in the same way.
  const runFrame = (deltaTime: number): void => {
    if (show.twin) followLeader(show.runtime, show.twin.runtime, deltaTime);
    meter.run(show.runner, deltaTime);
    refreshTimeline();
  };
  engine.runRenderLoop(() => {
    runFrame(engine.getDeltaTime());
    scene.render();
  });

  onFilesChosen((files, report) => follow(show.open(files, showProgress, report)));
  refreshControls();
  clearNotice();
  element("#panel", HTMLElement).inert = false;
  globalThis.demo = {
    ...stage,
    get runtime() {
      return show.yuremono.runtime;
    },
    show,
    meter,
    runFrame,
  };
}

start().catch(showError);
