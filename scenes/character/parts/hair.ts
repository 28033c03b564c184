import type { Vec2, Vec3 } from "../../formats/index.js";
import { lerp, pathThrough, smoothstep, spline, times, TURN, type Path } from "../../math/curves.js";
import { add, addScaled, cross, FORWARD, normalize, outward, subtract } from "../../math/vector.js";
import { sweep, tapering } from "../../modelling/shapes.js";
import type { Weights } from "../../modelling/skinning.js";
import type { Shape } from "../../modelling/Surface.js";
import type { Figure } from "../Figure.js";
import { SKULL_CENTER } from "../landmarks.js";
import { hairUv } from "../looks/paintings.js";
import { addStrand, FLOWING, HANGING, SPRINGY, type StrandFeel } from "../rig/strand.js";
import { onSide, SIDES, type Side } from "../sides.js";
import { addBow } from "./bow.js";

/** The radius of the dome that the locks lie on. */
const DOME_RADIUS = 1.98;

/** A lock combed down from the crown. */
interface Lock {
  azimuth: number;
  /** How far its tip strays round the head, in radians. */
  drift: number;
  tipY: number;
  halfWidth: number;
}

interface LockSet {
  name: string;
  englishName: string;
  feel: StrandFeel;
  links: number;
  /** The height below which it moves. */
  freeBelowY: number;
  /** How far its tips curl in towards the neck. */
  tuck: number;
  /** A lock's thickness over its width. */
  plumpness: number;
  locks: readonly Lock[];
}

const BANGS: LockSet = {
  name: "前髪",
  englishName: "bangs",
  feel: SPRINGY,
  links: 1,
  freeBelowY: 18.9,
  tuck: 0.16,
  plumpness: 0.3,
  locks: [
    { azimuth: -0.86, drift: -0.06, tipY: 17.05, halfWidth: 0.36 },
    { azimuth: -0.55, drift: -0.14, tipY: 17.62, halfWidth: 0.38 },
    { azimuth: -0.25, drift: -0.06, tipY: 17.6, halfWidth: 0.35 },
    { azimuth: 0.03, drift: -0.07, tipY: 17.3, halfWidth: 0.38 },
    { azimuth: 0.3, drift: -0.04, tipY: 17.58, halfWidth: 0.33 },
    { azimuth: 0.58, drift: 0.13, tipY: 17.62, halfWidth: 0.38 },
    { azimuth: 0.88, drift: 0.05, tipY: 17.05, halfWidth: 0.36 },
  ],
};

const SIDE_LOCKS: LockSet = {
  name: "横髪",
  englishName: "side hair",
  feel: HANGING,
  links: 3,
  freeBelowY: 17.6,
  tuck: 0.55,
  plumpness: 0.55,
  locks: SIDES.map(({ sign }) => ({ azimuth: 1.18 * sign, drift: -0.36 * sign, tipY: 15.1, halfWidth: 0.46 })),
};

const BACK_HAIR: LockSet = {
  name: "後髪",
  englishName: "back hair",
  feel: HANGING,
  links: 2,
  freeBelowY: 17.3,
  tuck: 0.6,
  plumpness: 0.33,
  locks: times(7, (index) => {
    const offCenter = (index - 3) / 3;
    return { azimuth: Math.PI + 1.48 * offCenter, drift: 0, tipY: 14.6 + 0.75 * offCenter ** 2, halfWidth: 0.72 };
  }),
};

const TAIL_LINKS = 7;
const TAIL_PATH = pathThrough(
  [1.4, 18.9, 0.55],
  [2.65, 19.1, 0.8],
  [3.35, 17.7, 1.05],
  [3.4, 15.9, 1.25],
  [3.05, 14.1, 1.45],
  [3.15, 12.4, 1.55],
  [3.8, 11, 1.6],
);
/** How far along its path each of a tail's outer locks reaches. */
const TAIL_LOCK_ENDS = [0.97, 0.8, 0.92, 0.74, 0.87];

/** The point that lies `arc` down from the crown: over the dome, then straight down. */
function onDome(azimuth: number, arc: number, lift: number): Vec3 {
  const polar = Math.min(arc / DOME_RADIUS, Math.PI / 2);
  const radius = DOME_RADIUS + lift;
  const y = radius * Math.cos(polar) - (arc - polar * DOME_RADIUS);
  return addScaled(add(SKULL_CENTER, [0, y, 0]), outward(azimuth), radius * Math.sin(polar));
}

function arcAtHeight(y: number): number {
  const above = y - SKULL_CENTER[1];
  return DOME_RADIUS * Math.acos(Math.max(0, above) / DOME_RADIUS) - Math.min(0, above);
}

/** `detail` multiplies the number of bodies in each strand. */
export function addHair(figure: Figure, detail: number): void {
  addCap(figure);
  for (const set of [BANGS, SIDE_LOCKS, BACK_HAIR]) {
    // More links share the same total bend, which keeps the locks out of the face.
    const swingDegrees = [set.feel.swingDegrees[0] / detail, set.feel.swingDegrees[1] / detail] as const;
    const detailed = { ...set, links: set.links * detail, feel: { ...set.feel, swingDegrees } };
    set.locks.forEach((lock, index) => addLock(figure, detailed, lock, index));
  }
  for (const side of SIDES) addTail(figure, side, TAIL_LINKS * detail);
  addCowlick(figure);
}

function addHairSurface(figure: Figure, shape: Shape, rows: number, weights: (v: number) => Weights): void {
  figure.mesh.add({ material: "hair", grid: [8, rows], shape, uv: hairUv, skin: (_, __, v) => weights(v) });
}

/** Fills the gaps between locks. */
function addCap(figure: Figure): void {
  const shape: Shape = (u, v) => {
    const hairlineY = lerp(18.5, 15.7, smoothstep(0.85, 1.45, Math.PI - Math.abs(Math.PI - u * TURN)));
    const arc = v * arcAtHeight(hairlineY);
    return onDome(u * TURN, arc, -0.04 - 0.25 * smoothstep(3, 5.5, arc));
  };
  figure.mesh.add({ material: "underHair", grid: [48, 14], skin: "頭", shape });
}

function addLock(figure: Figure, set: LockSet, lock: Lock, index: number): void {
  const lockLength = arcAtHeight(lock.tipY);
  const path: Path = (t) =>
    onDome(lock.azimuth + lock.drift * t ** 4, t * lockLength, 0.025 * (index % 2) - set.tuck * t ** 5);
  const radii = (t: number): Vec2 => {
    const spread = Math.sin(Math.min((t * lockLength) / DOME_RADIUS + 0.1, Math.PI / 2));
    const halfWidth = lock.halfWidth * spread * (1 - t ** 7);
    return [halfWidth, set.plumpness * halfWidth];
  };
  const weights = addStrand(figure, {
    ...set,
    name: `${set.name}${index + 1}_`,
    englishName: `${set.englishName} ${index + 1} link`,
    root: "頭",
    path,
    freeFrom: arcAtHeight(set.freeBelowY) / lockLength,
  });
  const shape = sweep(path, radii, (t) => subtract(path(t), SKULL_CENTER));
  addHairSurface(figure, shape, 22, weights);
}

/** A core with locks wound loosely round it, tied with a bow. */
function addTail(figure: Figure, side: Side, links: number): void {
  const path: Path = (t) => onSide(side, TAIL_PATH(t));
  const weights = addStrand(figure, {
    name: `${side.name}テール`,
    englishName: `${side.englishName} tail`,
    root: "頭",
    path,
    freeFrom: 0.24,
    links,
    feel: FLOWING,
  });
  const girthTable: Vec2[] = [
    [0, 0.25],
    [0.1, 0.24],
    [0.25, 0.52],
    [0.46, 0.66],
    [0.75, 0.46],
    [1, 0],
  ];
  const girth = spline(girthTable);
  addHairSurface(figure, sweep(path, tapering(girthTable), FORWARD), 32, weights);
  TAIL_LOCK_ENDS.forEach((end, index) => {
    const away: Path = (t) => {
      const angle = TURN * (index / TAIL_LOCK_ENDS.length + 0.3 * t * end);
      const across = normalize(cross(subtract(TAIL_PATH(t * end + 0.01), TAIL_PATH(t * end - 0.01)), FORWARD));
      return onSide(side, addScaled([0, 0, Math.cos(angle)], across, Math.sin(angle)));
    };
    const lock: Path = (t) => addScaled(path(t * end), away(t), 0.8 * girth(t * end) + 0.5 * t ** 6);
    const radii = (t: number): Vec2 => {
      const halfWidth = 0.8 * girth(0.85 * t * end) * (1 - t ** 5);
      return [halfWidth, 0.5 * halfWidth];
    };
    addHairSurface(figure, sweep(lock, radii, away), 30, (v) => weights(v * end));
  });
  const rotation: Vec3 = [0.25, -0.45 * side.sign, -0.85 * side.sign];
  addBow(figure, { bone: "頭", center: onSide(side, [1.85, 19.25, -0.05]), rotation, size: 0.95 });
}

function addCowlick(figure: Figure): void {
  const path = pathThrough([0, 19.75, -0.3], [0.02, 20.35, -0.4], [0.45, 20.7, -0.5], [0.95, 20.45, -0.55]);
  const feel: StrandFeel = { ...SPRINGY, swingDegrees: [20, 20] };
  const strand = { name: "アホ毛", englishName: "cowlick", root: "頭", path, freeFrom: 0.1, links: 1, feel };
  const radii = (t: number): Vec2 => [0.11 * Math.sin(Math.PI * lerp(0.15, 1, t)), 0.06 * (1 - t ** 3)];
  addHairSurface(figure, sweep(path, radii, FORWARD), 16, addStrand(figure, strand));
}
