import { quote } from "../../support/text.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import type { ClipMask } from "./ClipOptions.js";

/** A mask as indices, in rising order. A kind that is left out is not masked. A bone includes those below it. */
export interface Mask {
  readonly bones?: readonly number[];
  readonly morphs?: readonly number[];
}

/** Looks a mask's names up. An unknown one gets an error that lists the model's. */
export function resolveMask(mask: ClipMask | undefined, skeleton: KernelSkeleton, morphNames: readonly string[]): Mask {
  if (!mask) return {};
  const { bones = [], morphs = [] } = mask;
  if (!mask.bones && !mask.morphs) throw new RangeError("options.mask needs bones, or morphs, to let through.");
  const boneNames = skeleton.def.bones.map(({ name }) => name);
  return {
    ...(bones !== true && { bones: indicesOf("bones", bones, boneNames) }),
    ...(morphs !== true && { morphs: indicesOf("morphs", morphs, morphNames) }),
  };
}

function indicesOf(kind: string, chosen: readonly string[], names: readonly string[]): number[] {
  const unknown = chosen.findIndex((name) => !names.includes(name));
  if (unknown < 0) return [...names.keys()].filter((index) => chosen.includes(names[index]));
  throw new RangeError(
    `options.mask.${kind}[${unknown}] must be the name of one of the model's ${kind}, not ${quote(chosen[unknown])}. ` +
      `It has ${names.map(quote).join(", ") || "none"}.`,
  );
}
