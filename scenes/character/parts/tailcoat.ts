import type { Vec2 } from "../../formats/index.js";
import { lerp, smoothstep, TURN } from "../../math/curves.js";
import { add, addScaled, outward } from "../../math/vector.js";
import { band, ellipsoid, loft, type Solid } from "../../modelling/shapes.js";
import type { Figure } from "../Figure.js";
import { HIP } from "../landmarks.js";
import { addLattice, type LatticeDef } from "../rig/lattice.js";
import { SIDES } from "../sides.js";
import { legSkin } from "./legs.js";

const WAIST_Y = 12.05;
const HEM_Y = { front: 6.6, back: 4.4 };

const TROUSERS = { topY: 11.2, cuffY: 2.7, creases: 7, creaseDepth: 0.05 };

const BAG = loft([
  [TROUSERS.cuffY, 0.44, 0.46, 0.1],
  [3.3, 0.8, 0.85, 0.1],
  [4.6, 0.95, 1.02, 0.05],
  [6.6, 0.95, 1.05, -0.05],
  [8.6, 0.9, 1.05, -0.03],
  [10.2, 0.78, 1, 0],
  [TROUSERS.topY, 0.5, 0.7, 0],
]);

/** The left leg. Where it is too wide to be centred on the bone, it bags outwards, clear of the right one. */
const trouserLeg: Solid = (azimuth, y) => {
  const [halfWidth] = BAG(TURN / 4, y);
  const depth = TROUSERS.creaseDepth * smoothstep(TROUSERS.topY, 8, y);
  const creased = addScaled(BAG(azimuth, y), outward(azimuth), depth * Math.cos(TROUSERS.creases * azimuth + y));
  return add(creased, [Math.max(HIP[0], halfWidth), 0, 0]);
};

const COAT = loft([
  [HEM_Y.back, 2.75, 2.25, 0],
  [8.5, 2.35, 1.85, 0],
  [10.3, 1.9, 1.55, 0],
  [11.3, 1.45, 1.2, 0],
  [WAIST_Y, 1.01, 0.83, 0],
]);

/** The azimuths of the left tail's edges: the coat is open at the front, and has a vent at the back. */
const LEFT_TAIL: Vec2 = [0.8, Math.PI - 0.03];

const LATTICE: LatticeDef = {
  columns: 4,
  rows: 5,
  top: 11.3,
  bottom: HEM_Y.back,
  fill: 1.1,
  selfColliding: false,
  halfThickness: 0.2,
  mass: [1.5, 0.4],
  damping: 0.96,
  droopDegrees: 0,
  downSpring: 30,
  acrossSpring: 10,
};

const BUTTON = { azimuth: 2.6, y: 10.2, radius: 0.13 };

/** Baggy trousers, which follow the legs, under two coat tails with a loose button each. */
export function addTailcoat(figure: Figure): void {
  const { mesh } = figure;
  SIDES.forEach((side, index) => {
    const { mirrored } = side;
    const leg = band(trouserLeg, TROUSERS.topY, TROUSERS.cuffY);
    mesh.add({ material: "leather", grid: [28, 24], shape: leg, skin: legSkin(side), mirrored });

    const onThisSide = (azimuth: number): number => (mirrored ? TURN - azimuth : azimuth);
    const [front, back] = LEFT_TAIL.map(onThisSide);
    const arc: Vec2 = mirrored ? [back, front] : [front, back];
    const weights = addLattice(figure, COAT, { ...LATTICE, arc, firstColumn: index * LATTICE.columns });
    mesh.add({
      material: "skirt",
      grid: [12, 20],
      shape: (u, v) => COAT(lerp(...LEFT_TAIL, u), lerp(WAIST_Y, lerp(HEM_Y.front, HEM_Y.back, u), v)),
      uv: (_, u, v) => [u * LATTICE.columns, 0.99 * v + 0.005],
      skin: ([, y], u) => weights(lerp(front, back, u), y),
      mirrored,
    });

    const { azimuth, y, radius } = BUTTON;
    const button = ellipsoid(addScaled(COAT(azimuth, y), outward(azimuth), 1.3 * radius), [radius, radius, radius]);
    mesh.add({ material: "gold", grid: [8, 4], shape: button, skin: () => weights(onThisSide(azimuth), y), mirrored });
  });
}
