import type { PmxBodyDef, Vec3 } from "../../formats/index.js";
import { lerp, radians, times, type Path } from "../../math/curves.js";
import { eulerAlong } from "../../math/rotation.js";
import { scale, subtract } from "../../math/vector.js";
import { chainWeights, type Weights } from "../../modelling/skinning.js";
import type { Figure } from "../Figure.js";
import { capsule } from "./colliders.js";
import { Group, maskOf, SKIRT_MASK } from "./groups.js";

/** How a strand moves. Pairs run from its root to its tip. */
export interface StrandFeel {
  body: Pick<PmxBodyDef, "group" | "mask" | "mode">;
  /** The mask of its lower half, where that differs. */
  tipMask?: number;
  radius: number;
  mass: readonly [number, number];
  damping: number;
  swingDegrees: readonly [number, number];
  spring: readonly [number, number];
}

/** Keeps its sculpted shape and only quivers: bangs, ribbon ends. */
export const SPRINGY: StrandFeel = {
  body: { group: Group.trim, mask: 0, mode: 2 },
  radius: 0.3,
  mass: [0.4, 0.3],
  damping: 0.99,
  swingDegrees: [8, 8],
  spring: [70, 50],
};

/** Hangs by the head and shoulders. */
export const HANGING: StrandFeel = {
  body: { group: Group.hair, mask: maskOf(Group.upperBody) },
  radius: 0.22,
  mass: [0.8, 0.4],
  damping: 0.97,
  swingDegrees: [20, 25],
  spring: [60, 25],
};

/** Swings wide and trails behind. */
export const FLOWING: StrandFeel = {
  body: { group: Group.longHair, mask: maskOf(Group.upperBody) },
  tipMask: maskOf(Group.upperBody, Group.lowerBody) | SKIRT_MASK,
  radius: 0.5,
  mass: [3, 0.4],
  damping: 0.96,
  swingDegrees: [35, 30],
  spring: [60, 8],
};

const TWIST_PER_SWING = 0.25;

export interface StrandDef {
  name: string;
  englishName: string;
  /** The bone it grows from, which has a body of the same name. */
  root: string;
  path: Path;
  /** Where along the path it starts to move. */
  freeFrom: number;
  links: number;
  feel: StrandFeel;
}

/** Adds a chain of bones, capsules and joints. Returns the skin weights along its path. */
export function addStrand(figure: Figure, strand: StrandDef): (t: number) => Weights {
  const { root, path, freeFrom, links, feel } = strand;
  const linkSpan = (1 - freeFrom) / links;
  const chain = times(links, (link) => [`${strand.name}${link + 1}`, freeFrom + link * linkSpan] as const);
  chain.forEach(([name, start], link) => {
    const graded = ([first, last]: readonly [number, number]): number => lerp(first, last, link / (links - 1 || 1));
    const parent = chain[link - 1]?.[0] ?? root;
    const [top, bottom] = [path(start), path(start + linkSpan)];
    const swing = radians(graded(feel.swingDegrees));
    const limit: Vec3 = [swing, swing * TWIST_PER_SWING, swing];
    figure.bones.push({ name, englishName: `${strand.englishName} ${link + 1}`, parent, position: top });
    figure.bodies.push({
      bone: name,
      ...capsule(top, bottom, feel.radius),
      ...feel.body,
      ...(feel.tipMask !== undefined && link + 1 >= links / 2 && { mask: feel.tipMask }),
      mass: graded(feel.mass),
      linearDamping: feel.damping,
      angularDamping: feel.damping,
      friction: 0,
    });
    figure.joints.push({
      name,
      bodyA: parent,
      bodyB: name,
      rotation: eulerAlong(subtract(top, bottom)),
      angularMin: scale(limit, -1),
      angularMax: limit,
      angularSpring: scale([1, 1, 1], graded(feel.spring)),
    });
  });
  return chainWeights(root, chain, linkSpan / 2);
}
