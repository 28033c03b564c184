// A material often covers more than the garment that an app means by it: a skirt's may take in boots and sleeves.
import { ZERO, add, dot, length, scale, subtract } from "../../support/algebra.js";
import type { Vec3 } from "../../support/tuples.js";
import type { BoneDef } from "../skeleton/SkeletonDef.js";
import type { SkinnedPoint } from "../../wasm/records.generated.js";
import { isAtOrBelow } from "./ancestry.js";

/** A piece hugs a limb only if all of it is this near to that limb's bones (model units, 14 cm). */
const MAX_RADIUS = 1.75;

/** The mean of a piece's directions from the bones is 0 for a tube, 0.64 for half of one, and near 1 for a flap. */
const MAX_LOPSIDEDNESS = 0.5;

/** Returns the test of whether a piece that no rigid body swings goes round one limb, closely. */
export function huggingTest(bones: readonly BoneDef[]): (piece: readonly SkinnedPoint[]) => boolean {
  const children = bones.map((): number[] => []);
  bones.forEach(({ parent }, bone) => children[parent]?.push(bone));
  /** From the nearest point of a bone, which reaches to each of its children. */
  const offsetFrom = (bone: number, point: Vec3): Vec3 => {
    const offset = subtract(point, bones[bone].position);
    return children[bone].reduce((nearest, child) => {
      const axis = bones[child].offset;
      const share = Math.max(0, Math.min(1, dot(offset, axis) / dot(axis, axis) || 0));
      const candidate = subtract(offset, scale(axis, share));
      return length(candidate) < length(nearest) ? candidate : nearest;
    }, offset);
  };
  return (piece) => {
    const moving = [...new Set(piece.map(({ bones }) => bones.indices[0]))];
    // A piece on two legs is a skirt. A twist bone may branch off its limb, so a bone counts with its parent.
    const parents = moving.map((bone) => (children[bone].length ? bone : Math.max(0, bones[bone].parent)));
    if (!parents.every((a) => parents.every((b) => isAtOrBelow(bones, a, b) || isAtOrBelow(bones, b, a)))) return false;
    const offsets = piece.map(({ position }) =>
      parents.map((bone) => offsetFrom(bone, position)).reduce((a, b) => (length(b) < length(a) ? b : a)),
    );
    if (offsets.some((offset) => length(offset) > MAX_RADIUS)) return false;
    const sum = offsets.reduce((total, offset) => add(total, scale(offset, 1 / (length(offset) || 1))), ZERO);
    return length(sum) < MAX_LOPSIDEDNESS * offsets.length;
  };
}
