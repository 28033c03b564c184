import { compose } from "../support/algebra.js";
import { type GeometryData, type LentGeometry, transformGeometry } from "../solver/GeometryData.js";
import type { Body } from "./Body.js";
import { Frame } from "./Frame.js";
import {
  SHAPE_SETTINGS,
  type ShapeGeometry,
  type ShapePlan,
  type ShapeSettings,
  describeCollider,
} from "./shapeOptions.js";
import type { SolverSpace } from "./SolverSpace.js";
import { checked } from "../support/checks.js";
import { neverProxy } from "../support/reactivity.js";
import { toTransform } from "../support/vectors.js";

/** @internal A body whose shapes can be changed. */
interface ShapeOwner {
  /** Throws, and changes nothing, if the body would not be sound with these shapes. Null leaves a shape out. */
  _reshape(shape: Shape, plan: ShapePlan | null): void;
  /** Returns a hull or a mesh in the present coordinates, if the body shares its geometries with other worlds. */
  _borrow?(geometry: GeometryData): LentGeometry;
}

/** One of a body's shapes. Those of a model's own bodies can be read but not changed. */
export class Shape {
  static {
    neverProxy(this);
  }

  readonly body: Body;
  name = "";
  userData: unknown;

  /** @internal */
  _plan: ShapePlan;
  /** @internal The number by which a snapshot finds this handle again. */
  _serial = 0;
  /** @internal The shape's id in the solver's world. It is negative while the shape is not there. */
  _id = -1;
  readonly #owner: ShapeOwner;
  #tag = 0;
  #geometry = -1;
  /** The coordinates in which the solver has the shape's hull or mesh. */
  #geometrySpace: SolverSpace | undefined;

  /** @internal */
  constructor(body: Body & ShapeOwner, plan: ShapePlan) {
    this.body = this.#owner = body;
    this._plan = plan;
  }

  /** The shape's kind and size. */
  get geometry(): ShapeGeometry {
    return this._plan.geometry;
  }

  /** The settings that have been given. Those left at their defaults are absent. */
  get settings(): ShapeSettings {
    return this._plan.settings;
  }

  get frame(): Frame {
    return new Frame(compose(this.body._pose, toTransform(this.settings)));
  }

  get isRemoved(): boolean {
    return this._id < 0 || this.body.isRemoved;
  }

  /** Changes the settings that are given. Those of a material are merged too. */
  set(changes: ShapeSettings): void {
    this.#checkAlive();
    const { material, ...others } = checked("shape", changes, SHAPE_SETTINGS);
    const settings = {
      ...this.settings,
      ...others,
      ...(material && { material: { ...this.settings.material, ...material } }),
    };
    this.#owner._reshape(this, { ...this._plan, settings });
  }

  remove(): void {
    this.#checkAlive();
    this.#owner._reshape(this, null);
  }

  /** @internal Sends the shape's present definition to the solver. */
  _define(id = this._id): void {
    const registry = this.body._registry;
    const { world, space } = registry;
    const { solid } = this._plan;
    if (this._id < 0) this.#tag = registry.register(this);
    this._id = id < 0 ? world.colliders.freeId : id;
    if ("geometry" in solid && space !== this.#geometrySpace) {
      if (this.#geometry < 0) this.#geometry = world.geometries.freeId;
      const lent = this.#owner._borrow?.(solid.geometry);
      world.geometries.set(
        this.#geometry,
        lent ?? transformGeometry(solid.geometry, 1 / space.scale, space.mirror < 0),
      );
      this.#geometrySpace = space;
    }
    const def = describeCollider(this._plan, space, this.body._localMassFrame);
    world.colliders.set(this._id, { ...def, body: this.body._id, geometry: this.#geometry, tag: this.#tag });
  }

  /** @internal */
  _withdraw(): void {
    const registry = this.body._registry;
    registry.world.colliders.remove(this._id);
    if (this.#geometry >= 0) registry.world.geometries.remove(this.#geometry);
    registry.retire(this.#tag);
    this._id = this.#geometry = -1;
    this.#geometrySpace = undefined;
  }

  /** @internal Replaces the collider by a new one of the same id, of which the solver remembers no contact. */
  _renew(): void {
    const id = this._id;
    this._withdraw();
    this._define(id);
  }

  #checkAlive(): void {
    this.body._checkAlive();
    if (this._id < 0) throw new Error("This shape has been removed from its actor.");
  }
}
