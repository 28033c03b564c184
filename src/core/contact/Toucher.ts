import type { Vector } from "../../support/vectors.js";
import type { ModelList } from "../frame/ModelList.js";
import { type Found, type RayTouch, type TouchOptions, findTouches } from "./findTouches.js";
import { Grip } from "./Grip.js";
import { owners } from "./owners.js";

/** Bangs often lie within the head's shape, so a grip reaches this far (model units) behind a body of a model. */
const DEEPEST = 1.5;

/** The parts of a runtime that a touch needs. */
interface TouchedRuntime {
  readonly modelList: ModelList;
  readonly replay: { readonly isRunning: boolean };
  checkAlive(): void;
}

/** Finds and takes hold of what lies under a ray, in all the worlds of a runtime. */
export class Toucher {
  readonly #runtime: TouchedRuntime;
  readonly #grips = new Set<Grip>();

  constructor(runtime: TouchedRuntime) {
    this.#runtime = runtime;
  }

  async touch(origin: Readonly<Vector>, direction: Readonly<Vector>, options: TouchOptions): Promise<RayTouch | null> {
    return (await this.#find(origin, direction, options)).flat().find(isThere)?.touch ?? null;
  }

  async grab(origin: Readonly<Vector>, direction: Readonly<Vector>, options: TouchOptions): Promise<Grip | null> {
    const rays = await this.#find(origin, direction, options);
    const touch = rays.map((found) => this.#firstSwinging(found.filter(isThere))).find(Boolean);
    if (!touch) return null;
    // Cloth has room for one hand.
    for (const grip of this.#grips)
      if (!grip.isHolding || (touch.garment && grip.garment === touch.garment)) grip.release();
    return new Grip(touch, this.#grips);
  }

  releaseAll(): void {
    for (const grip of this.#grips) grip.release();
  }

  /** During a replay the solvers are elsewhere than the picture, so nothing is found. */
  async #find(origin: Readonly<Vector>, direction: Readonly<Vector>, options: TouchOptions): Promise<Found[][]> {
    const runtime = this.#runtime;
    runtime.checkAlive();
    const rays = await findTouches(() => runtime.modelList.models, origin, direction, options);
    return runtime.replay.isRunning ? [] : rays;
  }

  #firstSwinging(found: readonly Found[]): RayTouch | undefined {
    const paused = this.#runtime.modelList.models.filter(({ isPaused }) => isPaused);
    let reach = Infinity;
    for (const { touch, rigWorld } of found) {
      if (touch.distance > reach) break;
      const isPaused = paused.some(({ skeleton }) => owners.get(skeleton)?.model === touch.model);
      if (!isPaused && (touch.garment || touch.body?.type === "dynamic")) return touch;
      reach = Math.min(reach, touch.distance + (touch.model ? DEEPEST * rigWorld.origin.scale : 0));
    }
    return undefined;
  }
}

/** Other code may run between the answer and its use. */
function isThere({ touch }: Found): boolean {
  return !touch.body?.isRemoved && !touch.garment?.isDisposed;
}
