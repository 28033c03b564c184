import { IDENTITY, NO_ROTATION } from "../support/algebra.js";
import type { Transform } from "../support/tuples.js";
import type { World } from "../solver/World.js";
import { computeMassProperties } from "./computeMassProperties.js";
import { Body, type BodyType } from "./Body.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import { describeBody } from "./describeBody.js";
import { Shape } from "./Shape.js";
import { type ShapePlan, describeCollider, planShape } from "./shapeOptions.js";
import { SolverSpace } from "./SolverSpace.js";

const STATIC = { type: "static" } as const;

/** The solver's ids of a ground. */
export interface GroundIds {
  readonly body: number;
  readonly collider: number;
}

/** The level floor of a model's world. An app can meet it, find it and join things to it, but not change it. */
export class Ground extends Body {
  override name = "ground";
  readonly mass = 0;
  readonly #shape = new Shape(this, planShape("ground", { kind: "plane" }));
  readonly #tag: number;

  /** Adds a ground to the solver's world, under these ids or else free ones. */
  constructor(registry: ActorRegistry, ids?: GroundIds) {
    super(registry);
    this._id = ids?.body ?? registry.world.bodies.freeId;
    this.#tag = registry.register(this);
    defineFloor(registry.world, this._id, this.#shape._plan, this.#tag);
    this.#shape._define(ids?.collider);
    this._reading.startAt(registry.world.channel.openBatch);
    registry.rigBodies.add(this);
  }

  get type(): BodyType {
    return "static";
  }

  get shapes(): readonly Shape[] {
    return [this.#shape];
  }

  /** @internal */
  get _localMassFrame(): Transform {
    return IDENTITY;
  }

  /** @internal Puts the ground at a height in the app's coordinates, beneath the solver's origin. */
  _lay(height: number): void {
    const { world, space } = this._registry;
    const pose = floorAt((height - space.origin[1]) / space.scale);
    world.place(this._id, pose);
    this._reading.notePosition(space.pointFrom(pose.position, 0, { x: 0, y: 0, z: 0 }));
  }

  /** @internal Has the solver forget its contacts. */
  _restart(): void {
    this.#shape._renew();
  }

  /** @internal */
  _reshape(): void {
    throw new TypeError("The ground cannot be changed. Set physics.groundHeight to null, and add a plane of your own.");
  }

  /** @internal */
  _withdraw(): void {
    const registry = this._registry;
    for (const joint of [...this._joints]) joint.remove();
    this.#shape._withdraw();
    registry.world.bodies.remove(this._id);
    registry.retire(this.#tag);
    registry.rigBodies.delete(this);
    this._id = -1;
  }
}

/** Adds the same floor as a `Ground` to a world that has no handles. */
export function addFloor(world: World, height: number): void {
  const body = world.bodies.freeId;
  const plan = planShape("ground", { kind: "plane" });
  defineFloor(world, body, plan, 0);
  world.colliders.add({ ...describeCollider(plan, SolverSpace.PLAIN), body, geometry: -1, tag: 0 });
  world.place(body, floorAt(height));
}

function defineFloor(world: World, id: number, plan: ShapePlan, tag: number): void {
  const def = describeBody(STATIC, computeMassProperties("ground", STATIC, [plan], 1), SolverSpace.PLAIN, 1, tag);
  world.bodies.set(id, { ...def, isFloor: true });
}

function floorAt(height: number): Transform {
  return { position: [0, height, 0], rotation: NO_ROTATION };
}
