import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { IMmdRuntime } from "babylon-mmd/esm/Runtime/IMmdRuntime.js";
import { findItems, type Item } from "../files/findItems.js";
import { pathOf } from "../files/paths.js";
import type { Progress } from "../files/Progress.js";
import type { Runner, RunnerName } from "../runtimes/Runner.js";
import type { Stage } from "../stage/createStage.js";
import { frameDancers } from "../stage/createCamera.js";
import { MotionCamera } from "../stage/MotionCamera.js";
import { PLACES } from "./formation.js";
import { ignoreInterruption, loopPlayback } from "./loopPlayback.js";
import { type LoadedShow, disposeLoaded, loadShow } from "./loadShow.js";
import type { ShowSettings } from "./ShowSettings.js";

const DEFAULTS = { dancers: 1, runner: "yuremono" } as const;

/**
 * Who is dancing, to what, and on which runtime. A change is made whole or not at all, and changes that overlap run
 * one after another. Each resolves with a warning, if there is something to warn of.
 */
export class Show {
  /** Tells before the models are destroyed, which every change does. Their meshes may stay. */
  readonly onStop = new Observable<void>();
  /** Tells when the new models dance. */
  readonly onStart = new Observable<ShowSettings>();
  readonly #stage: Stage;
  readonly #camera: MotionCamera;
  readonly #runners: Partial<Record<RunnerName, Runner>>;
  #runner: Runner;
  #loaded: LoadedShow | undefined;
  #stopLooping: (() => void) | undefined;
  #library: readonly Item[] = [];
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(stage: Stage, yuremono: Runner) {
    this.#stage = stage;
    this.#camera = new MotionCamera(stage.camera);
    this.#runners = { yuremono };
    this.#runner = yuremono;
  }

  get runner(): Runner {
    return this.#runner;
  }

  get runtime(): IMmdRuntime {
    return this.#runner.runtime;
  }

  get settings(): ShowSettings | undefined {
    return this.#loaded?.settings;
  }

  /** All that has been opened. */
  get library(): readonly Item[] {
    return this.#library;
  }

  /** Puts on the largest file of each kind: a model's folder often holds its props too. The first call needs a motion. */
  open(files: readonly File[], progress: Progress): Promise<string | undefined> {
    return this.#inTurn(async () => {
      const items = await findItems(files, progress);
      const largest = Object.fromEntries(items.toReversed().map((item) => [item.slot, item]));
      const warning = await this.#change(largest, progress);
      this.shelve(items);
      return warning;
    });
  }

  /** Adds to the library. A file that is opened again takes the place of its old self. */
  shelve(items: readonly Item[]): void {
    const isReplaced = (old: Item): boolean =>
      old !== this.settings?.[old.slot] &&
      items.some(({ slot, file }) => slot === old.slot && pathOf(file) === pathOf(old.file));
    this.#library = [...this.#library.filter((old) => !isReplaced(old)), ...items];
  }

  change(wishes: Partial<ShowSettings>, progress: Progress): Promise<string | undefined> {
    return this.#inTurn(() => this.#change(wishes, progress));
  }

  async play(): Promise<void> {
    await this.runtime.playAnimation().catch(ignoreInterruption);
  }

  #inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#lastChange.then(task);
    this.#lastChange = result.catch(() => undefined);
    return result;
  }

  async #change(wishes: Partial<ShowSettings>, progress: Progress): Promise<string | undefined> {
    const last = this.#loaded;
    const settings = { ...DEFAULTS, ...last?.settings, ...wishes } as ShowSettings;
    const runner = await this.#loadRunner(settings.runner, progress);
    const loaded = await loadShow(this.#stage.scene, settings, last, progress);

    const { currentFrameTime, isAnimationPlaying } = this.runtime;
    const lastRunner = this.#runner;
    this.#stop();
    try {
      this.#start(loaded, runner);
    } catch (error) {
      this.#stop();
      disposeLoaded(loaded, last);
      if (last) this.#start(last, lastRunner);
      await this.#resume(currentFrameTime, isAnimationPlaying);
      throw error;
    }
    if (last) disposeLoaded(last, loaded);
    for (const dancer of loaded.dancers) if (!last?.dancers.includes(dancer)) dancer.enter(this.#stage);
    if (settings.dancers !== last?.settings.dancers)
      frameDancers(this.#stage.camera, PLACES.slice(0, settings.dancers));

    const restarts = wishes.model ?? wishes.motion ?? wishes.music;
    await (restarts ? this.#resume(0, true) : this.#resume(currentFrameTime, isAnimationPlaying));
    return wishes.model && warningAbout(loaded);
  }

  async #loadRunner(name: RunnerName, progress: Progress): Promise<Runner> {
    if (this.#runners[name]) return this.#runners[name];
    progress(`Loading ${name}`);
    const { bulletRunner } = await import("../runtimes/bulletRunner.js");
    return (this.#runners[name] = await bulletRunner(this.#stage.scene));
  }

  #stop(): void {
    this.onStop.notifyObservers();
    this.#stopLooping?.();
    this.runtime.pauseAnimation();
    void this.runtime.setAudioPlayer(null);
    this.#camera.stop();
    for (const dancer of this.#loaded?.dancers ?? []) dancer.stop();
  }

  #start(loaded: LoadedShow, runner: Runner): void {
    this.#loaded = loaded;
    this.#runner = runner;
    this.#stopLooping = loopPlayback(runner.runtime);
    for (const dancer of loaded.dancers) dancer.dance(runner, loaded.motion);
    if (loaded.camera) this.#camera.play(runner.runtime, loaded.camera);
    // A paused runtime takes a player at once.
    void runner.runtime.setAudioPlayer(loaded.music?.player ?? null);
  }

  async #resume(frame: number, plays: boolean): Promise<void> {
    const { runtime, settings } = this;
    if (settings) this.onStart.notifyObservers(settings);
    await runtime.seekAnimation(frame, true);
    runtime.initializeAllMmdModelsPhysics(false);
    if (plays) await this.play();
  }
}

function warningAbout({ settings, missingTextures: [first, ...others] }: LoadedShow): string | undefined {
  if (first === undefined) return undefined;
  const more = others.length > 0 ? ` and ${others.length} more` : "";
  return `“${settings.model.file.name}” came without its texture “${first}”${more}. Open its whole folder or zip.`;
}
