// A skinning matrix takes a vertex from where it is at rest to where its bone has it. An MMD bone is bound unturned, so
// that is the bone's own matrix about another origin.
import { Records, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Mat4 } from "../math/Mat4";
import { Skeleton } from "./Skeleton";

/** The skinning matrices that scripts read. All skeletons share the list, so that it stays in the cache. */
const shared: Records<Mat4> = newRecords<Mat4>();

/** Makes room for a skeleton's skinning matrices, and returns their address. */
export function reserveSkinningMatrices(skeleton: Skeleton): usize {
  shared.resize(skeleton.bones.length);
  return shared.data;
}

/**
 * Fills that room from a layer, and returns its address.
 *
 * @param isInPlace Whether the room has been given model-space matrices, which then stand in for the layer's.
 */
export function writeSkinningMatrices(skeleton: Skeleton, fromShownLayer: bool, isInPlace: bool): usize {
  const address = reserveSkinningMatrices(skeleton);
  findSkinningMatrices(skeleton, isInPlace ? shared : skeleton.layer(fromShownLayer).matrices, shared);
  return address;
}

/** Fills a list with the skinning matrices that go with these model-space ones. */
export function findSkinningMatrices(skeleton: Skeleton, matrices: Records<Mat4>, skinning: Records<Mat4>): void {
  let bone = skeleton.bones.first;
  let matrix = matrices.first;
  for (let target = skinning.first, end = skinning.end; target != end; target = Memory.after(target, 1)) {
    target.set(Mat4.of(matrix.x, matrix.y, matrix.z, matrix.point(-bone.restPosition)));
    bone = Memory.after(bone, 1);
    matrix = Memory.after(matrix, 1);
  }
}
