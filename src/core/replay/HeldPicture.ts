import type { Model } from "../frame/Model.js";
import type { ModelList } from "../frame/ModelList.js";

/** What was on screen as a replay began. The app goes on drawing it, while the replay's frames stay hidden. */
export class HeldPicture {
  readonly #modelList: ModelList;
  readonly #frameTime: number;
  readonly #matrices: ReadonlyMap<Model, Float32Array>;
  #isShown = false;

  constructor(modelList: ModelList, frameTime: number) {
    this.#modelList = modelList;
    this.#frameTime = frameTime;
    this.#matrices = new Map(modelList.models.map((model) => [model, model.evaluator.matrices.slice()]));
    for (const { frame } of modelList.models) frame.isHidden = true;
  }

  /** Puts the picture in the models' matrices, and what the timeline moves where it was. Morphs and cloth have not left it. */
  show(): void {
    if (this.#isShown) return;
    this.#isShown = true;
    for (const [model, matrices] of this.#matrices) if (!model.isDisposed) model.evaluator.matrices.set(matrices);
    this.#modelList.sample(this.#frameTime);
  }

  /** Undoes `show`, for a replay that has come to this frame. */
  hide(frameTime: number): void {
    if (!this.#isShown) return;
    this.#isShown = false;
    for (const { evaluator, skeleton } of this.#modelList.models)
      evaluator.matrices.set(skeleton.matrices(evaluator.layer));
    this.#modelList.sample(frameTime);
  }

  /** Lets the models' frames be drawn again. */
  release(): void {
    for (const { frame } of this.#matrices.keys()) frame.isHidden = false;
  }
}
