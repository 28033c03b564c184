import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import { MATRIX_WORDS, type KernelSkeleton } from "../../core/skeleton/KernelSkeleton.js";
import { RuntimeBone } from "./RuntimeBone.js";

/** Creates a model's runtime bones, each with a view of its own part of `matrices`. */
export function createRuntimeBones(
  metadata: MmdModelMetadata,
  linkedBones: readonly IMmdRuntimeLinkedBone[],
  { def, hierarchy }: KernelSkeleton,
  matrices: Float32Array,
  hasPhysics: boolean,
  reevaluate: (bone: number, solvesIk: boolean) => void,
): RuntimeBone[] {
  const bodiesOn = def.bones.map((): number[] => []);
  if (hasPhysics) metadata.rigidBodies.forEach(({ boneIndex }, body) => bodiesOn[boneIndex]?.push(body));

  let chains = 0;
  const bones = def.bones.map(
    ({ ik }, index) =>
      new RuntimeBone({
        metadata: metadata.bones[index],
        linkedBone: linkedBones[index],
        worldMatrix: matrices.subarray(index * MATRIX_WORDS, (index + 1) * MATRIX_WORDS),
        ikSolverIndex: ik ? chains++ : -1,
        rigidBodyIndices: bodiesOn[index],
        reevaluate: (solvesIk) => reevaluate(index, solvesIk),
      }),
  );
  // Bones may refer to later ones, so the links come second.
  def.bones.forEach(({ parent, append }, index) =>
    Object.assign(bones[index], {
      parentBone: bones[parent] ?? null,
      childBones: hierarchy.children[index].map((child) => bones[child]),
      appendedRotation: append?.rotation ? { source: bones[append.source], ratio: append.ratio } : null,
    } satisfies Partial<RuntimeBone>),
  );
  return bones;
}
