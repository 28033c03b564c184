import { ZERO } from "../../support/algebra.js";
import type { Vector } from "../../support/checks.js";
import { Action, Rebasing } from "../../wasm/records.generated.js";
import type { World } from "../World.js";
import { Actor } from "./Actor.js";
import type { ActorOptions } from "./actorOptions.js";
import type { Body } from "./Body.js";
import { Contents } from "./Contents.js";
import { type Contact, Events, type WorldEvents } from "./events.js";
import { FIELD_SETTINGS, ForceField, type ForceFieldSettings } from "./ForceField.js";
import { Joint } from "./Joint.js";
import type { JointKind, JointOptions } from "./jointOptions.js";
import { type QueryFilter, type RayHit, type RayOptions, castRay, findOverlaps, listContacts } from "./queries.js";
import type { Shape } from "./Shape.js";
import type { ShapeGeometry } from "./shapeOptions.js";
import { type Space, newVec3 } from "./Space.js";
import { type Placement, checked } from "./values.js";

/**
 * The actors, joints and fields of one world: a `PhysicsWorld`, or the world that a model's hair is in.
 *
 * Writes are checked at the call, and queued. A query is answered after all that was queued before it. A call that
 * throws has changed nothing.
 */
export class ActorWorld {
  /** @internal */
  readonly _contents: Contents;
  /** @internal */
  readonly _events: Events;

  /** @internal */
  constructor(world: World, space: Space, onFault: (error: Error) => void) {
    this._contents = new Contents(this, world, space);
    this._events = new Events(this._contents, onFault);
    world.onReport = (report) => this._events.hear(report);
    world.onHeard = () => this._contents.forgetRetired();
  }

  get isDisposed(): boolean {
    return this._contents.isDisposed;
  }

  get actors(): Actor[] {
    return [...this._contents.actors];
  }

  /** The actors, and the bodies of any models. */
  get bodies(): Body[] {
    return [...this._contents.rigBodies, ...this._contents.actors];
  }

  get joints(): Joint[] {
    return [...this._contents.joints];
  }

  get fields(): ForceField[] {
    return [...this._contents.fields];
  }

  /** The first with this name. */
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
    const contents = this.#alive;
    const given = checked("field", settings, FIELD_SETTINGS);
    contents.world.fields.checkRoom(1);
    const field = Object.assign(new ForceField(contents), { _serial: ++contents.lastSerial });
    field._enter(contents.world.fields.freeId, given);
    return field;
  }

  /** @returns The function that removes the listener. */
  on<Name extends keyof WorldEvents>(name: Name, listener: (event: WorldEvents[Name]) => void): () => void {
    this._contents.checkAlive();
    return this._events.add(name, listener);
  }

  /** The nearest hit, or null. A ray does not hit a shape that it starts inside. */
  castRay(origin: Readonly<Vector>, direction: Readonly<Vector>, options: RayOptions = {}): Promise<RayHit | null> {
    return castRay(this.#alive, origin, direction, options, false).then((hits) => hits[0] ?? null);
  }

  /** One hit for each shape on the ray, the nearest first. */
  castRayAll(origin: Readonly<Vector>, direction: Readonly<Vector>, options: RayOptions = {}): Promise<RayHit[]> {
    return castRay(this.#alive, origin, direction, options, true);
  }

  /** The shapes that overlap this one, whose position and rotation are in the world. */
  findOverlaps(shape: ShapeGeometry & Placement, options: QueryFilter = {}): Promise<Shape[]> {
    return findOverlaps(this.#alive, shape, options);
  }

  /** All the contacts of the last step, whether or not their actors ask for events. */
  getContacts(): Promise<Contact[]> {
    return listContacts(this.#alive);
  }

  /** @internal Whether the app has put anything in it, or waits for its steps. */
  get _isInUse(): boolean {
    const { actors, joints, fields } = this._contents;
    return actors.size + joints.size + fields.size > 0 || this._events.has("beforeStep");
  }

  /** @internal Gives the solver new coordinates, in which everything stays where the app has it. */
  _changeSpace(space: Space): void {
    const contents = this._contents;
    const old = contents.space;
    const shift = space.point(old.pointFrom(ZERO, 0, { x: 0, y: 0, z: 0 }), newVec3());
    const change = { shift, factor: old.scale / space.scale, flips: old.mirror !== space.mirror };
    contents.world.write(Action.Rebase, 0, Rebasing, change);
    contents.space = space;
    for (const thing of [...contents.actors, ...contents.joints, ...contents.fields]) thing._define();
  }

  get #alive(): Contents {
    this._contents.checkAlive();
    return this._contents;
  }
}
