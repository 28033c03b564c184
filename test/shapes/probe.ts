// AssemblyScript: the kernel's geometry on its own, with exports that tests can call.
import { newList, newRecords } from "../../assembly/base/Buffer";
import { Memory } from "../../assembly/base/memory";
import { Bounds } from "../../assembly/math/Bounds";
import { Mat4 } from "../../assembly/math/Mat4";
import { Vec4 } from "../../assembly/math/vec3";
import { castRay, sweep } from "../../assembly/geometry/cast";
import { collide } from "../../assembly/geometry/collide";
import { Geometry, GeometryDef } from "../../assembly/geometry/Geometry";
import { boundsOf } from "../../assembly/geometry/measure";
import { Patch } from "../../assembly/geometry/Patch";
import { Shape, Solid } from "../../assembly/geometry/Solid";
import { Tree } from "../../assembly/geometry/Tree";

export { releaseBytes, zeroedBytes } from "../../assembly/base/memory";
export { innerRadius, outerRadius } from "../../assembly/geometry/measure";

/** Vectors pass in and out through this list. */
const vectors = newList<Vec4>();
vectors.resize(64);
const patches = newRecords<Patch>();
const tree = Tree.create();
const found = newList<i32>();

export function vectorsAddress(): usize {
  return vectors.data;
}

export function createGeometry(def: usize): Geometry {
  return Geometry.create(changetype<GeometryDef>(def));
}

export function releaseGeometry(geometry: Geometry): void {
  geometry.release();
}

export function createSolid(): Solid {
  return Memory.allocate<Solid>();
}

/** In: position, rotation, size. */
export function setSolid(solid: Solid, shape: Shape, geometry: Geometry | null): void {
  solid.frame = Mat4.compose(vectors[1], vectors[0]);
  solid.size = vectors[2];
  solid.shape = shape;
  solid.geometry = geometry;
}

export function collideSolids(a: Solid, b: Solid, reach: f32): i32 {
  collide(a, b, reach, patches);
  return patches.length;
}

/** Out: the normal, then each point with its distance. */
export function readPatch(index: i32): i32 {
  const patch = patches[index];
  vectors[0] = patch.normal;
  for (let i = 0; i < patch.count; i++) vectors[i + 1] = patch.points.lane(i).withW(patch.distances.spread(i));
  return patch.count;
}

/** Out: lower, upper. */
export function measureBounds(solid: Solid): void {
  const bounds = boundsOf(solid);
  vectors[0] = bounds.lower;
  vectors[1] = bounds.upper;
}

/** In: origin, direction. Out: the hit. */
export function castRayOn(solid: Solid, maxDistance: f32): void {
  vectors[0] = castRay(solid, vectors[0], vectors[1], maxDistance);
}

/** In: the move. */
export function sweepSolid(moving: Solid, other: Solid, gap: f32): f32 {
  return sweep(moving, vectors[0], other, gap);
}

export function clearTree(): void {
  tree.items.clear();
}

/** In: lower, upper. */
export function addToTree(): void {
  tree.items.append().set(Bounds.of(vectors[0], vectors[1]));
}

export function buildTree(): void {
  tree.build();
}

/** In: lower, upper. */
export function moveInTree(item: i32): void {
  tree.move(item, Bounds.of(vectors[0], vectors[1]));
}

/** In: lower, upper. */
export function findInBox(): i32 {
  tree.findInBox(vectors[0], vectors[1], found);
  return found.length;
}

/** In: origin, move, half extents. */
export function findOnPath(): i32 {
  tree.findOnPath(vectors[0], vectors[1], vectors[2], found);
  return found.length;
}

export function foundItem(index: i32): i32 {
  return found[index];
}
