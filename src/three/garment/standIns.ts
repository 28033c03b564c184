import type { BufferGeometry, SkinnedMesh } from "three";

/** For each geometry that has cloth in it, the one that it stands in for. */
export const standIns = new WeakMap<BufferGeometry, BufferGeometry>();

/** Returns a mesh's geometry as it is without garments. */
export function ownGeometryOf({ geometry }: SkinnedMesh): BufferGeometry {
  return standIns.get(geometry) ?? geometry;
}
