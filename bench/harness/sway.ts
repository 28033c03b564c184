// How alike two runs of one dance look, judged from the bone matrices alone.
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { Dancer } from "./contenders.js";

/** For each frame, the centre of each simulated body in model space. */
export type Track = readonly (readonly Vector3[])[];

/** Frames in which a rig is still settling. */
const SETTLING_FRAMES = 120;

/** Some real rigs fling a hidden weight about even under Bullet, so the worst bodies are left out. */
const SHARE_OF_BODIES = 0.95;

export function recordSway({ mesh, model, frame }: Dancer, frames: number): Track {
  const { rigidBodies } = mesh.metadata as MmdModelMetadata;
  const bodies = rigidBodies.filter(({ physicsMode, boneIndex }) => physicsMode !== 0 && model.runtimeBones[boneIndex]);
  const world = new Matrix();
  return Array.from({ length: frames }, () => {
    frame();
    return bodies.map(({ boneIndex, shapePosition }) => {
      const bone = model.runtimeBones[boneIndex];
      const local = Vector3.TransformCoordinates(
        Vector3.FromArray(shapePosition),
        bone.linkedBone.getAbsoluteInverseBindMatrix(),
      );
      return Vector3.TransformCoordinates(local, bone.getWorldMatrixToRef(world));
    });
  });
}

/** The mean distance between the same body in two runs, in model units. */
export function swayDistance(a: Track, b: Track): number {
  const frames = [...a.keys()].slice(SETTLING_FRAMES);
  const means = a[0].map((_, body) => mean(frames.map((frame) => Vector3.Distance(a[frame][body], b[frame][body]))));
  return mean(means.sort((x, y) => x - y).slice(0, Math.ceil(means.length * SHARE_OF_BODIES)));
}

/** The order of joints means nothing to an author, so its effect on Bullet shows how much of a distance is chaos. */
export function reverseJoints(mesh: Mesh): void {
  const metadata = mesh.metadata as MmdModelMetadata;
  mesh.metadata = { ...metadata, joints: [...metadata.joints].reverse() };
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / Math.max(values.length, 1);
}
