import { SOLVER_OPTION_NAMES, type SolverOptions, openChannel } from "../../solver/openChannel.js";
import { DEFAULT_PROFILE, PROFILES } from "../../solver/profiles.js";
import type { Threading } from "../../solver/transport/Transport.js";
import { World } from "../../solver/World.js";
import * as is from "../../support/checks.js";
import { checkOptionNames, checkVector } from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import { type Vector, newVector } from "../../support/vectors.js";
import { EARTH_GRAVITY } from "../../support/units.js";
import { Cloth, type ClothOptions } from "./Cloth.js";
import { ClothCollider, type ClothColliderOptions } from "./ClothCollider.js";

const OPTION_NAMES = [...SOLVER_OPTION_NAMES, "unitsPerMeter", "gravity", "timeStep"];

export interface ClothWorldOptions extends SolverOptions {
  /** The unit of all lengths, which fabrics are converted to. The default is 1: metres. */
  readonly unitsPerMeter?: number;
  /** The acceleration of gravity, in units per second squared. The default is the Earth's, along −Y. */
  readonly gravity?: Readonly<Vector>;
  /** The length of a step in seconds. The default is 1/60. */
  readonly timeStep?: number;
}

/** Cloth on any triangle mesh, without a model and without Babylon. */
export class ClothWorld {
  static {
    neverProxy(this);
  }

  /** The velocity of the air, in units per second. */
  windVelocity: Vector = newVector();
  /** The height of a level floor, or null for none. */
  groundHeight: number | null = null;

  readonly #world: World;
  readonly #unitsPerMeter: number;
  #cloths: readonly Cloth[] = [];
  #colliders: readonly ClothCollider[] = [];
  #isDisposed = false;

  private constructor(world: World, unitsPerMeter: number) {
    this.#world = world;
    this.#unitsPerMeter = unitsPerMeter;
    world.onRecover = () => {
      for (const collider of this.#colliders) collider._place();
      for (const cloth of this.#cloths) cloth._resume();
    };
    world.onRescue = () => {
      world.onRescue = undefined;
      console.error(new Error("A cloth left the finite numbers, and was put back on its targets."));
    };
  }

  static async create(options: ClothWorldOptions = {}): Promise<ClothWorld> {
    checkOptionNames("The cloth world's options", options, OPTION_NAMES);
    const unitsPerMeter = is.positive("unitsPerMeter", options.unitsPerMeter ?? 1);
    const timeStep = is.positive("timeStep", options.timeStep ?? 1 / 60);
    const { gravity = { x: 0, y: -EARTH_GRAVITY * unitsPerMeter, z: 0 } } = options;
    checkVector("gravity", gravity);
    const channel = await openChannel(options, (error) => console.error(error));
    const world = new World(channel, {
      timeStep,
      iterations: 1,
      gravity: [gravity.x, gravity.y, gravity.z],
      meter: unitsPerMeter,
      profile: PROFILES[DEFAULT_PROFILE],
    });
    return new ClothWorld(world, unitsPerMeter);
  }

  /** The mode in use. It turns to `inline` if the worker fails. */
  get threading(): Threading {
    return this.#world.channel.transport.threading;
  }

  /** Why the mode is not the one asked for, which for `auto` is `shared`; or null. */
  get fallbackReason(): string | null {
    return this.#world.channel.fallbackReason;
  }

  get isDisposed(): boolean {
    return this.#isDisposed;
  }

  addCloth(options: ClothOptions): Cloth {
    this.#checkAlive();
    const cloth: Cloth = new Cloth(
      this.#world,
      options,
      this.#unitsPerMeter,
      () => (this.#cloths = this.#cloths.filter((other) => other !== cloth)),
    );
    this.#cloths = [...this.#cloths, cloth];
    cloth._setObstacles(this.#colliders.map(({ _obstacle }) => _obstacle));
    return cloth;
  }

  addCollider(options: ClothColliderOptions): ClothCollider {
    this.#checkAlive();
    const collider: ClothCollider = new ClothCollider(this.#world, options, () =>
      this.#setColliders(this.#colliders.filter((other) => other !== collider)),
    );
    this.#setColliders([...this.#colliders, collider]);
    return collider;
  }

  /** Runs one step, and resolves when the cloths' `positions` show it. Steps that overlap run in the order asked. */
  async step(): Promise<void> {
    this.#checkAlive();
    checkVector("windVelocity", this.windVelocity);
    is.height("groundHeight", this.groundHeight);
    const world = this.#world;
    for (const cloth of this.#cloths) cloth._setWeather(this.windVelocity, this.groundHeight ?? -Infinity);
    world.beginStep();
    for (const collider of this.#colliders) collider._move();
    world.finishStep(0);
    world.channel.submit();
    try {
      await world.channel.catchUp();
    } catch (error) {
      if (!this.#isDisposed) throw error;
    }
  }

  /** Ends the worker. Steps in flight resolve without showing. Calling it again does nothing. */
  dispose(): void {
    if (this.#isDisposed) return;
    for (const part of [...this.#cloths, ...this.#colliders]) part.remove();
    this.#isDisposed = true;
    this.#world.channel.dispose();
  }

  #setColliders(colliders: readonly ClothCollider[]): void {
    this.#colliders = colliders;
    for (const cloth of this.#cloths) cloth._setObstacles(colliders.map(({ _obstacle }) => _obstacle));
  }

  #checkAlive(): void {
    if (this.#isDisposed) throw new Error("This ClothWorld has been disposed.");
  }
}
