// What a viewer sees of a rig, taken from its bone matrices. The mesh must have kept its metadata.
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";

export function gaugesOf(model) {
  const { rigidBodies, joints } = model.mesh.metadata;
  const boneOf = (body) => model.runtimeBones[rigidBodies[body]?.boneIndex];
  const matrix = new Matrix();
  const skinned = (bone, point) => {
    const local = Vector3.TransformCoordinates(
      Vector3.FromArray(point),
      bone.linkedBone.getAbsoluteInverseBindMatrix(),
    );
    return () => Vector3.TransformCoordinates(local, bone.getWorldMatrixToRef(matrix));
  };
  const centres = rigidBodies.flatMap(({ physicsMode, shapePosition }, body) =>
    physicsMode !== 0 && boneOf(body) ? [skinned(boneOf(body), shapePosition)] : [],
  );
  const hinges = joints.flatMap(({ rigidbodyIndexA, rigidbodyIndexB, position, positionMin, positionMax }) => {
    const [a, b] = [boneOf(rigidbodyIndexA), boneOf(rigidbodyIndexB)];
    const isLocked = [...positionMin, ...positionMax].every((limit) => limit === 0);
    return isLocked && a && b && a !== b ? [[skinned(a, position), skinned(b, position)]] : [];
  });
  return {
    /** Where the simulated bodies are, in model space. */
    centres: () => centres.map((centre) => centre()),
    /** How far the locked joints are open. */
    gap: () => nearlyLargest(hinges.map(([a, b]) => Vector3.Distance(a(), b()))) ?? 0,
  };
}

/** Leaves out the worst twentieth: some real rigs fling a hidden weight about under any solver. */
export function nearlyLargest(values) {
  return values.some(Number.isNaN) ? NaN : values.toSorted((a, b) => a - b)[Math.floor(0.95 * values.length)];
}
