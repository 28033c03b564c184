import { onTestFinished } from "vitest";
import { packSnapshot, unpackSnapshot } from "../../src/solver/snapshot/container.js";

/** The same snapshot as another kernel would have written it, with an exact part that means nothing to this one. */
export function fromAnotherKernel(kind, bytes) {
  const { durable } = unpackSnapshot(kind, bytes).content;
  return packSnapshot(kind, { durable, stamp: "0.0.0+another", exact: { caches: Int32Array.of(1, 2, 3) } });
}

/** A show that ends with its test. */
export async function forTest(dressing) {
  const show = await dressing;
  onTestFinished(() => show.scene.dispose());
  return show;
}

export const largestGap = (a, b) => (a.length === b.length ? Math.max(...a.map((x, i) => Math.abs(x - b[i]))) : NaN);
