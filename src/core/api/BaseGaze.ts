import { describe } from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import { GazeController, type GazeHost } from "../gaze/GazeController.js";
import type { GazeDef } from "../gaze/GazeDef.js";
import { BaseModel, type RendererName } from "./BaseModel.js";

/** All of a gaze that is the same under every renderer, with that renderer's types for a target and for the options. */
export abstract class BaseGaze<Target, Options extends GazeDef<Target | null, unknown>> {
  static {
    neverProxy(this);
  }

  readonly #controller: GazeController<Target>;

  /** @internal `createHost` is called once the model has been checked. */
  constructor(
    renderer: RendererName,
    model: BaseModel<unknown, unknown>,
    options: Options,
    createHost: () => Omit<GazeHost<Target>, "indexOf">,
  ) {
    if (!(model instanceof BaseModel) || model.renderer !== renderer) {
      const other = model instanceof BaseModel ? `one for ${model.renderer}` : describe(model);
      throw new TypeError(`Gaze needs a model from MmdWorkerRuntime's createMmdModel, not ${other}.`);
    }
    const indexOf = (bone: unknown): number => model.runtimeBones.indexOf(bone);
    this.#controller = new GazeController(model.core, options, { ...createHost(), indexOf });
  }

  /**
   * What the model looks at. While it is null, disposed, not finite or behind the model, the gaze eases back to the
   * motion.
   */
  get target(): Target | null {
    return this.#controller.target;
  }

  set target(target: Target | null) {
    this.#controller.target = target;
  }

  /** How much of the gaze shows: from 0, the motion alone, to 1. The pose fades to a new value. */
  get weight(): number {
    return this.#controller.weight;
  }

  set weight(weight: number) {
    this.#controller.weight = weight;
  }

  get isDisposed(): boolean {
    return this.#controller.isDisposed;
  }

  /**
   * Changes the options that are given, and keeps the others. `target`, `weight` and `keepMotion` fade to their new
   * values; the rest apply at once. If it throws, nothing has changed.
   */
  set(options: Options): void {
    this.#controller.set(options);
  }

  /** Gives the pose back to the motion at once. To ease out, set `weight` to 0 first. */
  dispose(): void {
    this.#controller.dispose();
  }
}
