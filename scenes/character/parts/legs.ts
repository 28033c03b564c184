import type { Vec2, Vec3 } from "../../formats/index.js";
import { lerp, spline } from "../../math/curves.js";
import { add, UP } from "../../math/vector.js";
import { band, ellipsoid, loft, rounded, sweep, type Solid } from "../../modelling/shapes.js";
import { chainWeights, type Weights } from "../../modelling/skinning.js";
import type { Shape } from "../../modelling/Surface.js";
import type { Figure } from "../Figure.js";
import { ANKLE, HIP, KNEE } from "../landmarks.js";
import type { MaterialName } from "../looks/materials.js";
import { SIDES, type Side } from "../sides.js";

const onLeg =
  (solid: Solid): Solid =>
  (azimuth, y) =>
    add(solid(azimuth, y), [HIP[0], 0, 0]);

const TIGHTS = onLeg(
  loft([
    [0.9, 0.3, 0.33, 0.1],
    [1.8, 0.29, 0.31, 0.1],
    [3, 0.41, 0.43, 0.1],
    [4.4, 0.53, 0.56, 0.1],
    [5.7, 0.47, 0.49, -0.05],
    [6.8, 0.55, 0.57, -0.07],
    [8.6, 0.67, 0.7, -0.03],
    [10.4, 0.62, 0.7, 0],
  ]),
);

const BOOT_SHAFT = onLeg(
  loft([
    [0.1, 0.38, 0.46, 0.14],
    [0.7, 0.4, 0.48, 0.1],
    [1.3, 0.37, 0.41, 0.08],
    [2.5, 0.44, 0.46, 0.1],
  ]),
);

const BOOT_CUFF = onLeg(
  loft([
    [2.25, 0.42, 0.44, 0.1],
    [2.33, 0.55, 0.57, 0.1],
    [2.72, 0.51, 0.53, 0.1],
    [2.8, 0.35, 0.37, 0.1],
  ]),
);

const FOOT = { heelZ: 0.66, toeZ: -1.4 };
/** Share of the way from heel to toe, half width and half height. */
const FOOT_PROFILE = [
  [0, 0.38, 0.45],
  [0.35, 0.41, 0.55],
  [0.65, 0.47, 0.38],
  [1, 0.42, 0.33],
];

function foot(): Shape {
  const [halfWidth, halfHeight] = [spline(FOOT_PROFILE, 1), spline(FOOT_PROFILE, 2)];
  const radii = (t: number): Vec2 => {
    const ends = rounded(t / 0.18) * rounded((1 - t) / 0.25);
    return [halfWidth(t) * ends, halfHeight(t) * ends];
  };
  const last = sweep((t) => [HIP[0], 0.7 * halfHeight(t), lerp(FOOT.heelZ, FOOT.toeZ, t)], radii, UP);
  return (u, v) => {
    const [x, y, z] = last(u, (1 - Math.cos(Math.PI * v)) / 2);
    return [x, Math.max(0, y), z];
  };
}

/** The weights of whatever is worn on a leg. */
export function legSkin({ name }: Side): (position: Vec3) => Weights {
  const links = [
    [`${name}足`, -HIP[1]],
    [`${name}ひざ`, -KNEE[1]],
    [`${name}足首`, -ANKLE[1] - 0.2],
  ] as const;
  const weightsByDepth = chainWeights("下半身", links, 0.45);
  return ([, y]) => weightsByDepth(-y);
}

export function addLegs(figure: Figure): void {
  for (const side of SIDES) {
    const [skin, mirrored] = [legSkin(side), side.mirrored];
    const piece = (material: MaterialName, rows: number, shape: Shape): void =>
      figure.mesh.add({ material, grid: [16, rows], shape, skin, mirrored });
    piece("linen", 32, band(TIGHTS, 10.4, 2));
    piece("leather", 12, band(BOOT_SHAFT, 2.5, 0.1));
    piece("navy", 10, band(BOOT_CUFF, 2.8, 2.25));
    piece("leather", 20, foot());
    for (const y of [1.45, 1.9]) piece("gold", 6, ellipsoid(BOOT_SHAFT(0, y), [0.07, 0.07, 0.05]));
  }
}
