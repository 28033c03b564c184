// Grows a capsule until it holds a cloud of points, and tabulates how far inside it the cloud's outside lies.
// assembly/geometry/particles/Relief.ts reads the table, and describes its rows and columns.
import { RELIEF_SIZE, type SkinCapsule } from "../../../solver/ClothData.js";
import { copyVec3, cross, length, scale, subtract } from "../../../support/algebra.js";
import type { TaperedCapsule } from "../../../wasm/records.generated.js";
import type { Cloud } from "./fitCapsule.js";

/** The last column repeats the first, so this many go round. */
const SECTORS = RELIEF_SIZE - 1;

/** The skin lies no deeper than this share of the radius, so that something is left to be hit. */
const MAX_INSET_SHARE = 0.8;

export function carveRelief(capsule: TaperedCapsule, cloud: Cloud): Pick<SkinCapsule, "rest" | "insets"> {
  // The rows depend on the radii, so the growth is measured first.
  const growth = Math.max(
    0,
    heightsOver(capsule, cloud).reduce((most, height) => Math.max(most, height)),
  );
  const grown = ([x, y, z, radius]: TaperedCapsule["a"]): TaperedCapsule["a"] => [x, y, z, radius + growth];
  const rest = { a: grown(capsule.a), b: grown(capsule.b), side: capsule.side };
  const heights = heightsOver(rest, cloud);
  fillGaps(heights);
  bridgePits(heights);
  const insets = new Float32Array(RELIEF_SIZE ** 2);
  for (let row = 0; row < RELIEF_SIZE; row++) {
    const deepest = MAX_INSET_SHARE * (rest.a[3] + ((rest.b[3] - rest.a[3]) * row) / (RELIEF_SIZE - 1));
    for (let column = 0; column < RELIEF_SIZE; column++)
      insets[row * RELIEF_SIZE + column] = Math.max(0, Math.min(-heights[cellAt(row, column)], deepest));
  }
  return { rest, insets };
}

function cellAt(row: number, column: number): number {
  return Math.max(0, Math.min(row, RELIEF_SIZE - 1)) * SECTORS + ((column + SECTORS) % SECTORS);
}

/** For each cell, the greatest height over the capsule of the points nearest to it, or −∞ if there are none. */
function heightsOver({ a, b, side }: TaperedCapsule, cloud: Cloud): Float32Array {
  const shank = subtract(copyVec3(b), copyVec3(a));
  const shankLength = length(shank);
  const axis = scale(shank, 1 / shankLength);
  const third = cross(axis, side);
  const taper = (b[3] - a[3]) / shankLength;
  const lean = taper / Math.sqrt(1 - taper * taper);
  const shankShare = shankLength / (shankLength + a[3] + b[3]);
  const heights = new Float32Array(RELIEF_SIZE * SECTORS).fill(-Infinity);
  for (let i = 0; i < cloud.length; i += 3) {
    const dx = cloud[i] - a[0];
    const dy = cloud[i + 1] - a[1];
    const dz = cloud[i + 2] - a[2];
    const along = dx * axis[0] + dy * axis[1] + dz * axis[2];
    const x = dx * side[0] + dy * side[1] + dz * side[2];
    const y = dx * third[0] + dy * third[1] + dz * third[2];
    const centre = Math.max(0, Math.min(along + Math.sqrt(x * x + y * y) * lean, shankLength));
    const distance = Math.sqrt(x * x + y * y + (along - centre) ** 2) || 1;
    const onCaps = ((along - centre) / distance + 1) / 2;
    const row = Math.round((onCaps + (centre / shankLength - onCaps) * shankShare) * (RELIEF_SIZE - 1));
    const slope = y / (Math.abs(x) + Math.abs(y) || 1);
    const cell = row * SECTORS + (Math.round(((x >= 0 ? 1 + slope : 3 - slope) * SECTORS) / 4) % SECTORS);
    const height = distance - a[3] - taper * centre;
    if (height > heights[cell]) heights[cell] = height;
  }
  // All the cells of the first row are one point, and so are those of the last.
  for (const tip of [heights.subarray(0, SECTORS), heights.subarray(-SECTORS)]) tip.fill(Math.max(...tip));
  return heights;
}

/** Where there is no skin, as at a limb's open ends, the heights go on from their neighbours'. */
function fillGaps(heights: Float32Array): void {
  for (let isWhole = false; !isWhole;) {
    const known = heights.slice();
    isWhole = true;
    for (let row = 0; row < RELIEF_SIZE; row++) {
      for (let column = 0; column < SECTORS; column++) {
        if (known[cellAt(row, column)] > -Infinity) continue;
        let [sum, count] = [0, 0];
        for (let way = -1; way <= 1; way += 2) {
          const [beside, beyond] = [known[cellAt(row, column + way)], known[cellAt(row + way, column)]];
          if (beside > -Infinity) [sum, count] = [sum + beside, count + 1];
          if (beyond > -Infinity) [sum, count] = [sum + beyond, count + 1];
        }
        if (count) heights[cellAt(row, column)] = sum / count;
        else isWhole = false;
      }
    }
  }
}

/** A cell that only an inner layer fell in, such as a leg in its trousers, is raised to its neighbours. */
function bridgePits(heights: Float32Array): void {
  const known = heights.slice();
  for (let row = 1; row < RELIEF_SIZE - 1; row++) {
    for (let column = 0; column < SECTORS; column++) {
      heights[cellAt(row, column)] = Math.max(
        known[cellAt(row, column)],
        Math.min(known[cellAt(row, column - 1)], known[cellAt(row, column + 1)]),
        Math.min(known[cellAt(row - 1, column)], known[cellAt(row + 1, column)]),
      );
    }
  }
}
