import type { Vec2, Vec3 } from "../../formats/index.js";
import { lerp, TURN } from "../../math/curves.js";
import { fromEuler, rotate } from "../../math/rotation.js";
import { add, addScaled, FORWARD, outward } from "../../math/vector.js";
import { band, loft, sweep } from "../../modelling/shapes.js";
import type { Weights } from "../../modelling/skinning.js";
import type { Figure } from "../Figure.js";
import type { MaterialName } from "../looks/materials.js";
import { addLattice, type LatticeDef, type LatticeWeights } from "../rig/lattice.js";
import { addBow } from "./bow.js";

const WAIST_Y = 12.05;
const HEM_Y = 7;

/** A cone, since sheets with few rows would cut each other over a curve. */
const FLARE = loft([
  [HEM_Y, 3.3, 3.05, 0],
  [WAIST_Y, 1.02, 0.85, 0],
]);

/** How far the cone's side leans in (radians). */
const LEAN = 0.42;

const WAISTBAND = loft([
  [11.9, 1.25, 1.08, 0],
  [12.15, 1.12, 0.95, 0],
  [12.3, 0.95, 0.78, 0],
]);

const LATTICE: LatticeDef = {
  columns: 12,
  rows: 4,
  top: 11.4,
  bottom: HEM_Y,
  fill: 1.1,
  selfColliding: false,
  halfThickness: 0.2,
  mass: [1.2, 0.4],
  damping: 0.95,
  droopDegrees: 0,
  downSpring: 60,
  acrossSpring: 0,
};

/** The distance between sheets, which is 4 mm. */
const GAP = 0.05;
const PLEATS = { count: 12, depth: 0.3 };

/** The columns and grids in this file are those of a skirt with this many vertices. */
const COARSEST = 500;

interface Sheet {
  material: MaterialName;
  hemY: number;
  columns: number;
  /** How far it lies outside the rig. */
  offset: number;
  pleated?: boolean;
  facesInwards?: boolean;
}

const SHEETS: readonly Sheet[] = [
  { material: "skirt", hemY: 7.55, columns: 2 * PLEATS.count, offset: 2 * GAP, pleated: true },
  { material: "frill", hemY: HEM_Y, columns: 22, offset: GAP },
  { material: "linen", hemY: 7.25, columns: 19, offset: 0, facesInwards: true },
];

/** Where the trimmings are, as the pleat on whose ridge each sits and a height. */
const BOWS: readonly Vec2[] = [
  [1, 8.6],
  [11, 8.6],
];
const BUCKLES: readonly Vec2[] = [
  [0, 10.2],
  [4, 9.2],
];
const BOW_SIZE = 0.6;
const BUCKLE = { radius: 0.3, barRadius: 0.06 };
/** How far the middle of a trimming stands off its ridge. */
const TRIMMING_CLEARANCE = 0.16;

/** How far the pleats stand out. They have a ridge at the front, and deepen towards the hem. */
function pleatDepth(azimuth: number, y: number): number {
  const phase = (azimuth / TURN) * PLEATS.count;
  const zigzag = 1 - 2 * Math.abs(phase - Math.round(phase));
  return (PLEATS.depth * zigzag * (WAIST_Y - y)) / (WAIST_Y - HEM_Y);
}

function pointOn({ offset, pleated }: Sheet, azimuth: number, y: number): Vec3 {
  return addScaled(FLARE(azimuth, y), outward(azimuth), offset + (pleated ? pleatDepth(azimuth, y) : 0));
}

/** A pleated skirt over a petticoat and a lining, with about this many vertices. No two of its pieces share one. */
export function addLayeredSkirt(figure: Figure, vertices: number): void {
  const { mesh } = figure;
  mesh.add({ material: "navy", grid: [24, 3], shape: band(WAISTBAND, 12.3, 11.9), skin: "下半身" });
  const weights = addLattice(figure, FLARE, LATTICE);
  const end = mesh.vertices.length + vertices;
  const fineness = Math.sqrt(vertices / COARSEST);
  addTrimmings(figure, weights, fineness);

  SHEETS.forEach((sheet, index) => {
    // Each ridge and each valley of the pleats needs a column.
    const columns = sheet.pleated ? sheet.columns * Math.round(fineness) : Math.round(sheet.columns * fineness);
    const share = (end - mesh.vertices.length) / (SHEETS.length - index);
    const azimuthAt = (u: number): number => (sheet.facesInwards ? 1 - u : u) * TURN;
    mesh.add({
      material: sheet.material,
      grid: [columns, Math.round(share / (columns + 1)) - 1],
      shape: (u, v) => pointOn(sheet, azimuthAt(u), lerp(WAIST_Y, sheet.hemY, v)),
      uv: (_, u, v) => [u * PLEATS.count, 0.99 * v + 0.005],
      skin: ([, y], u) => weights(azimuthAt(u), y),
    });
  });
}

/** Adds bows and buckles that touch no sheet. Each has the weights of the spot under it, and nothing else holds it. */
function addTrimmings(figure: Figure, weights: LatticeWeights, fineness: number): void {
  const grid = (columns: number, rows: number): Vec2 => [Math.round(columns * fineness), Math.round(rows * fineness)];
  const place = ([pleat, y]: Vec2): { center: Vec3; rotation: Vec3; skin: Weights } => {
    const azimuth = (pleat / PLEATS.count) * TURN;
    const center = addScaled(pointOn(SHEETS[0], azimuth, y), outward(azimuth), TRIMMING_CLEARANCE);
    return { center, rotation: [LEAN, -azimuth, 0], skin: weights(azimuth, y) };
  };
  for (const spot of BOWS)
    addBow(figure, { ...place(spot), bone: "下半身", size: BOW_SIZE, grids: { knot: grid(4, 2), loop: grid(4, 3) } });
  for (const { center, rotation, skin } of BUCKLES.map(place)) {
    const orientation = fromEuler(rotation);
    const { radius, barRadius } = BUCKLE;
    const ring = (t: number): Vec3 =>
      add(center, rotate(orientation, [radius * Math.sin(t * TURN), radius * Math.cos(t * TURN), 0]));
    const shape = sweep(ring, () => [barRadius, barRadius], rotate(orientation, FORWARD));
    figure.mesh.add({ material: "gold", grid: grid(3, 4), shape, skin: () => skin });
  }
}
