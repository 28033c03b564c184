import type { Vec3 } from "../../support/tuples.js";
import type { Hierarchy } from "../skeleton/Hierarchy.js";
import { type BoneDef, NO_BONE } from "../skeleton/SkeletonDef.js";

/** Where on a figure something hangs. The upper trunk is the chest, the back and the shoulders. */
export type Site = "head" | "arm" | "leg" | "upperTrunk" | "waist";

/** The height of the hip joints as a share of the shoulders', for a skeleton that does not show where its legs start. */
const USUAL_HIP_HEIGHT = 0.66;
/** The height in the trunk (see `Figure.locate`) at which the waist ends. A high waistband is just below it. */
const TOP_OF_WAIST = 0.6;
/** The height in the trunk below which a thing on a leg is the leg's own. A skirt's roots may follow the thighs. */
const TOP_OF_LEG = -0.4;
/** The share of an arm's reach from which a thing on it is the arm's own. A cape's roots may follow the shoulders. */
const START_OF_ARM = 0.3;
/** A bone lies to one side if it is this share of its height away from the middle. */
const OFF_CENTER = 0.005;

/**
 * Where a humanoid's head, trunk and limbs are, at rest. Each is found by its standard name, or else by the shape of the
 * skeleton.
 */
export class Figure {
  /** The bones that lead to the head, the hands and the feet. None of them is of any part, whatever its name. */
  readonly frame: ReadonlySet<number>;
  readonly #head: number;
  readonly #hands: readonly number[];
  /** The first bone of each arm, and of each leg. */
  readonly #shoulders: readonly number[];
  readonly #thighs: readonly number[];
  readonly #bones: readonly BoneDef[];
  /** Returns the head, shoulder or thigh that a bone is, or is below. */
  readonly #limbOf: (bone: number) => number;
  /** The point of the spine that is level with the hip joints, and the height from there to the shoulders. */
  readonly #origin: Vec3;
  readonly #trunkLength: number;

  /** @param swings Whether physics moves a bone. */
  constructor(bones: readonly BoneDef[], hierarchy: Hierarchy, swings: (bone: number) => boolean) {
    const named = (...names: string[]): number | undefined => {
      const bone = bones.findIndex(({ name }) => names.includes(name.normalize("NFKC").toLowerCase()));
      return bone < 0 ? undefined : bone;
    };
    const heightOf = (bone: number): number => bones[bone].position[1];
    const fixed = [...bones.keys()].filter((bone) => !swings(bone));

    const hands = [named("左手首") ?? findHand(bones, fixed, 1), named("右手首") ?? findHand(bones, fixed, -1)];
    const [left, right] = hands.map((hand) => hierarchy.lineage(hand));
    const onRight = new Set(right);
    const chest = left.find((bone) => onRight.has(bone)) ?? NO_BONE;
    this.#hands = chest === NO_BONE || hands.includes(chest) ? [] : hands;
    this.#shoulders = this.#hands.map((_, side) => [left, right][side]).map((arm) => arm[arm.indexOf(chest) - 1]);
    // Both arms may hang from a helper that lies anywhere, so the height is taken from where they leave the middle.
    const shoulder = [...left].reverse().find((bone) => sideOf(bones[bone]) !== 0);
    const top = this.#hands.length > 0 && shoulder !== undefined ? heightOf(shoulder) : NaN;

    const shoulderOf = hierarchy.searchUp((bone) => this.#shoulders.includes(bone));
    const aboveShoulders = fixed.filter((bone) => heightOf(bone) > top && shoulderOf(bone) === NO_BONE);
    this.#head = named("頭", "头", "head") ?? best(aboveShoulders, (bone) => hierarchy.children[bone].length);

    const thighs = [named("左足") ?? findThigh(bones, 1, top), named("右足") ?? findThigh(bones, -1, top)];
    this.#thighs = thighs.filter((bone) => bone !== NO_BONE);
    const bottom = this.#thighs.length > 0 ? heightOf(this.#thighs[0]) : USUAL_HIP_HEIGHT * top;
    this.#origin = [0, bottom, bones[chest]?.position[2] ?? 0];
    this.#trunkLength = top - bottom;

    const limbs = new Set([this.#head, ...this.#shoulders, ...this.#thighs]);
    this.#limbOf = hierarchy.searchUp((bone) => limbs.has(bone));
    this.#bones = bones;
    this.frame = new Set([this.#head, ...this.#hands, ...this.#thighs].flatMap((end) => hierarchy.lineage(end)));
  }

  /**
   * Returns a point of the model in lengths of the trunk: X from the middle, Y from 0 at the hip joints to 1 at the
   * shoulders, and Z backwards from the spine. It has a meaning only where `siteOf` finds a site below the head.
   */
  locate([x, y, z]: Vec3): Vec3 {
    const length = this.#trunkLength > 0 ? this.#trunkLength : 1;
    return [x / length, (y - this.#origin[1]) / length, (z - this.#origin[2]) / length];
  }

  /** Returns the site of something that starts at a point and is carried by a bone. A model that is no humanoid has none. */
  siteOf(carrier: number, point: Vec3): Site | undefined {
    const limb = this.#limbOf(carrier);
    if (limb !== NO_BONE && limb === this.#head) return "head";
    if (!(this.#trunkLength > 0)) return undefined;
    const height = this.locate(point)[1];
    if (this.#shoulders.includes(limb)) {
      const reach = Math.abs(this.#bones[this.#hands[0]].position[0]);
      return Math.abs(point[0]) > START_OF_ARM * reach ? "arm" : "upperTrunk";
    }
    if (this.#thighs.includes(limb) && height < TOP_OF_LEG) return "leg";
    if (point[1] > this.#bones[this.#head]?.position[1]) return "head";
    return height > TOP_OF_WAIST ? "upperTrunk" : "waist";
  }
}

/** Returns 1 for a bone on the model's left, -1 for one on its right, and 0 for one in the middle. */
function sideOf({ position: [x, y] }: BoneDef): number {
  return Math.abs(x) > OFF_CENTER * Math.abs(y) ? Math.sign(x) : 0;
}

/** A hand is far out on its side, at the end of many bones that are on that side too. */
function findHand(bones: readonly BoneDef[], candidates: readonly number[], side: number): number {
  return best(candidates, (end) => {
    let count = 0;
    for (let bone = end; bone !== NO_BONE && sideOf(bones[bone]) === side; bone = bones[bone].parent) count++;
    return count * Math.abs(bones[end].position[0]);
  });
}

/** A thigh is the last link of the two-link IK chain that ends lowest, and starts below the shoulders. */
function findThigh(bones: readonly BoneDef[], side: number, shoulderHeight: number): number {
  const legs = bones.flatMap(({ ik }) => (ik?.links.length === 2 ? [{ foot: ik.effector, ...ik.links[1] }] : []));
  const leg = best([...legs.keys()], (i) => {
    const thigh = bones[legs[i].bone];
    return sideOf(thigh) === side && thigh.position[1] < shoulderHeight
      ? thigh.position[1] - 2 * bones[legs[i].foot].position[1]
      : 0;
  });
  return legs[leg]?.bone ?? NO_BONE;
}

/** Returns the first candidate with the highest score above 0, or `NO_BONE`. */
function best(candidates: readonly number[], scoreOf: (candidate: number) => number): number {
  let [found, highest] = [NO_BONE, 0];
  for (const candidate of candidates) {
    const score = scoreOf(candidate);
    if (score > highest) [found, highest] = [candidate, score];
  }
  return found;
}
