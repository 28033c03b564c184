// A garment has each attribute as plain floats in MMD's axes. These functions convert from and to three.js's.
import type { BufferGeometry, TypedArray } from "three";
import { ATTRIBUTE_SIZES, type Attribute } from "../../core/garment/MeshAdapter.js";

/** three.js's names for the attributes, and @moeru/three-mmd's for the one that marks SDEF. */
export const KINDS: Readonly<Record<Attribute, string>> = {
  position: "position",
  normal: "normal",
  boneIndices: "skinIndex",
  boneWeights: "skinWeight",
  sdefSwitch: "mmdSdefMask",
};

/** Returns a copy of an attribute, which is empty if the geometry has none. */
export function readAttribute(geometry: BufferGeometry, name: Attribute): Float32Array {
  if (!geometry.hasAttribute(KINDS[name])) return new Float32Array(0);
  const attribute = geometry.getAttribute(KINDS[name]);
  const { array, count, itemSize, normalized } = attribute;
  if (normalized || "isInterleavedBufferAttribute" in attribute || array?.length !== count * itemSize)
    throw new TypeError(
      `A garment needs the mesh's ${KINDS[name]} attribute as a plain array, as the loaders make it.`,
    );
  if (name === "position" || name === "normal") return mirroredPoints(array);
  if (name !== "sdefSwitch") return new Float32Array(array);
  const size = ATTRIBUTE_SIZES[name];
  return new Float32Array(count * size).map((_, i) => array[Math.floor(i / size)]);
}

export function mirroredPoints(points: ArrayLike<number>): Float32Array {
  const copy = new Float32Array(points);
  for (let z = 2; z < copy.length; z += 3) copy[z] = -copy[z];
  return copy;
}

/** Copies the vertices from `start` up to `end` back into one of three.js's arrays. */
export function writeAttribute(
  name: Attribute,
  source: Float32Array,
  start: number,
  end: number,
  target: TypedArray,
): void {
  const size = ATTRIBUTE_SIZES[name];
  if (name === "sdefSwitch") for (let vertex = start; vertex < end; vertex++) target[vertex] = source[size * vertex];
  else if (name === "position" || name === "normal") mirrorInto(source, size * start, size * end, target);
  else target.set(source.subarray(size * start, size * end), size * start);
}

function mirrorInto(source: Float32Array, start: number, end: number, target: TypedArray): void {
  for (let i = start; i < end; i += 3) {
    target[i] = source[i];
    target[i + 1] = source[i + 1];
    target[i + 2] = -source[i + 2];
  }
}
