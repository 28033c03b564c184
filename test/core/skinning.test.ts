import { Bone } from "@babylonjs/core/Bones/bone.js";
import { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { describe, expect, it } from "vitest";
import { takeOverSkinning } from "../../src/babylon/model/skinning.js";

const placed = (turn: number, ...at: [number, number, number]) =>
  Matrix.Compose(Vector3.One(), Quaternion.FromEulerAngles(turn, 2 * turn, -turn), new Vector3(...at));

function takeOver(slots: number[]) {
  const skeleton = new Skeleton("skeleton", "skeleton", new Scene(new NullEngine()));
  const bones = slots.map((slot, i) => new Bone(`${i}`, skeleton, null, placed(0, i, 2, -3), null, null, slot));
  const poses = slots.map((_, i) => placed(0.3 + i, 4, -i, 1));
  const undo = takeOverSkinning(skeleton, new Float32Array(poses.flatMap((pose) => [...pose.m])));
  const expectProducts = () => {
    skeleton._markAsDirty();
    skeleton.prepare(true);
    const skinning = skeleton.getTransformMatrices(null);
    bones.forEach((bone, i) => {
      const product = bone.getAbsoluteInverseBindMatrix().multiply(poses[i]);
      expect(Matrix.FromArray(skinning, 16 * slots[i]).equalsWithEpsilon(product, 1e-5)).toBe(true);
      expect(bone.getFinalMatrix().equals(poses[i])).toBe(true);
    });
    expect(Matrix.FromArray(skinning, 16 * bones.length).isIdentity()).toBe(true);
  };
  return { skeleton, bones, undo, expectProducts };
}

describe("a skinning matrix is the inverse bind matrix times the pose", () => {
  it("in whatever slots the bones have", () => {
    takeOver([0, 1, 2]).expectProducts();
    takeOver([2, 1, 0]).expectProducts();
  });

  it("after a bone is bound anew, shifted or turned", () => {
    const { bones, expectProducts } = takeOver([0, 1, 2]);
    expectProducts();
    bones[0].updateMatrix(placed(0, 5, 6, 7));
    bones[1].updateMatrix(placed(0.5, 1, 1, 1));
    expectProducts();
  });

  it("until the skeleton is given back", () => {
    const { skeleton, bones, undo, expectProducts } = takeOver([0, 1]);
    expectProducts();
    undo();
    skeleton._markAsDirty();
    skeleton.prepare(true);
    expect(bones[1].getFinalMatrix().equals(bones[1].getLocalMatrix())).toBe(true);
  });
});
