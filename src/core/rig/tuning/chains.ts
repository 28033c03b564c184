// What tuning needs to know of a rig's chains. All of it is as the file has them, whichever bodies are switched off.
import { length, subtract } from "../../../support/algebra.js";
import type { Hierarchy } from "../../skeleton/Hierarchy.js";
import { NO_BONE } from "../../skeleton/SkeletonDef.js";
import type { Link, RigDef } from "../RigDef.js";
import { NO_BODY } from "../roles.js";

/** A chain counts as no shorter than this (model units). Shorter ones swing on their springs more than by their weight. */
const SHORTEST_CHAIN = 0.5;

/** How far a body is from the first body of its chain, and from the farthest that hangs from it. */
interface Reach {
  above: number;
  below: number;
}

export class Chains {
  readonly #def: RigDef;
  readonly #links: readonly Link[];

  constructor(def: RigDef) {
    this.#def = def;
    this.#links = def.links;
  }

  /** Returns how far along its chain each of these bodies is, from 0 to 1. Only they count, and one alone is half way. */
  placesOf(bodies: readonly number[]): number[] {
    const reaches = this.#measure(bodies);
    return bodies.map((body) => {
      const { above, below } = reaches.get(body) as Reach;
      return above + below > 0 ? above / (above + below) : 0.5;
    });
  }

  /** Returns, for each body, the length of the longest chain through it, in model units. */
  lengths(): number[] {
    const { bodies, scale } = this.#def;
    const reaches = this.#measure(this.#links.map(({ body }) => body));
    const lengths = bodies.map(() => SHORTEST_CHAIN);
    for (const { body, joint } of this.#links) {
      const { above, below } = reaches.get(body) as Reach;
      // Half a link lies beyond the centre at either end.
      lengths[body] = Math.max(SHORTEST_CHAIN, (above + below + 2 * length(joint)) / scale);
    }
    return lengths;
  }

  /**
   * Returns the simulated bodies that place bones, each with the one that it hangs from on screen, or NO_BODY. Parents
   * come before their children.
   */
  writers(hierarchy: Hierarchy): Map<number, number> {
    const { bodies, joints } = this.#def;
    // Of several bodies on one bone, the last has the last word.
    const writerOn = new Map(bodies.flatMap(({ isAnchor, bone }, body) => (isAnchor ? [] : [[bone, body] as const])));
    writerOn.delete(NO_BONE);
    const findSimulated = hierarchy.searchUp((bone) => writerOn.has(bone));
    const joined = new Set(joints.flatMap(({ a, b }) => [`${a} ${b}`, `${b} ${a}`]));
    const linked = new Map(this.#links.map(({ body, parent }) => [body, parent]));
    const parentOf = (body: number): number => {
      const inSkeleton = writerOn.get(findSimulated(hierarchy.parentOf(bodies[body].bone))) ?? NO_BODY;
      // In a lattice the shortest way to an anchor may lead sideways, so the skeleton decides where a joint agrees.
      if (!linked.has(body) || joined.has(`${body} ${inSkeleton}`)) return inSkeleton;
      for (let above = linked.get(body); above !== undefined; above = linked.get(above)) {
        const writer = writerOn.get(bodies[above].bone);
        if (writer !== undefined && writer !== body) return writer;
      }
      return NO_BODY;
    };

    const writers = new Map<number, number>();
    for (const first of writerOn.values()) {
      // The way up ends at a known writer, at the top, or where the joints and the skeleton have made a loop.
      const way = new Set<number>();
      let above = first;
      for (; above !== NO_BODY && !writers.has(above) && !way.has(above); above = parentOf(above)) way.add(above);
      if (way.has(above)) above = NO_BODY;
      for (const body of [...way].reverse()) {
        writers.set(body, above);
        above = body;
      }
    }
    return writers;
  }

  #measure(members: readonly number[]): Map<number, Reach> {
    const { bodies } = this.#def;
    const reaches = new Map(members.map((body) => [body, { above: 0, below: 0 }]));
    const spans = this.#links.flatMap(({ body, parent }) => {
      const [lower, upper] = [reaches.get(body), reaches.get(parent)];
      const span = length(subtract(bodies[body].pose.position, bodies[parent].pose.position));
      return lower && upper ? [{ lower, upper, span }] : [];
    });
    for (const { lower, upper, span } of spans) lower.above = upper.above + span;
    for (const { lower, upper, span } of spans.reverse()) upper.below = Math.max(upper.below, lower.below + span);
    return reaches;
  }
}
