// Turns the actors of a format 1 snapshot into durable data. The types here describe files that exist, and must never
// change. Nothing is checked on the way in: the result is checked as that of any snapshot is.
import { checkDistinct } from "../../solver/snapshot/checks.js";
import type { Snapshot } from "../../solver/snapshot/container.js";
import type { ClothState } from "../../solver/snapshot/DurableState.js";
import { type ClothSize, readSolverWords } from "../../solver/snapshot/format1/readSolverWords.js";
import { saveMotion } from "../savedMotion.js";

/** Format 1 names things by the solver's ids. Their other fields are as in format 2. */
interface Identified {
  readonly id: number;
}

export interface Format1Contents {
  readonly actors: readonly (Identified & { readonly shapes: readonly Identified[] })[];
  readonly joints: readonly (Identified & { readonly a: number | null; readonly b: number })[];
  readonly fields: readonly Identified[];
  readonly pushes: {
    readonly isHolding: boolean;
    readonly struckNow: readonly number[];
    readonly struckBefore: readonly number[];
  };
}

/** What a world of format 1 held beside its actors, by the solver's ids. */
export interface Format1Host {
  /** In the order of their numbers in format 2: the rigs' bodies, then the ground. */
  readonly bodies: readonly { readonly id: number; readonly shapes: readonly number[] }[];
  readonly ground: number | undefined;
  readonly cloths: readonly ClothSize[];
}

const NO_HOST: Format1Host = { bodies: [], ground: undefined, cloths: [] };

/** Returns the durable part of a `PhysicsWorld`'s snapshot of format 1. */
export function migrateWorld({ content, blocks }: Snapshot): unknown {
  const { contents, ...others } = content as { readonly contents: Format1Contents };
  return { ...others, actorWorld: migrateActors(contents, blocks[0], NO_HOST).actorWorld };
}

/** Returns a world's actors as format 2 has them, and the state of its cloths. */
export function migrateActors(
  { actors, joints, fields, pushes }: Format1Contents,
  solverBlock: Int32Array | undefined,
  host: Format1Host,
): { readonly actorWorld: unknown; readonly cloths: readonly ClothState[] } {
  const numbering = {
    bodies: idsOf([...host.bodies, ...actors]),
    shapes: [...host.bodies.map(({ shapes }) => shapes), ...actors.map(({ shapes }) => idsOf(shapes))],
    joints: idsOf(joints),
    firstActor: host.bodies.length,
  };
  checkDistinct("bodies", numbering.bodies);
  const state = readSolverWords(solverBlock, {
    bodies: numbering.bodies,
    actors: idsOf(actors).concat(host.ground ?? []),
    colliderCount: numbering.shapes.flat().length,
    joints: numbering.joints,
    cloths: host.cloths,
  });
  const numbers = new Map(numbering.bodies.map((id, number) => [id, number]));
  const numbersOf = (ids: readonly number[]): number[] => ids.flatMap((id) => numbers.get(id) ?? []);
  const actorWorld = {
    actors: actors.map((actor) => ({ ...withoutId(actor), shapes: actor.shapes.map(withoutId), massFrame: null })),
    joints: joints.map((joint) => ({
      ...withoutId(joint),
      a: joint.a === null ? null : numbers.get(joint.a),
      b: numbers.get(joint.b),
    })),
    fields: fields.map(withoutId),
    impulses: {
      isHoldingForces: pushes.isHolding,
      struckNow: numbersOf(pushes.struckNow),
      struckBefore: numbersOf(pushes.struckBefore),
    },
    motion: saveMotion(state, numbering),
  };
  return { actorWorld, cloths: state.cloths };
}

function idsOf(things: readonly Identified[]): number[] {
  return things.map(({ id }) => id);
}

function withoutId(thing: Identified): object {
  return Object.fromEntries(Object.entries(thing).filter(([key]) => key !== "id"));
}
