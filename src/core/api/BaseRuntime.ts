import type { RendererTypes } from "../../rigid/renderers.js";
import type { SceneryOptions } from "../../rigid/sceneryOptions.js";
import type { Threading } from "../../solver/transport/Transport.js";
import { neverProxy } from "../../support/reactivity.js";
import type { Vector } from "../../support/vectors.js";
import type { RayTouch, TouchOptions } from "../contact/findTouches.js";
import type { Grip } from "../contact/Grip.js";
import type { Runtime } from "../Runtime.js";
import type { Scenery } from "../scenery/Scenery.js";
import type { RuntimeStatistics } from "../Statistics.js";
import type { BaseModel } from "./BaseModel.js";
import type { RuntimeLog } from "./RuntimeLog.js";

/** All of a runtime that is the same under every renderer. */
export abstract class BaseRuntime<Types extends RendererTypes> {
  static {
    neverProxy(this);
  }

  readonly statistics: RuntimeStatistics;
  readonly #core: Runtime;
  readonly #log: RuntimeLog;
  readonly #models: Types["model"][] = [];

  /** @internal The core's log must be a `RuntimeLog`. */
  constructor(core: Runtime) {
    this.#core = core;
    this.#log = core.log as RuntimeLog;
    this.statistics = core.statistics;
  }

  /** The threading mode in use. It turns to `inline` if a worker fails. */
  get threading(): Threading {
    return this.#core.pool.threading;
  }

  /** Why the mode is not the one asked for, which for `auto` is `shared`; or null. */
  get fallbackReason(): string | null {
    return this.#core.pool.fallbackReason;
  }

  /** Saves the rigs, garments, gazes and props, the physics settings and the place in the animation, as bytes to keep. */
  snapshot(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#core.snapshot();
  }

  /**
   * Goes back to a snapshot, which then has the same future. A frame of 0 ms draws it. The runtime must have the same
   * models and garments, made in the same order. If it rejects, the runtime is as it was.
   */
  restore(snapshot: Uint8Array | ArrayBuffer): Promise<void> {
    return this.#core.restore(snapshot);
  }

  /** Adds a thing that the hair, garments and props of all models meet, also those of models that are made later. */
  addScenery(options: SceneryOptions): Scenery {
    this.#core.checkAlive();
    return this.#core.rigWorlds.scenery.add(options);
  }

  /** Finds the nearest body or garment on a ray in the scene, of any model and whether or not it swings; or null. */
  touch(
    origin: Readonly<Vector>,
    direction: Readonly<Vector>,
    options: TouchOptions = {},
  ): Promise<RayTouch<Types> | null> {
    return this.#core.toucher.touch(origin, direction, options) as Promise<RayTouch<Types> | null>;
  }

  /** Takes hold of the nearest thing that swings on a ray in the scene: a simulated body, a garment or a dynamic prop. */
  grab(origin: Readonly<Vector>, direction: Readonly<Vector>, options: TouchOptions = {}): Promise<Grip<Types> | null> {
    return this.#core.toucher.grab(origin, direction, options) as Promise<Grip<Types> | null>;
  }

  get models(): readonly Types["model"][] {
    return this.#models;
  }

  /** Frees a model, and gives its mesh back to the renderer. */
  destroyMmdModel(model: Types["model"]): void {
    const { core } = (model ?? {}) as BaseModel<unknown, unknown>;
    this.#core.checkOwns(core);
    this.#models.splice(this.#models.indexOf(model), 1);
    this.#core.destroyModel(core);
  }

  /** Whether remarks on files and bindings are logged: to Babylon's `Logger`, or under three.js to the console. */
  get loggingEnabled(): boolean {
    return this.#log.enabled;
  }

  set loggingEnabled(enabled: boolean) {
    this.#log.enabled = enabled;
  }

  /** Destroys the models and ends the workers. Calling it again does nothing. */
  dispose(): void {
    this.#models.length = 0;
    this.#core.dispose();
  }

  /** @internal Lists a model that has just been made. */
  protected adopt(model: Types["model"]): Types["model"] {
    this.#models.push(model);
    return model;
  }
}
