import type { Vec2, Vec3 } from "../../formats/index.js";
import { pathThrough } from "../../math/curves.js";
import { fromEuler, rotate } from "../../math/rotation.js";
import { addScaled, FORWARD, scale } from "../../math/vector.js";
import { ellipsoid, sweep, tapering } from "../../modelling/shapes.js";
import type { Weights } from "../../modelling/skinning.js";
import type { Figure } from "../Figure.js";
import { addStrand, SPRINGY } from "../rig/strand.js";
import { onSide, SIDES } from "../sides.js";

/** Quads round and along the knot, and each loop. */
type BowGrids = Readonly<Record<"knot" | "loop", Vec2>>;

export interface BowDef {
  bone: string;
  /** The weights of the knot and the loops. Default: they follow `bone`. */
  skin?: Weights;
  grids?: BowGrids;
  center: Vec3;
  /** Euler angles that turn a bow facing forwards. */
  rotation: Vec3;
  /** A loop's length. */
  size: number;
  /** Names the bones of two loose ends. Default: it has none. */
  ends?: { name: string; englishName: string };
}

const SMOOTH: BowGrids = { knot: [10, 8], loop: [10, 16] };

export function addBow(figure: Figure, { bone, skin, grids = SMOOTH, center, rotation, size, ends }: BowDef): void {
  const held = skin ? (): Weights => skin : bone;
  const orientation = fromEuler(rotation);
  const facing = rotate(orientation, FORWARD);
  const widths = (...halfWidths: number[]): [number, number][] =>
    [0, 0.4, 0.8, 0.94, 1].map((t, index) => [t, size * halfWidths[index]]);
  const knot = ellipsoid(addScaled(center, facing, 0.05 * size), scale([0.2, 0.22, 0.2], size));
  figure.mesh.add({ material: "ribbon", grid: grids.knot, skin: held, shape: knot });
  for (const side of SIDES) {
    const place = (local: Vec3): Vec3 => addScaled(center, rotate(orientation, onSide(side, local)), size);
    const loop = pathThrough(center, place([0.5, 0.08, -0.02]), place([1, 0.14, 0.1]));
    const loopShape = sweep(loop, tapering(widths(0.08, 0.29, 0.42, 0.32, 0), 0.4), facing);
    figure.mesh.add({ material: "ribbon", grid: grids.loop, skin: held, shape: loopShape });
    if (!ends) continue;
    const path = pathThrough(center, place([0.25, -0.6, -0.08]), place([0.5, -1.25, -0.02]));
    const weights = addStrand(figure, {
      name: side.name + ends.name,
      englishName: `${side.englishName} ${ends.englishName}`,
      root: bone,
      path,
      freeFrom: 0.1,
      links: 1,
      feel: SPRINGY,
    });
    const shape = sweep(path, tapering(widths(0.07, 0.17, 0.24, 0.12, 0), 0.25), facing);
    figure.mesh.add({ material: "ribbon", grid: [8, 12], skin: (_, __, v) => weights(v), shape });
  }
}
