import * as is from "../support/checks.js";
import { neverProxy } from "../support/reactivity.js";
import type { Vector } from "../support/vectors.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import { newVec3 } from "./SolverSpace.js";

/** A force field's settings. `push`, `radial`, `vortex` and `drag` add up, as accelerations unless `isForce` is set. */
export interface ForceFieldSettings {
  /** The centre of the ball in which the field acts. */
  readonly position?: Readonly<Vector>;
  /** The radius of the ball in which the field acts. The default is infinite. */
  readonly radius?: number;
  /** The share of its strength that the field has lost at `radius`, from 0, the default, to 1. */
  readonly falloff?: number;
  /** The part that is the same everywhere. */
  readonly push?: Readonly<Vector>;
  /** The strength away from the centre, or towards it if negative. */
  readonly radial?: number;
  /** An axis through the centre. The field turns bodies around it, as strongly as the axis is long. */
  readonly vortex?: Readonly<Vector>;
  /** The strength against a body's velocity, per unit of speed. */
  readonly drag?: number;
  /** Whether the field gives forces and not accelerations, so that heavy bodies feel it less. */
  readonly isForce?: boolean;
}

export const FIELD_SETTINGS: is.Checks<ForceFieldSettings> = {
  position: is.vector,
  radius: is.between(1e-6, Infinity),
  falloff: is.share,
  push: is.vector,
  radial: is.between(-1e9, 1e9),
  vortex: is.vector,
  drag: is.notNegative,
  isForce: is.flag,
};

const NONE: Readonly<Vector> = { x: 0, y: 0, z: 0 };

/** Pushes the dynamic bodies whose centres are inside it. Adding, changing or removing one wakes its world. */
export class ForceField {
  static {
    neverProxy(this);
  }

  /** @internal The number by which a snapshot finds this handle again. */
  _serial = 0;
  /** @internal The field's id in the solver's world. It is negative once the field is removed. */
  _id = -1;
  readonly #registry: ActorRegistry;
  #settings: ForceFieldSettings = {};

  /** @internal */
  constructor(registry: ActorRegistry) {
    this.#registry = registry;
  }

  /** The settings that have been given. Those left at their defaults are absent. */
  get settings(): ForceFieldSettings {
    return this.#settings;
  }

  get isRemoved(): boolean {
    return this._id < 0 || this.#registry.isDisposed;
  }

  /** Changes the settings that are given. */
  set(changes: ForceFieldSettings): void {
    this.#checkAlive();
    this.#settings = { ...this.#settings, ...is.checked("field", changes, FIELD_SETTINGS) };
    this._define();
  }

  remove(): void {
    this.#checkAlive();
    this.#registry.world.fields.remove(this._id);
    this.#registry.fields.delete(this);
    this._id = -1;
  }

  /** @internal */
  _enter(id: number, settings: ForceFieldSettings): void {
    this._id = id;
    this.#settings = settings;
    this.#registry.fields.add(this);
    this._define();
  }

  /** @internal Sends the field's present definition to the solver. */
  _define(): void {
    const { space, world } = this.#registry;
    const { position = NONE, push = NONE, vortex = NONE, radial = 0, radius = Infinity } = this.#settings;
    const [x, y, z] = space.axial(vortex, 0, newVec3());
    world.fields.set(this._id, {
      position: space.point(position, newVec3()),
      push: space.vector(push, newVec3()),
      vortex: [x / space.scale, y / space.scale, z / space.scale],
      radial: radial / space.scale,
      drag: this.#settings.drag ?? 0,
      radius: radius / space.scale,
      falloff: this.#settings.falloff ?? 0,
      isForce: this.#settings.isForce ?? false,
    });
  }

  #checkAlive(): void {
    this.#registry.checkAlive();
    if (this._id < 0) throw new Error("This force field has been removed from its world.");
  }
}
