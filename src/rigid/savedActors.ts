// A world's actors, joints and fields as a snapshot holds them. Each keeps its serial number, by which the app's handle
// for it is found again. A body goes by its number: those of the host come first, then the actors.
import { MAX_BODIES, MAX_FIELDS, MAX_JOINTS, MAX_SHAPES } from "../solver/limits.js";
import { count, indexBelow, numbers, savedRecord } from "../solver/snapshot/checks.js";
import type { DurableState } from "../solver/snapshot/DurableState.js";
import type { Parts } from "../solver/snapshot/parts.js";
import type { Transform } from "../support/tuples.js";
import * as is from "../support/checks.js";
import { ACTOR_SETTINGS, type ActorSettings } from "./actorOptions.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import type { Body } from "./Body.js";
import { type SavedImpulses, checkImpulses } from "./ForceAccumulator.js";
import { FIELD_SETTINGS, type ForceFieldSettings } from "./ForceField.js";
import { type JointKind, type JointSettings, jointKind, settingsChecks } from "./jointOptions.js";
import { type Numbering, type SavedMotion, saveMotion } from "./savedMotion.js";
import type { ShapeGeometry, ShapeOptions } from "./shapeOptions.js";

export interface SavedHandle {
  readonly serial: number;
  readonly name: string;
}

interface SavedShape extends SavedHandle {
  readonly options: ShapeOptions;
}

interface SavedActor extends SavedHandle {
  readonly settings: ActorSettings;
  readonly showsInDebugView: boolean;
  readonly shapes: readonly SavedShape[];
  /** The frame, within its own, whose poses are saved. Null is the mass frame that its shapes and settings give. */
  readonly massFrame: Transform | null;
}

interface SavedJoint extends SavedHandle {
  readonly kind: JointKind;
  /** Numbers of bodies. Null is the world. */
  readonly a: number | null;
  readonly b: number;
  readonly frameA: Transform;
  readonly frameB: Transform;
  readonly length: number;
  readonly collides: boolean;
  readonly isBroken: boolean;
  readonly settings: JointSettings;
}

interface SavedField extends SavedHandle {
  readonly settings: ForceFieldSettings;
}

export interface SavedActors {
  readonly actors: readonly SavedActor[];
  readonly joints: readonly SavedJoint[];
  readonly fields: readonly SavedField[];
  readonly impulses: SavedImpulses;
  readonly motion: SavedMotion;
}

/** The exact part: the solver's ids of the saved things, in their order. Ids fix the order of solving. */
export interface ActorIds {
  readonly actors: readonly number[];
  /** Actor by actor. */
  readonly shapes: readonly number[];
  readonly joints: readonly number[];
  readonly fields: readonly number[];
}

/** What every handle has that a snapshot finds again. */
export interface Handle {
  readonly _serial: number;
  readonly _id: number;
  readonly name?: string;
}

/** The parts as they are at the call, though the durable one waits for the solver's state and the joints that broke until then. */
export type PendingActors = Parts<(state: DurableState) => SavedActors, ActorIds>;

export function saveActors(registry: ActorRegistry, hostBodies: readonly Body[]): PendingActors {
  const [actors, joints, fields] = [[...registry.actors], [...registry.joints], [...registry.fields]];
  const bodies = [...hostBodies, ...actors];
  const numberOf = new Map(bodies.map((body, number) => [body, number]));
  const numbering = numberingOf(registry, hostBodies);
  const saved = ({ _serial, name = "" }: Handle): SavedHandle => ({ serial: _serial, name: String(name) });
  const known = {
    actors: actors.map((actor) => ({
      ...saved(actor),
      settings: actor.settings,
      showsInDebugView: !!actor.showsInDebugView,
      shapes: actor.shapes.map((shape) => ({
        ...saved(shape),
        options: { ...inBlocks(shape.geometry), ...shape.settings },
      })),
      massFrame: actor._localMassFrame,
    })),
    fields: fields.map((field) => ({ ...saved(field), settings: field.settings })),
    impulses: registry.forces.save(bodies),
  };
  const savedJoints = joints.map((joint) => {
    const { kind, a, b, frameA, frameB, length, collides, settings } = joint._plan;
    const ends = { a: a && (numberOf.get(a) as number), b: numberOf.get(b) as number };
    return { ...saved(joint), kind, ...ends, frameA, frameB, length, collides, settings };
  });
  return {
    durable: (state) => ({
      ...known,
      joints: savedJoints.map((joint, i) => ({ ...joint, isBroken: joints[i].isBroken })),
      motion: saveMotion(state, numbering),
    }),
    exact: {
      actors: idsOf(actors),
      shapes: numbering.shapes.slice(hostBodies.length).flat(),
      joints: numbering.joints,
      fields: idsOf(fields),
    },
  };
}

export function numberingOf({ actors, joints }: ActorRegistry, hostBodies: readonly Body[]): Numbering {
  const bodies = [...hostBodies, ...actors];
  return {
    bodies: idsOf(bodies),
    shapes: bodies.map(({ shapes }) => idsOf(shapes)),
    joints: idsOf([...joints]),
    firstActor: hostBodies.length,
  };
}

function idsOf(things: readonly { readonly _id: number }[]): number[] {
  return things.map(({ _id }) => _id);
}

function inBlocks(geometry: ShapeGeometry): ShapeGeometry {
  if (geometry.kind === "hull") return { ...geometry, points: blockOf(geometry.points) };
  if (geometry.kind !== "mesh") return geometry;
  return { ...geometry, positions: blockOf(geometry.positions), indices: Int32Array.from(geometry.indices) };
}

/** The smaller of the two kinds of block that loses no bit. */
function blockOf(values: ArrayLike<number>): Float32Array | Float64Array {
  const floats = Float32Array.from(values);
  return floats.every((value, i) => value === values[i]) ? floats : Float64Array.from(values);
}

const HANDLE: is.Checks<SavedHandle> = { serial: is.whole(0, 2 ** 48), name: is.text };

const transform = savedRecord<Transform>({ position: numbers(3, 1e10), rotation: numbers(4, 1.001) });

const checkJoint = savedRecord<SavedJoint>({
  ...HANDLE,
  kind: jointKind,
  a: is.orNull(count),
  b: count,
  frameA: transform,
  frameB: transform,
  length: is.notNegative,
  collides: is.flag,
  isBroken: is.flag,
  settings: is.anything,
});

/** Checks all but the shapes' options and the motion, and not that the parts agree. */
export const checkSavedActors = savedRecord<SavedActors>({
  actors: is.listOf(
    savedRecord<SavedActor>({
      ...HANDLE,
      settings: is.record(ACTOR_SETTINGS),
      showsInDebugView: is.flag,
      shapes: is.listOf(savedRecord<SavedShape>({ ...HANDLE, options: is.anything })),
      massFrame: is.orNull(transform),
    }),
  ),
  joints: is.listOf((name, value) => {
    const joint = checkJoint(name, value);
    return { ...joint, settings: is.checked(`${name}.settings`, joint.settings, settingsChecks(joint.kind)) };
  }),
  fields: is.listOf(savedRecord<SavedField>({ ...HANDLE, settings: is.record(FIELD_SETTINGS) })),
  impulses: checkImpulses,
  motion: is.anything,
});

export const checkActorIds = savedRecord<ActorIds>({
  actors: is.listOf(indexBelow(MAX_BODIES)),
  shapes: is.listOf(indexBelow(MAX_SHAPES)),
  joints: is.listOf(indexBelow(MAX_JOINTS)),
  fields: is.listOf(indexBelow(MAX_FIELDS)),
});
