import { length, scale, subtract } from "../../support/algebra.js";
import type { Vec3 } from "../../support/tuples.js";
import type { RigDef } from "../rig/RigDef.js";
import type { Hierarchy } from "../skeleton/Hierarchy.js";
import { type BoneDef, NO_BONE } from "../skeleton/SkeletonDef.js";
import type { Figure, Site } from "./Figure.js";

/** A bone that physics moves and whose parent it does not, with all below it: a lock of hair, or one column of a skirt. */
export interface Strand {
  /** Parents come before their children. */
  readonly bones: readonly number[];
  readonly site: Site | undefined;
  /** Where the strand starts, and the way from there to its furthest body, as `Figure.locate` measures. */
  readonly start: Vec3;
  readonly span: Vec3;
  /** The strands that joints tie to this one, directly or through others, and itself. */
  readonly lattice: ReadonlySet<Strand>;
}

/** A strand whose bodies all lie this near its start, in lengths of the trunk, takes its direction from its bones. */
const SHORTEST_SPAN = 0.02;

/** @param tops The first bone of each strand. */
export function findStrands(
  tops: readonly number[],
  bones: readonly BoneDef[],
  hierarchy: Hierarchy,
  rig: RigDef,
  figure: Figure,
): Strand[] {
  const bodiesOn = simulatedBodiesByBone(rig);
  const anchorOf = findJoinedAnchors(rig);
  const strands = tops.map((top) => {
    const members = hierarchy.subtrees([top]);
    const bodies = members.flatMap((bone) => bodiesOn.get(bone) ?? []);
    const start = figure.locate(bones[top].position);
    const furthest = (points: Vec3[]): Vec3 =>
      points.map((point) => subtract(figure.locate(point), start)).reduce((a, b) => (length(b) > length(a) ? b : a));
    // Bodies come first, since the bone at a tip may lie anywhere.
    let span = furthest(bodies.map((body) => scale(rig.bodies[body].pose.position, 1 / rig.scale)));
    if (length(span) < SHORTEST_SPAN) span = furthest(members.map((bone) => bones[bone].position));
    // It is the joints that carry a strand. Its bone's parent may be any, and counts only if they lead to no bone.
    const anchorBone = rig.bodies[anchorOf[bodies[0]]]?.bone ?? NO_BONE;
    const site = figure.siteOf(anchorBone === NO_BONE ? bones[top].parent : anchorBone, bones[top].position);
    return { bones: members, site, start, span, lattice: new Set<Strand>() };
  });

  const strandOf = new Map(strands.flatMap((strand) => strand.bones.map((bone) => [bone, strand])));
  for (const strand of strands) strand.lattice.add(strand);
  for (const { a, b } of rig.joints) {
    const [first, second] = [a, b].map((body) => strandOf.get(rig.bodies[body].bone));
    if (!first || !second || first.lattice === second.lattice) continue;
    for (const member of second.lattice) first.lattice.add(Object.assign(member, { lattice: first.lattice }));
  }
  return strands;
}

/** Lists the simulated bodies of each bone that has any. */
export function simulatedBodiesByBone({ bodies }: RigDef): ReadonlyMap<number, readonly number[]> {
  const bodiesOn = new Map<number, number[]>();
  bodies.forEach(({ isAnchor, bone }, body) => {
    if (!isAnchor && bone !== NO_BONE) bodiesOn.set(bone, [...(bodiesOn.get(bone) ?? []), body]);
  });
  return bodiesOn;
}

/** Returns the anchor that is fewest joints away from each body. The list has a hole where joints lead to none. */
function findJoinedAnchors(rig: RigDef): number[] {
  const anchorOf: number[] = [];
  for (const { body, parent } of rig.links) anchorOf[body] = anchorOf[parent] ?? parent;
  return anchorOf;
}
