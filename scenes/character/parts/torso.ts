import type { Vec3 } from "../../formats/index.js";
import { lerp, spline, TURN } from "../../math/curves.js";
import { add, addScaled, outward } from "../../math/vector.js";
import { band, ellipsoid, loft, type Solid } from "../../modelling/shapes.js";
import { chainWeights, type Weights } from "../../modelling/skinning.js";
import type { Shape } from "../../modelling/Surface.js";
import type { Figure } from "../Figure.js";
import { CHEST, HEAD, NECK, WAIST } from "../landmarks.js";
import { SIDES } from "../sides.js";
import { addBow } from "./bow.js";

const TRUNK = loft([
  [9.3, 0, 0, 0],
  [9.7, 1.25, 0.8, 0],
  [10.5, 1.4, 1, 0],
  [11.4, 1.15, 0.88, 0],
  [12.2, 0.93, 0.76, 0],
  [12.9, 1.02, 0.84, -0.02],
  [13.6, 1.15, 0.98, -0.08],
  [14.3, 1.2, 0.82, 0.02],
  [14.75, 1.1, 0.62, 0.08],
  [15, 0.7, 0.48, 0.1],
  [15.2, 0.36, 0.36, 0.1],
]);

const THROAT = loft([
  [14.9, 0.36, 0.36, 0.1],
  [15.3, 0.35, 0.35, 0.1],
  [16.3, 0.4, 0.4, 0.1],
]);

const BODICE_TOP_Y = 12.95;

/** A sailor collar's edges, as heights by azimuth from the front round to the back. */
const COLLAR_EDGES = [
  [0, 14.35, 14],
  [0.45, 14.85, 14.2],
  [1, 15.1, 14.58],
  [1.57, 15.14, 14.8],
  [2, 15.14, 14.55],
  [2.35, 15.14, 13.85],
  [2.7, 15.14, 13.78],
  [Math.PI, 15.14, 13.78],
];

const spineWeights = chainWeights(
  "下半身",
  [
    ["上半身", WAIST[1] + 0.2],
    ["上半身2", CHEST[1]],
  ],
  0.4,
);

const neckWeights = chainWeights(
  "上半身2",
  [
    ["首", NECK[1]],
    ["頭", HEAD[1]],
  ],
  0.25,
);

/** The trunk under a layer of cloth. */
function clothed(thickness: number): Solid {
  return (azimuth, y) => addScaled(TRUNK(azimuth, y), outward(azimuth), thickness);
}

const [neckline, hem] = [spline(COLLAR_EDGES, 1), spline(COLLAR_EDGES, 2)];

export const COLLAR_COLUMNS = 32;

/** The collar's left half, from the front to the back. */
export const collar: Shape = (u, v) => {
  const azimuth = (u * TURN) / 2;
  return add(clothed(0.05 + 0.05 * v)(azimuth, lerp(neckline(azimuth), hem(azimuth), v)), [0, 0.05, 0]);
};

export function addTorso(figure: Figure): void {
  const { mesh } = figure;
  const skin = ([, y]: Vec3): Weights => spineWeights(y);
  mesh.add({ material: "neck", grid: [16, 8], shape: band(THROAT, 16.3, 14.9), skin: ([, y]) => neckWeights(y) });
  mesh.add({ material: "linen", grid: [32, 20], shape: band(TRUNK, 15.2, BODICE_TOP_Y - 0.2), skin });
  mesh.add({ material: "navy", grid: [24, 16], shape: band(clothed(0.04), BODICE_TOP_Y, 9.3), skin });

  for (const { mirrored, sign } of SIDES) {
    mesh.add({ material: "collar", grid: [COLLAR_COLUMNS, 10], shape: collar, skin, mirrored });
    for (const y of [12.65, 12.25]) {
      const button = ellipsoid(clothed(0.05)(0.36 * sign, y), [0.085, 0.085, 0.05]);
      mesh.add({ material: "gold", grid: [10, 6], shape: button, skin });
    }
  }
  const ends = { name: "リボン", englishName: "ribbon" };
  addBow(figure, { bone: "上半身2", center: [0, 14.1, -1.08], rotation: [0.2, 0, 0], size: 0.72, ends });
  addBow(figure, { bone: "下半身", center: [0, 12.15, 1.05], rotation: [0.3, Math.PI, 0], size: 1.15 });
}
