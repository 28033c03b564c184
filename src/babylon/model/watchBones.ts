import type { Bone } from "@babylonjs/core/Bones/bone.js";
import type { IMmdRuntimeLinkedBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";

/** Babylon's `Bone` hands out its vectors only through `_decompose`, and calls `markAsDirty` on every other write. */
interface Gates {
  _decompose: () => void;
  markAsDirty: () => unknown;
}

/** Whether nobody can hold a bone's position, rotation or scaling yet, since it creates them on first use. */
export function isUntouched(bone: IMmdRuntimeLinkedBone): boolean {
  const { _decompose, _localRotation } = bone as Partial<Gates> & { _localRotation?: unknown };
  return typeof _decompose === "function" && !_localRotation;
}

/** Whether a Babylon bone has its rest matrix, and that only shifts it. */
export function isAtRest(linkedBone: IMmdRuntimeLinkedBone): boolean {
  const bone = linkedBone as Bone;
  const { m } = bone.getLocalMatrix();
  return m[0] === 1 && m[5] === 1 && m[10] === 1 && bone.getLocalMatrix().equals(bone.getRestMatrix());
}

/** Calls back once, when a bone is next read or written. Returns the way to stop waiting. */
export function onNextTouch(linkedBone: IMmdRuntimeLinkedBone, touched: () => void): () => void {
  const bone = linkedBone as unknown as Gates;
  const { _decompose, markAsDirty } = bone;
  const restore = (): void => void Object.assign(bone, { _decompose, markAsDirty });
  const noticing =
    <Result>(gate: () => Result) =>
    (): Result => {
      restore();
      touched();
      return gate.call(bone);
    };
  Object.assign(bone, { _decompose: noticing(_decompose), markAsDirty: noticing(markAsDirty) });
  return restore;
}
