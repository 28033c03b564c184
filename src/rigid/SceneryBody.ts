import type { GeometryData, LentGeometry } from "../solver/GeometryData.js";
import { GeometryLibrary } from "../solver/GeometryLibrary.js";
import { IDENTITY } from "../support/algebra.js";
import type { Transform } from "../support/tuples.js";
import type { ActorSettings } from "./actorOptions.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import { Body, type BodyType } from "./Body.js";
import { describeBody } from "./describeBody.js";
import { Shape } from "./Shape.js";
import type { ShapePlan } from "./shapeOptions.js";

const NO_MASS = { mass: 0, inertia: [0, 0, 0], frame: IDENTITY } as const;

/** What scenery is made from. All its copies share one. */
export interface SceneryPlan {
  readonly type: "static" | "kinematic";
  readonly name: string;
  readonly userData: unknown;
  readonly showsInDebugView: boolean;
  readonly shapes: readonly { readonly plan: ShapePlan; readonly name: string; readonly userData: unknown }[];
  /** That of a ball about its origin that holds all its shapes. */
  readonly radius: number;
}

/** The solver's ids of scenery in one world. */
export interface SceneryIds {
  readonly body: number;
  readonly colliders: readonly number[];
}

/** The body that stands for scenery in one world. An app can meet it, find it and join things to it, but not change it. */
export class SceneryBody extends Body {
  readonly mass = 0;
  readonly type: BodyType;
  readonly shapes: readonly Shape[];
  /** @internal */
  _contactEvents: ActorSettings["contactEvents"] = [];
  /** The last two loans for each geometry, since a root's scale may waver between two values. */
  readonly #loans = new Map<GeometryData, LentGeometry[]>();
  #tag = 0;

  /** @internal The body is not in the world until `_enter`. */
  constructor(registry: ActorRegistry, { type, name, userData, showsInDebugView, shapes }: SceneryPlan) {
    super(registry);
    Object.assign(this, { name, userData, showsInDebugView });
    this.type = type;
    this.shapes = shapes.map(({ plan, ...labels }) => Object.assign(new Shape(this, plan), labels));
  }

  /** @internal */
  get _localMassFrame(): Transform {
    return IDENTITY;
  }

  /** @internal */
  override get _label(): string {
    return super._label.replace("actor", "scenery");
  }

  /** @internal Joins the world, at its origin, under these ids or else free ones. */
  _enter(ids?: SceneryIds): void {
    const registry = this._registry;
    this._id = ids?.body ?? registry.world.bodies.freeId;
    this.#tag = registry.register(this);
    this._reading.startAt(registry.world.channel.openBatch);
    registry.rigBodies.add(this);
    this._defineBody();
    this.shapes.forEach((shape, i) => shape._define(ids?.colliders[i]));
  }

  /** @internal */
  _defineBody(): void {
    const { world, space, meter } = this._registry;
    const settings = { type: this.type, contactEvents: this._contactEvents };
    world.bodies.set(this._id, describeBody(settings, NO_MASS, space, meter, this.#tag));
  }

  /** @internal */
  _borrow(data: GeometryData): LentGeometry {
    const { world, space } = this._registry;
    const library = GeometryLibrary.of(world);
    const lent = library.borrow(data, space.scale, space.mirror < 0);
    const earlier = this.#loans.get(data) ?? [];
    const kept = earlier.find((other) => other !== lent);
    for (const other of earlier) if (other !== kept) library.giveBack(other);
    this.#loans.set(data, kept ? [lent, kept] : [lent]);
    return lent;
  }

  /** @internal */
  _reshape(): void {
    throw new TypeError("The shapes of scenery cannot be changed. Remove it, and add other scenery.");
  }

  /** @internal Leaves the world. It keeps its geometries, so that entering again is cheap. */
  _withdraw(): void {
    const registry = this._registry;
    for (const joint of [...this._joints]) joint.remove();
    for (const shape of this.shapes) shape._withdraw();
    registry.world.bodies.remove(this._id);
    registry.retire(this.#tag);
    registry.rigBodies.delete(this);
    this._id = -1;
  }

  /** @internal */
  _giveBack(): void {
    for (const lent of [...this.#loans.values()].flat()) GeometryLibrary.of(this._registry.world).giveBack(lent);
    this.#loans.clear();
  }
}
