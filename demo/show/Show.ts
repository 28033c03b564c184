import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";
import type { Item } from "../files/findItems.js";
import { pathOf } from "../files/paths.js";
import type { Progress } from "../files/Progress.js";
import { Report } from "../files/Report.js";
import type { Runner } from "../runtimes/Runner.js";
import type { YuremonoRunner } from "../runtimes/yuremonoRunner.js";
import type { Stage } from "../stage/createStage.js";
import { frameDancers } from "../stage/createCamera.js";
import { MotionCamera } from "../stage/MotionCamera.js";
import { companionsOf } from "./casting.js";
import { placesOf } from "./formation.js";
import { ignoreInterruption, loopPlayback } from "./loopPlayback.js";
import { type LoadedShow, disposeLoaded, loadShow } from "./loadShow.js";
import { openFiles } from "./openFiles.js";
import { reportChange } from "./reportChange.js";
import type { ShowSettings } from "./ShowSettings.js";

/**
 * Who is dancing, to what, and on which runtime. A change is made whole or not at all, and changes that overlap run
 * one after another. Each resolves with what there is to tell of it.
 */
export class Show {
  /** Tells before the models are destroyed, which every change does. Their meshes may stay. */
  readonly onStop = new Observable<void>();
  /** Tells when the new models dance. */
  readonly onStart = new Observable<ShowSettings>();
  readonly #stage: Stage;
  readonly #camera: MotionCamera;
  readonly #defaults: Partial<ShowSettings>;
  #bullet: Runner | undefined;
  #loaded: LoadedShow | undefined;
  #stopLooping: (() => void) | undefined;
  #library: readonly Item[] = [];
  #lastChange: Promise<unknown> = Promise.resolve();

  /** Nothing can be read of a show until it has opened a model and a motion. */
  constructor(stage: Stage, threading: ShowSettings["threading"]) {
    this.#stage = stage;
    this.#camera = new MotionCamera(stage.camera);
    this.#defaults = { dancers: 1, runner: "yuremono", threading, profile: "babylon-mmd" };
  }

  get settings(): ShowSettings {
    return this.#loaded!.settings;
  }

  /** It stays, without models, while babylon-mmd has the dancers. */
  get yuremono(): YuremonoRunner {
    return this.#loaded!.yuremono;
  }

  /** The runtime that shows the `mmd` profile beside the default, if that is asked for. It follows the other's timeline. */
  get twin(): YuremonoRunner | undefined {
    return this.#loaded?.twin;
  }

  get runner(): Runner {
    return this.settings.runner === "yuremono" ? this.yuremono : this.#bullet!;
  }

  get runtime(): IMmdRuntime {
    return this.runner.runtime;
  }

  /** All that has been opened. */
  get library(): readonly Item[] {
    return this.#library;
  }

  /** Puts on the largest sound file of each kind: a model's folder often holds its props too. */
  open(files: readonly File[], progress: Progress, report = new Report()): Promise<Report> {
    return this.#inTurn(async () => {
      this.shelve(await openFiles(files, (cast) => this.#change(cast, progress, report), progress, report));
      return report;
    });
  }

  /** Adds to the library. A file that is opened again takes the place of its old self. */
  shelve(items: readonly Item[]): void {
    const isReplaced = (old: Item): boolean =>
      old !== this.settings[old.slot] &&
      items.some(({ slot, file }) => slot === old.slot && pathOf(file) === pathOf(old.file));
    this.#library = [...this.#library.filter((old) => !isReplaced(old)), ...items];
  }

  change(wishes: Partial<ShowSettings>, progress: Progress): Promise<Report> {
    return this.#inTurn(async () => {
      const report = new Report();
      const companions = wishes.motion && companionsOf(wishes.motion, this.#library, this.settings);
      await this.#change({ ...companions, ...wishes }, progress, report);
      return report;
    });
  }

  async play(): Promise<void> {
    await this.runtime.playAnimation().catch(ignoreInterruption);
  }

  #inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#lastChange.then(task);
    this.#lastChange = result.catch(() => undefined);
    return result;
  }

  async #change(wishes: Partial<ShowSettings>, progress: Progress, report: Report): Promise<void> {
    const last = this.#loaded;
    const settings = { ...this.#defaults, ...last?.settings, ...wishes } as ShowSettings;
    if (settings.runner === "babylon-mmd") this.#bullet ??= await this.#loadBullet(progress);
    const loaded = await loadShow(this.#stage.scene, settings, last, progress);

    const { currentFrameTime, isAnimationPlaying } = last ? this.runtime : loaded.yuremono.runtime;
    if (last) this.#stop();
    try {
      this.#start(loaded);
    } catch (error) {
      this.#stop();
      disposeLoaded(loaded, last);
      if (last) {
        this.#start(last);
        await this.#resume(currentFrameTime, isAnimationPlaying);
      }
      throw error;
    }
    if (last) disposeLoaded(last, loaded);
    for (const dancer of loaded.dancers) if (!last?.dancers.includes(dancer)) dancer.enter(this.#stage);
    if (String(placesOf(settings)) !== String(last && placesOf(last.settings)))
      frameDancers(this.#stage.camera, placesOf(settings));

    const restarts = wishes.model ?? wishes.motion ?? wishes.music;
    await (restarts ? this.#resume(0, true) : this.#resume(currentFrameTime, isAnimationPlaying));
    reportChange(last?.settings, loaded, report);
  }

  async #loadBullet(progress: Progress): Promise<Runner> {
    progress("Loading babylon-mmd");
    const { bulletRunner } = await import("../runtimes/bulletRunner.js");
    return bulletRunner(this.#stage.scene);
  }

  #stop(): void {
    this.onStop.notifyObservers();
    this.#stopLooping?.();
    this.runtime.pauseAnimation();
    void this.runtime.setAudioPlayer(null);
    this.#camera.stop();
    for (const dancer of this.#loaded?.dancers ?? []) dancer.stop();
  }

  #start(loaded: LoadedShow): void {
    this.#loaded = loaded;
    const { runner } = this;
    this.#stopLooping = loopPlayback(runner.runtime);
    const places = placesOf(loaded.settings);
    loaded.dancers.forEach((dancer, i) =>
      dancer.dance(i > 0 && loaded.twin ? loaded.twin : runner, loaded.motion, places[i]),
    );
    if (loaded.camera) this.#camera.play(runner.runtime, loaded.camera);
    // A paused runtime takes a player at once.
    void runner.runtime.setAudioPlayer(loaded.music?.player ?? null);
  }

  async #resume(frame: number, plays: boolean): Promise<void> {
    const { runtime, settings } = this;
    this.onStart.notifyObservers(settings);
    for (const each of this.twin ? [runtime, this.twin.runtime] : [runtime]) {
      await each.seekAnimation(frame, true);
      each.initializeAllMmdModelsPhysics(false);
    }
    if (plays) await this.play();
  }
}
