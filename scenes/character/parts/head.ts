// The head is an upper and a lower shell whose seam parts at the eyes, so that the lids really cover the irises.
// Features are placed by azimuth and height, for the left half, and mirrored.
import type { Vec2, Vec3 } from "../../formats/index.js";
import { lerp, smoothstep, spline, times, TURN } from "../../math/curves.js";
import { addScaled, FORWARD } from "../../math/vector.js";
import { loft, rounded } from "../../modelling/shapes.js";
import { normalAt, type Shape, type Surface } from "../../modelling/Surface.js";
import type { Figure } from "../Figure.js";
import { CHIN_Y, CROWN_Y } from "../landmarks.js";
import type { MaterialName } from "../looks/materials.js";
import { faceUv } from "../looks/paintings.js";
import { SIDES, type Side } from "../sides.js";
import { EXPRESSION_MORPHS, NEUTRAL, WIDE_PUPILS, type Expression } from "./expressions.js";

const SKULL = loft([
  [CHIN_Y, 0, 0, -1],
  [15.73, 0.34, 0.42, -0.85],
  [15.93, 0.9, 0.92, -0.52],
  [16.25, 1.42, 1.32, -0.25],
  [16.65, 1.68, 1.56, -0.08],
  [17.2, 1.78, 1.65, 0],
  [17.9, 1.82, 1.72, 0.05],
  [18.6, 1.62, 1.55, 0.05],
  [19.2, 1.05, 1, 0.05],
  [CROWN_Y, 0, 0, 0.05],
]);

/** Azimuths are in radians and heights in MMD units. `y` is the height of the eye's corners. */
const EYE = { azimuth: 0.51, halfWidth: 0.285, y: 17.05, above: 0.41, below: 0.39, columns: 20 };
const IRIS = { azimuth: 0.495, halfWidth: 0.215, y: 17.08, halfHeight: 0.46, depth: 0.09 };
const NOSE = { y: 16.6, halfWidth: 0.1, halfHeight: 0.16, height: 0.09 };
const MOUTH_Y = 16.24;
const BROW_Y = 17.8;
/** How far drawn features float above the skin, so as not to flicker against it. */
const DECAL_LIFT = 0.018;

/** A place on the face: azimuth, height and, optionally, distance in front of the skin. */
type Spot = readonly [azimuth: number, y: number, lift?: number];
type Feature = (expression: Expression, u: number, v: number) => Spot;

function onFace([azimuth, y, lift = DECAL_LIFT]: Spot): Vec3 {
  const nose = NOSE.height * Math.exp(-((azimuth / NOSE.halfWidth) ** 2) - ((y - NOSE.y) / NOSE.halfHeight) ** 2);
  return addScaled(SKULL(azimuth, y), FORWARD, lift + nose);
}

/** A lid's height. t runs from -1 at the inner corner to 1 at the outer, and beyond them the lids meet. */
function lid(which: "upper" | "lower", { eyesShut, lidArch }: Expression, t: number): number {
  const arch = (power: number): number => Math.max(0, 1 - Math.abs(t) ** power);
  const open = which === "upper" ? EYE.above * arch(2.4) ** 0.55 : -EYE.below * arch(2.8) ** 0.55;
  return EYE.y + lerp(open, lidArch * arch(2), eyesShut);
}

const eyeAzimuth = (t: number): number => EYE.azimuth + EYE.halfWidth * t;

/** Steps from -1 to 1 that crowd at the ends, where an outline turns fastest. */
const crowded = (u: number): number => -Math.cos(Math.PI * u);

/** The azimuths of the shells' columns. */
const COLUMNS = [
  ...times(5, (i) => (eyeAzimuth(-1) * i) / 5),
  ...times(EYE.columns, (i) => eyeAzimuth(crowded(i / EYE.columns))),
  ...times(17, (i) => lerp(eyeAzimuth(1), Math.PI, i / 16)),
];

function shell(which: "upper" | "lower"): Feature {
  return (expression, u, v) => {
    const azimuth = COLUMNS[Math.round(u * (COLUMNS.length - 1))];
    const t = (azimuth - EYE.azimuth) / EYE.halfWidth;
    const [fromSeam, socket, pole] =
      which === "upper" ? [1 - v, EYE.y + EYE.above, CROWN_Y] : [v, EYE.y - EYE.below, CHIN_Y];
    // Only the row on the seam follows the lid, so that a blink does not drag the cheek's colour along.
    return [azimuth, fromSeam === 0 ? lid(which, expression, t) : lerp(socket, pole, smoothstep(0, 1, fromSeam)), 0];
  };
}

/** A bowl behind the eye's opening, deep enough for the iris to turn in. */
const eyeWhite: Feature = (_, u, v) => {
  const depth = 0.06 + 0.32 * rounded(Math.sin(u * Math.PI)) * rounded(Math.sin(v * Math.PI));
  return [eyeAzimuth(1.3 * crowded(u)), lerp(EYE.y + 0.7, EYE.y - 0.55, v), -depth];
};

const lashWeight = spline([
  [-1, 0],
  [-0.85, 0.035],
  [-0.5, 0.095],
  [0.3, 0.135],
  [0.85, 0.15],
  [1, 0.06],
]);

const upperLash: Feature = (expression, u, v) => {
  const t = crowded(u);
  const weight = lashWeight(t) * (1 - 0.3 * expression.eyesShut);
  return [
    eyeAzimuth(t * lerp(1.08 + 0.08 * t, 0.99, v)),
    lid("upper", expression, t) + lerp(weight, -0.02, v),
    2 * DECAL_LIFT,
  ];
};

/** A single lash that flicks out from the lid at t. */
function flick(t: number): Feature {
  return (expression, u, v) => {
    const rise = lerp(0.13, -0.02, expression.eyesShut);
    const y = lid("upper", expression, t) + rise * u * u + (1 - u) * lerp(0.13, 0, v) + 0.03 * u;
    return [eyeAzimuth(t + 0.42 * u), y];
  };
}

/** A line that thins to nothing at both ends. */
function stroke(weight: number, line: (expression: Expression, u: number) => Vec2): Feature {
  return (expression, u, v) => {
    const [azimuth, y] = line(expression, u);
    return [azimuth, y + weight * (0.5 - v) * Math.abs(Math.sin(u * Math.PI)) ** 0.6];
  };
}

const lowerLash = stroke(0.028, (expression, u) => {
  const t = lerp(-0.35, 0.8, u);
  return [eyeAzimuth(t), lid("lower", expression, t)];
});

const brow = stroke(0.05, ({ browLift, browWorry }, u) => [
  eyeAzimuth(lerp(-0.8, 0.95, u)),
  BROW_Y + browLift + browWorry * (0.7 - u) + 0.07 * Math.sin(u * Math.PI) - 0.05 * u,
]);

const flushLine = (index: number): Feature =>
  stroke(0.07, (_, u) => [0.5 + 0.085 * index + 0.06 * u, 16.36 + 0.16 * u]);

/** The left half of the mouth, grown all round by `margin`. */
function mouth(margin: number, lift: number): Feature {
  return ({ mouthWidth, mouthOpen, mouthCurl }, u, v) => {
    const t = Math.sin((u * Math.PI) / 2);
    const opening = rounded(1 - t) * (mouthOpen * lerp(0.2, -0.8, v) + margin * lerp(1, -1, v));
    return [(mouthWidth + margin) * t, MOUTH_Y + mouthCurl * t * t + opening, lift];
  };
}

export function addHead(figure: Figure): void {
  for (const side of SIDES) {
    const draw = (material: MaterialName, grid: Vec2, feature: Feature): void =>
      figure.mesh.add(featureSurface(side, material, grid, feature));
    for (const half of [shell("upper"), shell("lower")]) {
      figure.mesh.add({ ...featureSurface(side, "face", [COLUMNS.length - 1, 16], half), uv: faceUv });
    }
    draw("eyeWhite", [12, 10], eyeWhite);
    draw("lash", [EYE.columns, 2], upperLash);
    for (const t of [0.72, 0.95]) draw("lash", [4, 1], flick(t));
    draw("lip", [10, 1], lowerLash);
    draw("brow", [10, 1], brow);
    draw("lip", [8, 4], mouth(0.016, DECAL_LIFT));
    draw("mouth", [8, 4], mouth(0, 1.5 * DECAL_LIFT));
    for (let line = 0; line < 3; line++) draw("flush", [4, 1], flushLine(line));
    figure.mesh.add(irisSurface(side));
  }
}

/** A feature at rest, with a morph for each expression that moves it. */
function featureSurface(side: Side, material: MaterialName, grid: Vec2, feature: Feature): Surface<MaterialName> {
  const shapeFor = (change: Partial<Expression>): Shape => {
    const expression = { ...NEUTRAL, ...change };
    return (u, v) => onFace(feature(expression, u, v));
  };
  const skull: Shape = (azimuth, v) => SKULL(azimuth, lerp(CROWN_Y, CHIN_Y, v));
  const morphs = EXPRESSION_MORPHS.filter(({ only = side.name }) => only === side.name);
  return {
    material,
    grid,
    skin: "頭",
    mirrored: side.mirrored,
    shape: shapeFor({}),
    morphs: Object.fromEntries(morphs.map(({ name, change }) => [name, shapeFor(change)])),
    normal(u, v) {
      const [azimuth, y] = feature(NEUTRAL, u, v);
      return normalAt(skull, azimuth, (CROWN_Y - y) / (CROWN_Y - CHIN_Y));
    },
  };
}

function irisSurface(side: Side): Surface<MaterialName> {
  const disc = (u: number, radius: number): Vec2 => [radius * Math.sin(u * TURN), -radius * Math.cos(u * TURN)];
  // The picture is not mirrored, so both eyes catch the light on the same side.
  const uv = (u: number, radius: number): Vec2 => {
    const [x, y] = disc(u, radius);
    return [0.5 + (side.sign * x) / 2, 0.5 - y / 2];
  };
  return {
    material: "iris",
    grid: [28, 5],
    skin: `${side.name}目`,
    mirrored: side.mirrored,
    shape(u, v) {
      const [x, y] = disc(u, v);
      return onFace([IRIS.azimuth + IRIS.halfWidth * x, IRIS.y + IRIS.halfHeight * y, -IRIS.depth - 0.04 * v * v]);
    },
    uv: (_, u, v) => uv(u, v),
    uvMorphs: { [WIDE_PUPILS]: (u, v) => uv(u, v ** 1.5) },
  };
}
