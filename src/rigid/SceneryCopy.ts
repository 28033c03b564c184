import type { World } from "../solver/World.js";
import { type Rotation, type Vector, newVector } from "../support/vectors.js";
import { type BodyDef, type ColliderDef, CommandKind, PartialPose } from "../wasm/records.generated.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import type { Body } from "./Body.js";
import type { Contact, TriggerEvent } from "./events.js";
import { Ground } from "./Ground.js";
import { RigBody } from "./RigBody.js";
import { SceneryBody, type SceneryIds, type SceneryPlan } from "./SceneryBody.js";
import { radiusOf } from "./sceneryOptions.js";
import { newQuat, newVec3 } from "./SolverSpace.js";

/** What the listeners of scenery are given. The scenery's own shape is a contact's `a`. */
export interface SceneryEvents {
  readonly contactBegin: Contact;
  readonly contactStay: Contact;
  readonly contactEnd: Contact;
  readonly triggerEnter: TriggerEvent;
  readonly triggerLeave: TriggerEvent;
}

export interface SceneryListener {
  readonly name: keyof SceneryEvents;
  readonly call: (event: Contact | TriggerEvent) => void;
}

/** Where scenery is in the scene. Its copies read it. */
export interface SceneryPose {
  readonly position: Vector;
  readonly rotation: Rotation;
}

/** Scenery that moves this near to a body (m) wakes its model, so that the hair is awake before it is met. */
const WAKING_DISTANCE = 0.05;

/** A longer move than this (m) is a leap, as of a hand that tracking has lost. Swept, it would fling what it met. */
const LONGEST_MOVE = 0.5;

const CONTACT_EVENTS = { contactBegin: "begin", contactStay: "stay", contactEnd: "end" } as const;

const placing = {
  pose: { position: newVec3(), rotation: newQuat() },
  hasPosition: true,
  hasRotation: true,
  isForOneStep: false,
};
const [from, other] = [newVector(), newVector()];

/** Scenery in one world, as the world's host drives it. */
export class SceneryCopy {
  readonly body: SceneryBody;
  /** Whether it has been sent towards a pose that no step has taken it to. */
  isMoving = false;
  readonly #registry: ActorRegistry;
  readonly #pose: SceneryPose;
  readonly #radius: number;
  #subscriptions: (() => void)[] = [];

  constructor(registry: ActorRegistry, plan: SceneryPlan, pose: SceneryPose) {
    this.body = new SceneryBody(registry, plan);
    this.#registry = registry;
    this.#pose = pose;
    this.#radius = plan.radius;
  }

  get ids(): SceneryIds {
    return { body: this.body._id, colliders: this.body.shapes.map(({ _id }) => _id) };
  }

  enter(ids?: SceneryIds): void {
    this.body._enter(ids);
    this.place();
  }

  withdraw(): void {
    this.body._withdraw();
  }

  dispose(): void {
    for (const end of this.#subscriptions) end();
    if (!this.body.isRemoved) this.withdraw();
    this.body._giveBack();
  }

  /** Puts it at its pose at once. */
  place(): void {
    this.#send(CommandKind.SetPose);
    this.body._reading.notePosition(this.#pose.position);
    this.body._reading.noteRotation(this.#pose.rotation);
    this.isMoving = false;
  }

  /** Puts it at its pose with new colliders, of which the solver remembers no contact. */
  restart(): void {
    for (const shape of this.body.shapes) shape._renew();
    this.place();
  }

  /** Has the coming steps take it to its pose, which has moved this far. After a leap it is put there, and returns false. */
  aim(distance: number): boolean {
    this.isMoving = distance <= LONGEST_MOVE * this.#registry.meter;
    if (this.isMoving) this.#send(CommandKind.AimBody);
    else this.place();
    return this.isMoving;
  }

  /** Call it once the world has new coordinates. */
  followSpace(): void {
    this.body._defineBody();
    for (const shape of this.body.shapes) shape._define();
    // Each change of coordinates rounds, which would build up in what is never sent anywhere.
    if (!this.isMoving) this.place();
  }

  /** Whether its way from where the front buffer has it to its pose comes near any body of a model. */
  isNearRigs(): boolean {
    const { position: to } = this.#pose;
    this.body._reading.position(from);
    const way = Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2 + (to.z - from.z) ** 2);
    const reach = this.#radius + way / 2 + WAKING_DISTANCE * this.#registry.meter;
    const [x, y, z] = [(to.x + from.x) / 2, (to.y + from.y) / 2, (to.z + from.z) / 2];
    for (const body of this.#registry.rigBodies) {
      if (!(body instanceof RigBody) || body.shapes.length === 0) continue;
      body._reading.position(other);
      const squared = (other.x - x) ** 2 + (other.y - y) ** 2 + (other.z - z) ** 2;
      if (squared < (reach + radiusOf(body.shapes[0]._plan.solid)) ** 2) return true;
    }
    return false;
  }

  /** Replaces its listeners. The solver reports only the contact events that have one. */
  listen(listeners: readonly SceneryListener[]): void {
    const { body } = this;
    for (const end of this.#subscriptions) end();
    this.#subscriptions = listeners.map(({ name, call }) =>
      body.world.on(name, (event) => {
        const [first, second] = "a" in event ? [event.a.body, event.b.body] : [event.trigger.body, event.other.body];
        if (first === body && !isInEveryWorld(second)) call(event);
        else if (second === body && !isInEveryWorld(first) && "a" in event) call(reversed(event));
      }),
    );
    body._contactEvents = Object.entries(CONTACT_EVENTS).flatMap(([event, kind]) =>
      listeners.some(({ name }) => name === event) ? [kind] : [],
    );
    if (!body.isRemoved) body._defineBody();
  }

  /** Adds the same shapes, at rest, to a world of the same solver and coordinates that has no handles. */
  addTo(world: World): void {
    const { bodies, colliders, geometries } = this.#registry.world;
    const def = bodies.get(this.body._id) as BodyDef;
    const reporting = { minForce: 0, begin: false, stay: false, end: false };
    const body = world.bodies.add({ ...def, reporting, tag: 0 });
    for (const { _id } of this.body.shapes) {
      const collider = colliders.get(_id) as ColliderDef;
      if (collider.isTrigger) continue;
      const lent = geometries.get(collider.geometry);
      world.colliders.add({ ...collider, body, geometry: lent ? world.geometries.add(lent) : -1, tag: 0 });
    }
    this.#convertPose();
    world.place(body, placing.pose);
  }

  #send(kind: number): void {
    this.#convertPose();
    placing.isForOneStep = this.#registry.isBeforeStep;
    this.#registry.world.write(kind, this.body._id, PartialPose, placing);
  }

  #convertPose(): void {
    const { space } = this.#registry;
    space.point(this.#pose.position, placing.pose.position);
    space.rotation(this.#pose.rotation, placing.pose.rotation);
  }
}

/** A meeting with such a body would be told once for each world. */
function isInEveryWorld(body: Body): boolean {
  return body instanceof SceneryBody || body instanceof Ground;
}

function reversed({ a, b, points, normal, impulse }: Contact): Contact {
  const opposite = ({ x, y, z }: Vector): Vector => newVector(-x, -y, -z);
  const turned = points.map((point) => ({ ...point, normal: opposite(point.normal) }));
  return { a: b, b: a, points: turned, normal: opposite(normal), impulse };
}
