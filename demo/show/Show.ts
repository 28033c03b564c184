import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import type { MmdWorkerRuntime } from "yuremono";
import { chooseFiles } from "../files/chooseFiles.js";
import { type LoadedModel, loadModel } from "../files/loadModel.js";
import { loadMotion } from "../files/loadMotion.js";
import type { Stage } from "../stage/createStage.js";
import { Dancer } from "./Dancer.js";
import { loopPlayback } from "./loopPlayback.js";

/** Who is dancing, and to what. */
export class Show {
  readonly onDancerChanged = new Observable<Dancer>();
  readonly onMotionChanged = new Observable<MmdAnimation>();
  readonly #stage: Stage;
  readonly #runtime: MmdWorkerRuntime;
  #dancer: Dancer | undefined;
  #motion: MmdAnimation | undefined;
  #lastOpening: Promise<unknown> = Promise.resolve();

  constructor(stage: Stage, runtime: MmdWorkerRuntime) {
    this.#stage = stage;
    this.#runtime = runtime;
    loopPlayback(runtime);
  }

  get dancer(): Dancer | undefined {
    return this.#dancer;
  }

  /**
   * Plays the model or the motion among these files, or both, from the start. If either fails to load, nothing
   * changes. Calls that overlap run one after another.
   *
   * @returns A warning, if there is something to warn of.
   */
  open(files: readonly File[]): Promise<string | undefined> {
    const opening = this.#lastOpening.then(() => this.#open(files));
    this.#lastOpening = opening.catch(() => undefined);
    return opening;
  }

  async #open(files: readonly File[]): Promise<string | undefined> {
    const { scene } = this.#stage;
    const { modelFile, motionFile } = chooseFiles(files);
    const motion = motionFile && (await loadMotion(scene, motionFile));
    const model = modelFile && (await loadModel(scene, modelFile, files));

    if (model) this.#replaceDancer(new Dancer(model, this.#stage, this.#runtime));
    if (motion) {
      this.#motion = motion;
      this.onMotionChanged.notifyObservers(motion);
    }
    if (this.#motion) this.#dancer?.dance(this.#motion);
    await this.#runtime.seekAnimation(0, true);
    await this.#runtime.playAnimation();
    return model && warningAbout(model);
  }

  #replaceDancer(dancer: Dancer): void {
    this.#dancer?.dispose();
    this.#dancer = dancer;
    this.onDancerChanged.notifyObservers(dancer);
  }
}

function warningAbout({ name, missingTextures: [first, ...others] }: LoadedModel): string | undefined {
  if (first === undefined) return undefined;
  const more = others.length > 0 ? ` and ${others.length} more` : "";
  return `“${name}” came without its texture “${first}”${more}. Textures are read from the folder opened with it.`;
}
