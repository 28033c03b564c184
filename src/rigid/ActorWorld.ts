import { ZERO } from "../support/algebra.js";
import { checked } from "../support/checks.js";
import { neverProxy } from "../support/reactivity.js";
import type { Placement, Vector } from "../support/vectors.js";
import { CommandKind, CoordinateChange } from "../wasm/records.generated.js";
import type { World } from "../solver/World.js";
import { Actor } from "./Actor.js";
import type { ActorOptions } from "./actorOptions.js";
import type { Body } from "./Body.js";
import { ActorRegistry } from "./ActorRegistry.js";
import { type Contact, EventDispatcher, type WorldEvents } from "./events.js";
import { FIELD_SETTINGS, ForceField, type ForceFieldSettings } from "./ForceField.js";
import { Joint } from "./Joint.js";
import type { JointKind, JointOptions } from "./jointOptions.js";
import { type QueryFilter, type RayHit, type RayOptions, castRay, findOverlaps, listContacts } from "./queries.js";
import type { Shape } from "./Shape.js";
import type { ShapeGeometry } from "./shapeOptions.js";
import { type SolverSpace, newVec3 } from "./SolverSpace.js";

/**
 * The actors, joints and fields of one world: a `PhysicsWorld`, or the world that a model's hair is in.
 *
 * Writes are checked at the call, and queued. A query is answered after all that was queued before it. A call that
 * throws has changed nothing.
 */
export class ActorWorld {
  static {
    neverProxy(this);
  }

  /** @internal */
  readonly _registry: ActorRegistry;
  /** @internal */
  readonly _events: EventDispatcher;

  /** @internal */
  constructor(world: World, space: SolverSpace, onFault: (error: Error) => void) {
    this._registry = new ActorRegistry(this, world, space);
    this._events = new EventDispatcher(this._registry, onFault);
    world.onReport = (report) => this._events.hear(report);
    world.onDelivered = () => this._registry.forgetRetired();
  }

  get isDisposed(): boolean {
    return this._registry.isDisposed;
  }

  get actors(): Actor[] {
    return [...this._registry.actors];
  }

  /** The actors, and the bodies of any models. */
  get bodies(): Body[] {
    return [...this._registry.rigBodies, ...this._registry.actors];
  }

  get joints(): Joint[] {
    return [...this._registry.joints];
  }

  get fields(): ForceField[] {
    return [...this._registry.fields];
  }

  /** Returns the first actor with this name. */
  getActor(name: string): Actor | undefined {
    return this.actors.find((actor) => actor.name === name);
  }

  /**
   * The actors that moved in the steps last swapped in: the ones that need drawing anew.
   *
   * @param result An array to fill, in place of a new one.
   */
  getMovedActors(result: Actor[] = []): Actor[] {
    let count = 0;
    for (const actor of this.#alive.actors) if (actor._reading.hasMoved) result[count++] = actor;
    result.length = count;
    return result;
  }

  addActor(options: ActorOptions): Actor {
    return Actor._create(this.#alive, options);
  }

  addJoint<Kind extends JointKind>(options: { readonly kind: Kind } & JointOptions<Kind>): Joint<Kind> {
    return Joint._create<Kind>(this.#alive, options);
  }

  addField(settings: ForceFieldSettings): ForceField {
    const registry = this.#alive;
    const given = checked("field", settings, FIELD_SETTINGS);
    registry.world.fields.checkRoom(1);
    const field = Object.assign(new ForceField(registry), { _serial: ++registry.lastSerial });
    field._enter(registry.world.fields.freeId, given);
    return field;
  }

  /** Adds a listener for an event, and returns the function that removes it. */
  on<Name extends keyof WorldEvents>(name: Name, listener: (event: WorldEvents[Name]) => void): () => void {
    this._registry.checkAlive();
    return this._events.add(name, listener);
  }

  /** Finds a ray's nearest hit, or null. A ray does not hit a shape that it starts inside. */
  castRay(origin: Readonly<Vector>, direction: Readonly<Vector>, options: RayOptions = {}): Promise<RayHit | null> {
    return castRay(this.#alive, origin, direction, options, false).then((hits) => hits[0] ?? null);
  }

  /** Finds one hit for each shape on a ray, the nearest first. */
  castRayAll(origin: Readonly<Vector>, direction: Readonly<Vector>, options: RayOptions = {}): Promise<RayHit[]> {
    return castRay(this.#alive, origin, direction, options, true);
  }

  /** Finds the shapes that overlap a given one, whose position and rotation are in the world. */
  findOverlaps(shape: ShapeGeometry & Placement, options: QueryFilter = {}): Promise<Shape[]> {
    return findOverlaps(this.#alive, shape, options);
  }

  /** Lists all the contacts of the last step, whether or not their actors ask for events. */
  getContacts(): Promise<Contact[]> {
    return listContacts(this.#alive);
  }

  /** @internal Gives the solver new coordinates, in which everything stays where the app has it. */
  _changeSpace(space: SolverSpace): void {
    const registry = this._registry;
    const old = registry.space;
    const shift = space.point(old.pointFrom(ZERO, 0, { x: 0, y: 0, z: 0 }), newVec3());
    const change = { shift, factor: old.scale / space.scale, flips: old.mirror !== space.mirror };
    registry.world.write(CommandKind.Rebase, 0, CoordinateChange, change);
    registry.space = space;
    for (const thing of [...registry.actors, ...registry.joints, ...registry.fields]) thing._define();
  }

  get #alive(): ActorRegistry {
    this._registry.checkAlive();
    return this._registry;
  }
}
