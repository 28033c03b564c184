import type { Vec2 } from "../../formats/index.js";
import { lerp, TURN } from "../../math/curves.js";
import { band, loft } from "../../modelling/shapes.js";
import type { Figure } from "../Figure.js";
import { addLattice, type LatticeDef } from "../rig/lattice.js";

const WAIST_Y = 12.05;
const HEM_Y = 1.7;

const COLUMN = loft([
  [HEM_Y, 2.1, 1.75, 0],
  [6, 2.05, 1.65, 0],
  [10.3, 1.8, 1.4, 0],
  [WAIST_Y, 1.15, 0.95, 0],
]);

const SASH = loft([
  [11.7, 1.36, 1.12, 0],
  [12.2, 1.18, 0.99, 0],
  [12.9, 1.1, 0.93, -0.02],
]);

/** Its edges meet down the front and are not sewn, or she could not take a stride in it. */
const ARC: Vec2 = [0.02, TURN - 0.02];

/** Beside the legs, an edge is longer than a shin is thick. */
const GRID: Vec2 = [8, 6];

const LATTICE: LatticeDef = {
  columns: GRID[0] + 1,
  rows: 5,
  arc: ARC,
  top: 11.2,
  bottom: HEM_Y,
  fill: 1.1,
  selfColliding: false,
  halfThickness: 0.2,
  mass: [2, 0.5],
  damping: 0.97,
  droopDegrees: 0,
  downSpring: 30,
  acrossSpring: 20,
};

/** An ankle-length robe of very few vertices, which hangs close to the legs from a sash. */
export function addRobe(figure: Figure): void {
  const weights = addLattice(figure, COLUMN, LATTICE);
  figure.mesh.add({ material: "ribbon", grid: [24, 4], shape: band(SASH, 12.9, 11.7), skin: "下半身" });
  figure.mesh.add({
    material: "skirt",
    grid: GRID,
    shape: (u, v) => COLUMN(lerp(...ARC, u), lerp(WAIST_Y, HEM_Y, v)),
    uv: (_, u, v) => [u * GRID[0], 0.99 * v + 0.005],
    skin: ([, y], u) => weights(lerp(...ARC, u), y),
  });
}
