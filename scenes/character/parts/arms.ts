import type { Vec2, Vec3 } from "../../formats/index.js";
import { lerp, pathThrough, spline, times } from "../../math/curves.js";
import { addScaled, FORWARD } from "../../math/vector.js";
import { rounded, sweep } from "../../modelling/shapes.js";
import { chainWeights } from "../../modelling/skinning.js";
import type { Figure } from "../Figure.js";
import { alongArm, BACK_OF_HAND, ELBOW_REACH, WRIST_REACH } from "../landmarks.js";
import type { MaterialName } from "../looks/materials.js";
import { onSide, SIDES, type Side } from "../sides.js";

/** Distance from the shoulder, half width and half thickness. */
type Profile = readonly Vec3[];

const SLEEVE: Profile = [
  [-0.42, 0, 0],
  [-0.25, 0.33, 0.3],
  [0.15, 0.53, 0.5],
  [0.7, 0.55, 0.53],
  [1.3, 0.4, 0.4],
  [2.3, 0.36, 0.36],
  [3.1, 0.44, 0.44],
  [3.65, 0.5, 0.5],
  [3.95, 0.38, 0.38],
  [4.02, 0.2, 0.2],
];

const CUFF: Profile = [
  [3.9, 0.28, 0.27],
  [4.32, 0.31, 0.29],
  [4.36, 0.15, 0.12],
];

const PALM: Profile = [
  [4.2, 0.21, 0.17],
  [4.48, 0.21, 0.15],
  [4.8, 0.32, 0.14],
  [5.08, 0.33, 0.11],
  [5.2, 0.22, 0.06],
  [5.23, 0, 0],
];

/** A point by the hand: beyond the wrist, towards the thumb, and out of the palm. */
function byHand([along, thumbward, palmward]: Vec3): Vec3 {
  return addScaled(addScaled(alongArm(WRIST_REACH + along), FORWARD, thumbward), BACK_OF_HAND, -palmward);
}

interface Finger {
  name: string;
  englishName: string;
  /** The numerals that end its bones' names. */
  numerals: string;
  /** In the coordinates of `byHand`. */
  base: Vec3;
  tip: Vec3;
  radius: number;
}

const FINGERS: readonly Finger[] = [
  {
    name: "親指",
    englishName: "thumb",
    numerals: "０１２",
    base: [0.14, 0.1, 0.02],
    tip: [0.68, 0.58, 0.17],
    radius: 0.1,
  },
  {
    name: "人指",
    englishName: "index",
    numerals: "１２３",
    base: [0.58, 0.23, 0],
    tip: [1.28, 0.35, 0.1],
    radius: 0.086,
  },
  {
    name: "中指",
    englishName: "middle",
    numerals: "１２３",
    base: [0.6, 0.08, 0],
    tip: [1.36, 0.1, 0.15],
    radius: 0.088,
  },
  {
    name: "薬指",
    englishName: "ring",
    numerals: "１２３",
    base: [0.6, -0.08, 0],
    tip: [1.3, -0.13, 0.16],
    radius: 0.084,
  },
  {
    name: "小指",
    englishName: "little",
    numerals: "１２３",
    base: [0.56, -0.23, 0],
    tip: [1.12, -0.38, 0.1],
    radius: 0.076,
  },
];

export function addArms(figure: Figure): void {
  for (const side of SIDES) {
    addArmPiece(figure, side, "linen", SLEEVE, 32);
    addArmPiece(figure, side, "collar", CUFF, 12);
    addArmPiece(figure, side, "skin", PALM, 16);
    for (const finger of FINGERS) addFinger(figure, side, finger);
  }
}

function addArmPiece(figure: Figure, side: Side, material: MaterialName, profile: Profile, rows: number): void {
  const reach = (t: number): number => lerp(profile[0][0], profile.at(-1)![0], t);
  const [halfWidth, halfThickness] = [spline(profile, 1), spline(profile, 2)];
  const radii = (t: number): Vec2 => [halfWidth(reach(t)), halfThickness(reach(t))];
  const links = [
    [`${side.name}腕`, 0],
    [`${side.name}ひじ`, ELBOW_REACH],
    [`${side.name}手首`, WRIST_REACH],
  ] as const;
  const weights = chainWeights(`${side.name}肩`, links, material === "linen" ? 0.35 : 0.12);
  figure.mesh.add({
    material,
    grid: [14, rows],
    mirrored: side.mirrored,
    shape: sweep((t) => alongArm(reach(t)), radii, BACK_OF_HAND),
    skin: (_, __, v) => weights(reach(v)),
  });
}

function addFinger(figure: Figure, side: Side, { name, englishName, numerals, base, tip, radius }: Finger): void {
  const knuckle: Vec3 = [lerp(base[0], tip[0], 0.5), lerp(base[1], tip[1], 0.55), lerp(base[2], tip[2], 0.25)];
  const path = pathThrough(byHand(base), byHand(knuckle), byHand(tip));
  const wrist = `${side.name}手首`;
  const chain = times(3, (link) => [side.name + name + numerals[link], 0.12 + 0.3 * link] as const);
  chain.forEach(([bone, start], link) =>
    figure.bones.push({
      name: bone,
      englishName: `${side.englishName} ${englishName} ${link + 1}`,
      parent: chain[link - 1]?.[0] ?? wrist,
      position: onSide(side, path(start)),
    }),
  );
  const weights = chainWeights(wrist, chain, 0.1);
  const radii = (t: number): Vec2 => {
    const girth = radius * lerp(1.1, 0.8, t) * rounded((1 - t) / 0.14);
    return [girth, girth];
  };
  figure.mesh.add({
    material: "skin",
    grid: [6, 14],
    mirrored: side.mirrored,
    shape: sweep(path, radii, BACK_OF_HAND),
    skin: (_, __, v) => weights(v),
  });
}
