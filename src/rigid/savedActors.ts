// A world's actors, joints and fields as plain data. Each keeps its id, which fixes the order in which it is solved,
// and its serial number, by which the app's handle for it is found again.
import type { Transform } from "../support/tuples.js";
import { Actor } from "./Actor.js";
import { ACTOR_SETTINGS, type ActorSettings } from "./actorOptions.js";
import type { Body } from "./Body.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import { FIELD_SETTINGS, ForceField, type ForceFieldSettings } from "./ForceField.js";
import { Joint } from "./Joint.js";
import { type JointKind, type JointSettings, jointKind, settingsChecks } from "./jointOptions.js";
import type { SavedPushes } from "./ForceAccumulator.js";
import { Shape } from "./Shape.js";
import { type ShapeOptions, planShape } from "./shapeOptions.js";
import * as is from "../support/values.js";
import { computeMassProperties } from "./computeMassProperties.js";
import { MAX_BODIES, MAX_FIELDS, MAX_JOINTS, MAX_SHAPES } from "../solver/limits.js";

interface Saved {
  readonly id: number;
  readonly serial: number;
  readonly name: string;
}

interface SavedShape extends Saved {
  readonly options: ShapeOptions;
}

interface SavedActor extends Saved {
  readonly settings: ActorSettings;
  readonly showsInDebugView: boolean;
  readonly shapes: readonly SavedShape[];
}

interface SavedJoint extends Saved {
  readonly kind: JointKind;
  /** Ids of bodies. */
  readonly a: number | null;
  readonly b: number;
  readonly frameA: Transform;
  readonly frameB: Transform;
  readonly length: number;
  readonly collides: boolean;
  readonly isBroken: boolean;
  readonly settings: JointSettings;
}

interface SavedField extends Saved {
  readonly settings: ForceFieldSettings;
}

export interface SavedContents {
  readonly actors: readonly SavedActor[];
  readonly joints: readonly SavedJoint[];
  readonly fields: readonly SavedField[];
  readonly pushes: SavedPushes;
}

/** The ids that models will take, and the function that gives them those while no actor is there. */
export interface SavedRigs {
  readonly bodies: readonly number[];
  readonly colliders: readonly number[];
  restore(): void;
}

const NO_RIGS: SavedRigs = { bodies: [], colliders: [], restore: () => undefined };

interface Handle {
  readonly _serial: number;
  readonly _id: number;
  readonly name?: string;
}

/** Describes the world as it is now. Call the result once the solver has told of the joints that broke until now. */
export function saveContents({ actors, rigBodies, joints, fields, forces }: ActorRegistry): () => SavedContents {
  const saved = ({ _id, _serial, name = "" }: Handle): Saved => ({ id: _id, serial: _serial, name: String(name) });
  const savedActors = [...actors].map((actor) => ({
    ...saved(actor),
    settings: actor.settings,
    showsInDebugView: !!actor.showsInDebugView,
    shapes: actor.shapes.map((shape) => ({ ...saved(shape), options: { ...shape.geometry, ...shape.settings } })),
  }));
  const savedJoints = [...joints].map((joint) => {
    const { a, b, ...plan } = joint._plan;
    const known = { ...saved(joint), ...plan, a: a?._id ?? null, b: b._id };
    return () => ({ ...known, isBroken: joint.isBroken });
  });
  const savedFields = [...fields].map((field) => ({ ...saved(field), settings: field.settings }));
  const savedPushes = forces.save([...rigBodies, ...actors]);
  return () => ({
    actors: savedActors,
    joints: savedJoints.map((finish) => finish()),
    fields: savedFields,
    pushes: savedPushes,
  });
}

/**
 * Checks saved contents, and returns the function that makes them the world's. That one cannot fail.
 * A thing with the serial number and the name of a saved one keeps its handle, and all others are removed.
 *
 * @param meter In the units that the world will have.
 * @param rigs What the world holds beside its actors.
 */
export function planRestore(registry: ActorRegistry, given: unknown, meter: number, rigs = NO_RIGS): () => void {
  const { actors, joints, fields, pushes: forces } = checkContents("contents", given as SavedContents);
  const bodyIds = checkIds("bodies", actors, rigs.bodies);
  checkIds(
    "shapes",
    actors.flatMap(({ shapes }) => shapes),
    rigs.colliders,
  );
  checkIds("joints", joints, []);
  checkIds("fields", fields, []);
  for (const { a, b } of joints) {
    if (a === b || !bodyIds.has(b) || (a !== null && !bodyIds.has(a)))
      throw new RangeError("a joint holds a body that is not there");
  }
  const plans = actors.map(({ settings, shapes }) => {
    const shapePlans = shapes.map(({ options }) => planShape("shape", options));
    return { shapePlans, weight: computeMassProperties("actor", settings, shapePlans, meter) };
  });

  return () => {
    const actorOf = handlesAmong(registry, registry.actors);
    const jointOf = handlesAmong(registry, registry.joints);
    const fieldOf = handlesAmong(registry, registry.fields);
    for (const actor of registry.actors) actor._reading.freeze();
    for (const thing of [...registry.joints, ...registry.actors, ...registry.fields]) thing.remove();
    registry.silenceRetired();

    rigs.restore();
    const bodies = new Map<number, Body>([...registry.rigBodies].map((body) => [body._id, body]));
    actors.forEach((saved, i) => {
      const actor = actorOf(saved, () => new Actor(registry));
      const shapeOf = handlesAmong(registry, actor.shapes);
      const shapes = plans[i].shapePlans.map((_plan, k) =>
        Object.assign(
          shapeOf(saved.shapes[k], () => new Shape(actor, _plan)),
          { _plan },
        ),
      );
      actor.showsInDebugView = saved.showsInDebugView;
      actor._enter(
        saved.id,
        saved.settings,
        plans[i].weight,
        shapes,
        saved.shapes.map(({ id }) => id),
      );
      bodies.set(saved.id, actor);
    });
    for (const saved of joints) {
      const { kind, frameA, frameB, length, collides, settings } = saved;
      const ends = { a: saved.a === null ? null : (bodies.get(saved.a) as Body), b: bodies.get(saved.b) as Body };
      jointOf(saved, () => new Joint(registry))._enter(saved.id, saved.isBroken, {
        kind,
        ...ends,
        frameA,
        frameB,
        length,
        collides,
        settings,
      });
    }
    for (const saved of fields) fieldOf(saved, () => new ForceField(registry))._enter(saved.id, saved.settings);
    registry.forces.restore(forces, bodies);
  };
}

/** Returns the function that gives the handle for a saved thing: one of these, each at most once, or a new one. */
function handlesAmong<Thing extends Handle>(
  registry: ActorRegistry,
  things: Iterable<Thing>,
): (saved: Saved, create: () => Thing) => Thing {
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

function checkIds(plural: string, things: readonly Saved[], taken: Iterable<number>): Set<number> {
  const ids = new Set(taken);
  for (const { id } of things) {
    if (ids.has(id)) throw new RangeError(`two ${plural} have the id ${id}`);
    ids.add(id);
  }
  return ids;
}

/** Every field is required. */
export function savedRecord<Record extends object>(checks: is.Checks<Record>): is.Check<Record> {
  return is.record(checks, ...(Object.keys(checks) as (keyof Record & string)[]));
}

export function numbers<Tuple extends readonly number[]>(length: Tuple["length"], most: number): is.Check<Tuple> {
  return (name, value) => {
    const list = is.listOf(is.between(-most, most))(name, value);
    if (list.length !== length) throw new RangeError(`${name} must hold ${length} numbers`);
    return list as Tuple;
  };
}

function identity(most: number): is.Checks<Saved> {
  return { id: is.whole(0, most - 1), serial: is.whole(0, 2 ** 48), name: is.text };
}

const transform = savedRecord<Transform>({ position: numbers(3, 1e10), rotation: numbers(4, 1.001) });

const checkJoint = savedRecord<SavedJoint>({
  ...identity(MAX_JOINTS),
  kind: jointKind,
  a: is.orNull(is.whole(0, MAX_BODIES)),
  b: is.whole(0, MAX_BODIES),
  frameA: transform,
  frameB: transform,
  length: is.notNegative,
  collides: is.flag,
  isBroken: is.flag,
  settings: is.anything,
});

const idsOfBodies = is.listOf(is.whole(0, MAX_BODIES));

const checkContents = savedRecord<SavedContents>({
  actors: is.listOf(
    savedRecord<SavedActor>({
      ...identity(MAX_BODIES),
      settings: is.record(ACTOR_SETTINGS),
      showsInDebugView: is.flag,
      shapes: is.listOf(savedRecord<SavedShape>({ ...identity(MAX_SHAPES), options: is.anything })),
    }),
  ),
  joints: is.listOf((name, value) => {
    const joint = checkJoint(name, value);
    return { ...joint, settings: is.checked(`${name}.settings`, joint.settings, settingsChecks(joint.kind)) };
  }),
  fields: is.listOf(savedRecord<SavedField>({ ...identity(MAX_FIELDS), settings: is.record(FIELD_SETTINGS) })),
  pushes: savedRecord<SavedPushes>({ isHolding: is.flag, struckNow: idsOfBodies, struckBefore: idsOfBodies }),
});
