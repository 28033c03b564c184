import { lerp, smoothstep, TURN } from "../../math/curves.js";
import { addScaled, outward } from "../../math/vector.js";
import { band, type Solid } from "../../modelling/shapes.js";
import type { Figure } from "../Figure.js";
import type { MaterialName } from "../looks/materials.js";
import { addLattice, type LatticeDef } from "../rig/lattice.js";

const WAISTBAND_Y = 12.05;
const FOLDS = 16;
const FRILL = { waves: 32, depth: 0.08, drop: 0.42 };
/** How far the cloth lies outside the boxes that carry it. */
const CLOTH_OFFSET = 0.1;

export interface SkirtDef {
  solid: Solid;
  lattice: LatticeDef;
  /** How far the folds stand out at the hem. */
  foldDepth: number;
}

/** A skirt in soft folds, with a petticoat's frill showing below the hem. */
export function addSkirt(figure: Figure, { solid, lattice, foldDepth }: SkirtDef): void {
  const weights = addLattice(figure, solid, lattice);
  const hemY = lattice.bottom + FRILL.drop;
  const layer = (
    material: MaterialName,
    cloth: Solid,
    top: number,
    bottom: number,
    columns: number,
    rows: number,
  ): void =>
    figure.mesh.add({
      material,
      grid: [columns, rows],
      shape: band(cloth, top, bottom),
      uv: (_, u, v) => [u * FOLDS, 0.99 * v + 0.005],
      skin: ([, y], u) => weights(u * TURN, y),
    });

  const folded: Solid = (azimuth, y) => {
    const fold =
      lerp(0.25, 1, smoothstep(WAISTBAND_Y, hemY, y)) * foldDepth * Math.abs(Math.cos((FOLDS * azimuth) / 2));
    const gathered = smoothstep(WAISTBAND_Y, lattice.top, y);
    return addScaled(solid(azimuth, y), outward(azimuth), gathered * (CLOTH_OFFSET + fold));
  };
  layer("skirt", folded, WAISTBAND_Y, hemY, 6 * FOLDS, Math.max(18, lattice.rows));

  const frilled: Solid = (azimuth, y) => {
    const shown = smoothstep(hemY + FRILL.drop, lattice.bottom, y);
    const wave = Math.cos(FRILL.waves * azimuth);
    const [x, , z] = addScaled(solid(azimuth, y), outward(azimuth), shown * (1.5 * CLOTH_OFFSET + FRILL.depth * wave));
    return [x, y - 0.05 * shown * wave, z];
  };
  layer("frill", frilled, hemY + FRILL.drop, lattice.bottom, 6 * FRILL.waves, 3);
}
