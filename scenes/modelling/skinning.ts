import { smoothstep } from "../math/curves.js";

export type Weights = readonly (readonly [bone: string, weight: number])[];

/**
 * Weights along a chain, as a function of any ascending measure of it. Each link takes over from the one before
 * within `blend` of its `start`; links lie at least twice that apart.
 */
export function chainWeights(
  root: string,
  links: readonly (readonly [bone: string, start: number])[],
  blend: number,
): (at: number) => Weights {
  return (at) => {
    let previous = root;
    for (const [bone, start] of links) {
      if (at < start + blend) {
        const share = smoothstep(start - blend, start + blend, at);
        return [
          [previous, 1 - share],
          [bone, share],
        ];
      }
      previous = bone;
    }
    return [[previous, 1]];
  };
}

export function mixWeights(a: Weights, b: Weights, t: number): Weights {
  const scaled = (weights: Weights, factor: number): Weights => weights.map(([bone, share]) => [bone, share * factor]);
  return [...scaled(a, 1 - t), ...scaled(b, t)];
}
