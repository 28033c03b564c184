import type { BufferGeometry, TypedArray } from "three";

/** Returns where a morph target puts each vertex at a weight of 1, in three.js's axes. */
export function morphedPositionsOf(geometry: BufferGeometry, morph: number): TypedArray | undefined {
  const target = geometry.morphAttributes.position?.[morph]?.array;
  if (!target || !geometry.morphTargetsRelative) return target;
  return Float32Array.from(geometry.attributes.position.array, (rest, i) => rest + target[i]);
}
