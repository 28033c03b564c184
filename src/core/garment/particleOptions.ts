// The options that an app may give vertex by vertex, read for each particle, with their defaults.
import { limitsOfPoints } from "../../cloth/describeCloth.js";
import type { Proxy } from "../../cloth/mesh/proxy.js";
import * as is from "../../support/checks.js";
import { type DenseCloth, hemSharesOf, vertexOn } from "./DenseCloth.js";
import { type Limits, tightnessOf } from "./findLimits.js";
import type { GarmentShape } from "./GarmentShape.js";
import { defaultKeepShape } from "./keepShape.js";
import { forApp, vertexIn } from "./region.js";

export function limitsOf<Mesh>(
  name: keyof Limits,
  shape: GarmentShape<Mesh>,
  { sheet, pointOf, region }: DenseCloth,
  { origins }: Proxy,
  found: readonly (Limits | undefined)[],
): Float32Array {
  const given = shape[name];
  if (given === undefined) return Float32Array.from(found, (limits) => limits?.[name] ?? Infinity);
  const all = limitsOfPoints(name, sheet.pointCount, pointOf, (i) =>
    typeof given === "function" ? given(forApp(vertexIn(region, i))) : given,
  );
  return Float32Array.from(origins, (point) => all[point]);
}

export function keepShapesOf<Mesh>(
  { keepShape, maxDistance, partBones }: GarmentShape<Mesh>,
  dense: DenseCloth,
  { origins }: Proxy,
  found: readonly (Limits | undefined)[],
): number[] {
  const check = (value: number): number => is.share("keepShape", value);
  if (keepShape === undefined) {
    const tightness = maxDistance === undefined ? tightnessOf(found) : 0;
    return origins.map((point) => defaultKeepShape(dense.swing[point] > 0 || partBones !== undefined, tightness));
  }
  if (typeof keepShape === "function") return origins.map((point) => check(keepShape(forApp(vertexOn(dense, point)))));
  if (!Array.isArray(keepShape)) return origins.map(() => check(keepShape as number));
  if (keepShape.length !== 2)
    throw new RangeError(`keepShape must have two numbers, for the root and the hem, not ${keepShape.length}.`);
  const [root, hem] = [check(keepShape[0] as number), check(keepShape[1] as number)];
  const hemShares = hemSharesOf(dense);
  return origins.map((point) => root + (hem - root) * hemShares[point]);
}
