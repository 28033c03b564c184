import { scale } from "../../support/algebra.js";
import type { RigDef } from "../rig/RigDef.js";
import type { Hierarchy } from "../skeleton/Hierarchy.js";
import { type BoneDef, NO_BONE } from "../skeleton/SkeletonDef.js";
import { Figure } from "./Figure.js";
import { kindByName } from "./kindByName.js";
import { kindByPlace } from "./kindByPlace.js";
import type { PartKind } from "./PartKind.js";
import { findStrands, simulatedBodiesByBone } from "./strands.js";

/** The kind of each bone and of each body of a model. It is undefined for those of no part, which no simulated body is. */
export interface Kinds {
  readonly ofBones: readonly (PartKind | undefined)[];
  readonly ofBodies: readonly (PartKind | undefined)[];
}

/**
 * Sorts a model into parts. A bone that swings is what its own names say, or else what its parent is. The first of a
 * strand asks, in turn, the bones below it, those above it, the strands that are tied to it, and its place.
 */
export function findParts(bones: readonly BoneDef[], hierarchy: Hierarchy, rig: RigDef): Kinds {
  const bodiesOn = simulatedBodiesByBone(rig);
  const simulatedAbove = hierarchy.searchUp((bone) => bodiesOn.has(bone));
  const swings = (bone: number): boolean => simulatedAbove(bone) !== NO_BONE;
  const figure = new Figure(bones, hierarchy, swings);
  const tops = [...bodiesOn.keys()].filter((bone) => !swings(bones[bone].parent));
  const strands = findStrands(tops, bones, hierarchy, rig, figure);

  const ofBones = bones.map((def, bone) => (swings(bone) ? undefined : kindOfFixedBone(def, bone, bones, figure)));
  for (const { bones: members, site } of strands) {
    for (const bone of members)
      ofBones[bone] = kindByName([bones[bone], ...(bodiesOn.get(bone) ?? []).map((body) => rig.bodies[body])], site);
  }
  const namedKinds = new Map(
    strands.map((strand) => {
      const [top] = strand.bones;
      return [strand, firstKind([...strand.bones, bones[top].parent].map((bone) => ofBones[bone]))];
    }),
  );
  for (const strand of strands) {
    const [top, ...below] = strand.bones;
    const tied = [...strand.lattice].filter(({ site }) => site === strand.site);
    ofBones[top] = firstKind([strand, ...tied].map((other) => namedKinds.get(other))) ?? kindByPlace(strand, strands);
    for (const bone of below) ofBones[bone] ??= ofBones[bones[bone].parent];
  }
  return { ofBones, ofBodies: kindsOfBodies(rig, ofBones, figure) };
}

/** A bone that physics does not move is of a part only by its name, as the row that a skirt hangs from is. */
function kindOfFixedBone(def: BoneDef, bone: number, bones: readonly BoneDef[], figure: Figure): PartKind | undefined {
  if (figure.frame.has(bone) || def.ik || bones[def.parent]?.ik) return undefined;
  const kind = kindByName([def], figure.siteOf(bone, def.position));
  return kind === "other" ? undefined : kind;
}

/** A body is of its bone's part. One without a bone goes with the nearest that joints tie it to, or else by its name. */
function kindsOfBodies(rig: RigDef, ofBones: Kinds["ofBones"], figure: Figure): Kinds["ofBodies"] {
  const { bodies, joints } = rig;
  const kinds = bodies.map(({ isAnchor, bone }) => (isAnchor ? undefined : ofBones[bone]));
  const neighbours = bodies.map((): number[] => []);
  for (const { a, b } of joints) {
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  // The list grows as it is read.
  const reached = [...bodies.keys()].filter((body) => kinds[body]);
  for (const body of reached) {
    for (const other of neighbours[body]) {
      if (kinds[other] || bodies[other].isAnchor) continue;
      kinds[other] = kinds[body];
      reached.push(other);
    }
  }
  return bodies.map((def, body) => {
    if (def.isAnchor || kinds[body]) return kinds[body];
    return kindByName([def], figure.siteOf(NO_BONE, scale(def.pose.position, 1 / rig.scale))) ?? "other";
  });
}

function firstKind(kinds: readonly (PartKind | undefined)[]): PartKind | undefined {
  return kinds.find((kind) => kind !== undefined);
}
