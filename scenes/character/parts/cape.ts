import { lerp, smoothstep, TURN } from "../../math/curves.js";
import { addScaled, outward, subtract } from "../../math/vector.js";
import { ellipsoid, loft } from "../../modelling/shapes.js";
import type { Shape } from "../../modelling/Surface.js";
import type { Figure } from "../Figure.js";
import { capeUv } from "../looks/paintings.js";
import { capsule } from "../rig/colliders.js";
import { SIDES } from "../sides.js";
import { collar, COLLAR_COLUMNS } from "./torso.js";

/** The cape is sewn to this many of the collar's columns on each side, from the shoulder to the spine. */
const COLUMNS = 12;
const ROWS = 24;
const HEM_Y = { edge: 8.6, middle: 7.5 };
const FOLDS = { count: 5, depth: 0.3 };

/** At rest it stands clear of the bow and the skirt. */
const FLARE = loft([
  [7.4, 5.6, 4.5, 0],
  [10.3, 3.7, 3.1, 0],
  [12.1, 2.5, 2.2, 0],
  [13.6, 1.65, 1.35, 0],
  [14.9, 1.2, 0.8, 0],
]);

/** The left half, from its edge to the spine. */
const cape: Shape = (u, v) => {
  const alongCollar = lerp(1 - COLUMNS / COLLAR_COLUMNS, 1, u);
  const seam = collar(alongCollar, 1);
  const seamAzimuth = (alongCollar * TURN) / 2;
  // Below the arms the edge comes forward, to show the lining.
  const azimuth = lerp(seamAzimuth, Math.PI, -0.15 * smoothstep(0.15, 0.7, v));
  const y = lerp(seam[1], lerp(HEM_Y.edge, HEM_Y.middle, Math.sin((u * Math.PI) / 2)), v);
  const fold = FOLDS.depth * v * Math.cos(FOLDS.count * Math.PI * (1 - u));
  const flared = addScaled(FLARE(azimuth, y), outward(azimuth), fold);
  return addScaled(flared, subtract(seam, FLARE(seamAzimuth, seam[1])), smoothstep(0.25, 0, v));
};

/** A lined cape that hangs from the collar's hem. It follows the chest stiffly until it is made cloth. */
export function addCape({ mesh, bodies }: Figure): void {
  const skin = "上半身2";
  for (const { mirrored } of SIDES) {
    const half = { material: "cape", grid: [COLUMNS, ROWS], skin, mirrored } as const;
    mesh.add({ ...half, shape: cape, uv: (_, u, v) => capeUv(u, v, false) });
    // A reflection has the same triangles as the other half, facing inwards.
    const lining: Shape = (u, v) => {
      const [x, y, z] = cape(u, v);
      return [-x, y, z];
    };
    mesh.add({ ...half, shape: lining, uv: (_, u, v) => capeUv(u, v, true) });
    mesh.add({ material: "gold", grid: [10, 6], skin, mirrored, shape: ellipsoid(cape(0, 0), [0.14, 0.12, 0.14]) });
  }
  // It touches no other body, and only keeps the cape off the bow at her waist.
  bodies.push({
    name: "背リボン",
    bone: "下半身",
    mode: 0,
    mask: 0,
    ...capsule([0.8, 12.25, 1], [-0.8, 12.25, 1], 0.4),
  });
}
