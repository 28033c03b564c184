// Makes a snapshot's actors, joints and fields a world's. A thing with the serial number and the name of a saved one
// keeps its handle, and all others are removed.
import { MAX_BODIES, MAX_FIELDS, MAX_JOINTS, MAX_SHAPES } from "../solver/limits.js";
import { checkDistinct, withLength } from "../solver/snapshot/checks.js";
import type { DurableState } from "../solver/snapshot/DurableState.js";
import type { Parts } from "../solver/snapshot/parts.js";
import { compose, normalizeQuat, relativeTo } from "../support/algebra.js";
import type { Transform } from "../support/tuples.js";
import { Actor } from "./Actor.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import type { Body } from "./Body.js";
import { computeMassProperties } from "./computeMassProperties.js";
import { ForceField } from "./ForceField.js";
import { Joint } from "./Joint.js";
import {
  type ActorIds,
  type Handle,
  type SavedActors,
  type SavedHandle,
  checkActorIds,
  checkSavedActors,
  numberingOf,
} from "./savedActors.js";
import { checkMotion, motionToState } from "./savedMotion.js";
import { Shape } from "./Shape.js";
import { planShape } from "./shapeOptions.js";

/** What a world will hold beside its actors, once it is restored. */
export interface HostRestore {
  /** The ids of those bodies and of their shapes. Without an exact part, only their numbers count. */
  readonly bodies: readonly number[];
  readonly shapes: readonly number[];
  /** Restores them, while the world has no actor, and returns them in their saved order. */
  restore(): readonly Body[];
}

const NO_HOST: HostRestore = { bodies: [], shapes: [], restore: () => [] };

/**
 * Checks the saved parts, and returns the function that gives the world their definitions. That one cannot fail. What
 * it returns works out the solver's state, for a restore without an exact part.
 *
 * @param meter In the units that the world will have.
 */
export function planActors(
  registry: ActorRegistry,
  { durable, exact }: Parts<unknown, unknown>,
  meter: number,
  host = NO_HOST,
): () => () => DurableState {
  const saved = checkSavedActors("actorWorld", durable as SavedActors);
  const { actors, joints, fields } = saved;
  const ids = exact === undefined ? undefined : checkActorIds("actorIds", exact as ActorIds);
  checkAgreement(saved, ids, host);
  const motion = checkMotion(host.bodies.length + actors.length, actors.length, joints.length)("motion", saved.motion);
  const plans = actors.map(({ settings, shapes }) => {
    const shapePlans = shapes.map(({ options }) => planShape("shape", options));
    return { shapePlans, massProperties: computeMassProperties("actor", settings, shapePlans, meter) };
  });

  return () => {
    const { world } = registry;
    const actorOf = handlesAmong(registry, registry.actors);
    const jointOf = handlesAmong(registry, registry.joints);
    const fieldOf = handlesAmong(registry, registry.fields);
    for (const actor of registry.actors) actor._reading.freeze();
    for (const thing of [...registry.joints, ...registry.actors, ...registry.fields]) thing.remove();
    registry.silenceRetired();

    const hostBodies = host.restore();
    const bodies = [...hostBodies];
    let shapeCount = 0;
    actors.forEach((saved, i) => {
      const actor = actorOf(saved, () => new Actor(registry));
      const shapeOf = handlesAmong(registry, actor.shapes);
      const shapes = plans[i].shapePlans.map((_plan, k) =>
        Object.assign(
          shapeOf(saved.shapes[k], () => new Shape(actor, _plan)),
          { _plan },
        ),
      );
      const shapeIds = ids?.shapes.slice(shapeCount, (shapeCount += shapes.length));
      actor.showsInDebugView = saved.showsInDebugView;
      actor._enter(ids?.actors[i] ?? world.bodies.freeId, saved.settings, plans[i].massProperties, shapes, shapeIds);
      bodies.push(actor);
    });
    joints.forEach((saved, i) => {
      const { kind, a, b, frameA, frameB, length, collides, settings } = saved;
      const plan = { kind, a: a === null ? null : bodies[a], b: bodies[b], frameA, frameB, length, collides, settings };
      jointOf(saved, () => new Joint(registry))._enter(ids?.joints[i] ?? world.joints.freeId, saved.isBroken, plan);
    });
    fields.forEach((saved, i) =>
      fieldOf(saved, () => new ForceField(registry))._enter(ids?.fields[i] ?? world.fields.freeId, saved.settings),
    );
    registry.forces.restore(saved.impulses, bodies);

    const toMassFrame = (body: number, pose: Transform): Transform => {
      const savedFrame = body < hostBodies.length ? null : actors[body - hostBodies.length].massFrame;
      return savedFrame ? reframed(pose, registry, savedFrame, bodies[body]._localMassFrame) : pose;
    };
    return () => motionToState(motion, numberingOf(registry, hostBodies), toMassFrame);
  };
}

/** The pose of one frame of a body, given that of another. A later version may choose other principal axes. */
function reframed(pose: Transform, { space }: ActorRegistry, from: Transform, to: Transform): Transform {
  if (JSON.stringify(from) === JSON.stringify(to)) return pose;
  const { position, rotation } = compose(pose, space.local(relativeTo(from, to)));
  return { position, rotation: normalizeQuat(rotation) };
}

function checkAgreement({ actors, joints, fields }: SavedActors, ids: ActorIds | undefined, host: HostRestore): void {
  const bodyCount = host.bodies.length + actors.length;
  if (joints.some(({ a, b }) => a === b || Math.max(a ?? 0, b) >= bodyCount))
    throw new RangeError("a joint holds a body that is not there");
  if (actors.some(({ massFrame }) => massFrame && Math.abs(Math.hypot(...massFrame.rotation) - 1) > 1e-3))
    throw new RangeError("a mass frame has no rotation");
  const kinds = [
    ["bodies", actors.length, ids?.actors, host.bodies, MAX_BODIES],
    ["shapes", actors.reduce((sum, { shapes }) => sum + shapes.length, 0), ids?.shapes, host.shapes, MAX_SHAPES],
    ["joints", joints.length, ids?.joints, [], MAX_JOINTS],
    ["fields", fields.length, ids?.fields, [], MAX_FIELDS],
  ] as const;
  for (const [plural, count, own, hosts, most] of kinds) {
    if (count + hosts.length > most) throw new RangeError(`it has more than ${most} ${plural}`);
    if (own) checkDistinct(plural, [...hosts, ...withLength(`the ids of ${plural}`, own, count)]);
  }
}

/** Returns the function that gives the handle for a saved thing: one of these, each at most once, or a new one. */
function handlesAmong<Thing extends Handle>(
  registry: ActorRegistry,
  things: Iterable<Thing>,
): (saved: SavedHandle, create: () => Thing) => Thing {
  const bySerial = new Map([...things].map((thing) => [thing._serial, thing]));
  return ({ serial, name }, create) => {
    const known = bySerial.get(serial);
    bySerial.delete(serial);
    registry.lastSerial = Math.max(registry.lastSerial, serial);
    return known && (known.name ?? "") === name
      ? known
      : Object.assign(create(), { _serial: serial }, name && { name });
  };
}
