import * as is from "../support/checks.js";
import { type Vector, newVector } from "../support/vectors.js";
import { messageOf } from "../support/text.js";
import { ReportKind, type ReportedPoint } from "../wasm/records.generated.js";
import type { Report } from "../solver/reports.js";
import type { Actor } from "./Actor.js";
import type { Body } from "./Body.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import type { Joint } from "./Joint.js";
import type { Shape } from "./Shape.js";

export interface ContactPoint {
  readonly position: Vector;
  /** The contact's normal, from `a` to `b`. */
  readonly normal: Vector;
  /** The distance between the surfaces. It is negative in overlap. */
  readonly distance: number;
  /** The impulse along the normal, over the step. */
  readonly impulse: number;
}

/** Two shapes that touch. One that has ended has no points. */
export interface Contact {
  readonly a: Shape;
  readonly b: Shape;
  readonly points: readonly ContactPoint[];
  /** The normal of the point that presses hardest. */
  readonly normal: Vector;
  /** The sum of the points' impulses. */
  readonly impulse: number;
}

export interface TriggerEvent {
  readonly trigger: Shape;
  readonly other: Shape;
}

/**
 * What each event's listeners are given. Those from the solver arrive as its results are swapped in. A contact or a
 * trigger may name a shape that has been removed since.
 */
export interface WorldEvents {
  /** Contact events need an actor that asks for them, by `contactEvents`. A sleeping contact gives no `contactStay`. */
  readonly contactBegin: Contact;
  readonly contactStay: Contact;
  readonly contactEnd: Contact;
  readonly triggerEnter: TriggerEvent;
  readonly triggerLeave: TriggerEvent;
  readonly wake: Actor;
  readonly sleep: Actor;
  readonly jointBreak: Joint;
  /** A body left the finite numbers or ran away, and has been put back and stopped. */
  readonly rescue: Body;
  /** Comes in each frame, once its results can be read and before its steps are queued. */
  readonly frame: void;
  /** Comes before each step is queued: the place for a force or a target that must not depend on the frame rate. */
  readonly beforeStep: void;
  /** A fault that the world survives, such as a listener that threw. Without a listener, it goes to the console. */
  readonly error: Error;
}

type Listener = (event: never) => void;

const CONTACTS: Readonly<Record<number, "contactBegin" | "contactStay" | "contactEnd">> = {
  [ReportKind.ContactBegin]: "contactBegin",
  [ReportKind.ContactStay]: "contactStay",
  [ReportKind.ContactEnd]: "contactEnd",
};

const BODY_EVENTS: Readonly<Record<number, "wake" | "sleep" | "rescue">> = {
  [ReportKind.Wake]: "wake",
  [ReportKind.Sleep]: "sleep",
  [ReportKind.Rescue]: "rescue",
};

/** A world's listeners. Each list is replaced and never changed, since a listener may add or remove one. */
export class EventDispatcher {
  readonly #registry: ActorRegistry;
  readonly #onFault: (error: Error) => void;
  readonly #listeners: Record<keyof WorldEvents, readonly Listener[]> = {
    contactBegin: [],
    contactStay: [],
    contactEnd: [],
    triggerEnter: [],
    triggerLeave: [],
    wake: [],
    sleep: [],
    jointBreak: [],
    rescue: [],
    frame: [],
    beforeStep: [],
    error: [],
  };

  /** `onFault` is given the errors that no listener takes. */
  constructor(registry: ActorRegistry, onFault: (error: Error) => void) {
    this.#registry = registry;
    this.#onFault = onFault;
  }

  add<Name extends keyof WorldEvents>(name: Name, listener: (event: WorldEvents[Name]) => void): () => void {
    const listeners = this.#listeners;
    is.oneOf(...Object.keys(listeners))("The event's name", name);
    if (typeof listener !== "function") throw new TypeError("listener must be a function.");
    const entry: Listener = (event) => listener(event);
    listeners[name] = [...listeners[name], entry];
    return () => void (listeners[name] = listeners[name].filter((other) => other !== entry));
  }

  has(name: keyof WorldEvents): boolean {
    return this.#listeners[name].length > 0;
  }

  emit<Name extends keyof WorldEvents>(name: Name, event: WorldEvents[Name]): void {
    const listeners = this.#listeners[name];
    if (name === "beforeStep") this.#registry.isBeforeStep = true;
    for (let i = 0; i < listeners.length && !this.#registry.isDisposed; i++) {
      try {
        listeners[i](event as never);
      } catch (cause) {
        const error = new Error(`A listener for "${name}" threw: ${messageOf(cause)}`, { cause });
        if (name === "error") this.#onFault(error);
        else this.fault(error);
      }
    }
    if (name === "beforeStep") this.#registry.isBeforeStep = false;
  }

  fault(error: Error): void {
    if (this.#listeners.error.length > 0) this.emit("error", error);
    else this.#onFault(error);
  }

  /** Passes on a report, if it is about this world. */
  hear({ kind, subject, other, points }: Report): void {
    const registry = this.#registry;
    const thing = registry.find(subject);
    if (!thing || registry.isSilenced(subject)) return;
    if (kind in BODY_EVENTS) return thing.isRemoved ? undefined : this.emit(BODY_EVENTS[kind], thing as Actor);
    if (kind === ReportKind.Break) {
      if ((thing as Joint)._noteBreak(subject)) this.emit("jointBreak", thing as Joint);
      return;
    }
    const second = registry.find<Shape>(other);
    if (!second || registry.isSilenced(other)) return;
    if (kind in CONTACTS) return this.emit(CONTACTS[kind], contactOf(registry, thing as Shape, second, points));
    this.emit(kind === ReportKind.TriggerEnter ? "triggerEnter" : "triggerLeave", {
      trigger: thing as Shape,
      other: second,
    });
  }
}

export function contactOf(registry: ActorRegistry, a: Shape, b: Shape, reported: readonly ReportedPoint[]): Contact {
  const points = reported.map((point) => pointOf(registry, point));
  const hardest = points.reduce((best, point) => (point.impulse > best.impulse ? point : best), points[0]);
  const impulse = points.reduce((sum, point) => sum + point.impulse, 0);
  return { a, b, points, normal: hardest?.normal ?? newVector(), impulse };
}

export function pointOf(
  { frontSpace }: ActorRegistry,
  { position, normal, distance, impulse }: ReportedPoint,
): ContactPoint {
  return {
    position: frontSpace.pointFrom(position, 0, newVector()),
    normal: frontSpace.vectorFrom(normal, 0, 1),
    distance: distance * frontSpace.scale,
    impulse: impulse * frontSpace.scale,
  };
}
