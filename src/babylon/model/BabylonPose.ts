import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { DeepImmutable } from "@babylonjs/core/types.js";
import type { IMmdRuntimeBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeBone.js";
import type { quat, vec3 } from "gl-matrix";
import type { HookRunner } from "../../core/frame/HookRunner.js";
import type { Model } from "../../core/frame/Model.js";
import type { PoseEditor } from "../../core/hooks/PoseEditor.js";
import { neverProxy } from "../../support/reactivity.js";
import { quote } from "../../support/text.js";
import type { Pose } from "../Pose.js";

type Bone = IMmdRuntimeBone;
type Point = DeepImmutable<Vector3>;
type Rotation = DeepImmutable<Quaternion>;

type Getter = `get${"Local" | "Model" | "World"}${"Rotation" | "Position"}`;

const OTHER_MODEL = " Another model's bones can be read while a hook runs, but only its own hooks can set them.";

/** The model and the index of every runtime bone. */
const places = new WeakMap<Bone, { readonly model: Model; readonly index: number }>();

const vector = new Float64Array(3);
const secondVector = new Float64Array(3);
const quaternion = new Float64Array(4);

/** The `Pose` that an app's hooks are given: the core's `PoseEditor`, in Babylon's vectors and runtime bones. */
export class BabylonPose implements Pose {
  static {
    neverProxy(this);
  }

  readonly #editor: PoseEditor;
  readonly #hooks: HookRunner;

  constructor(model: Model, runtimeBones: readonly Bone[], hooks: HookRunner) {
    this.#editor = model.editor;
    this.#hooks = hooks;
    runtimeBones.forEach((bone, index) => places.set(bone, { model, index }));
  }

  get deltaTime(): number {
    return this.#editor.deltaTime;
  }

  getLocalRotation(bone: Bone, result = new Quaternion()): Quaternion {
    return toQuaternion(this.#read("getLocalRotation", bone, quaternion), result);
  }

  setLocalRotation(bone: Bone, rotation: Rotation, weight = 1): void {
    this.#editor.setLocalRotation(this.#indexOf(bone), fromQuaternion(rotation), weight);
  }

  getLocalPosition(bone: Bone, result = new Vector3()): Vector3 {
    return toVector3(this.#read("getLocalPosition", bone, vector), result);
  }

  setLocalPosition(bone: Bone, position: Point, weight = 1): void {
    this.#editor.setLocalPosition(this.#indexOf(bone), fromVector3(position), weight);
  }

  getModelRotation(bone: Bone, result = new Quaternion()): Quaternion {
    return toQuaternion(this.#read("getModelRotation", bone, quaternion), result);
  }

  setModelRotation(bone: Bone, rotation: Rotation, weight = 1): void {
    this.#editor.setModelRotation(this.#indexOf(bone), fromQuaternion(rotation), weight);
  }

  getModelPosition(bone: Bone, result = new Vector3()): Vector3 {
    return toVector3(this.#read("getModelPosition", bone, vector), result);
  }

  setModelPosition(bone: Bone, position: Point, weight = 1): void {
    this.#editor.setModelPosition(this.#indexOf(bone), fromVector3(position), weight);
  }

  getWorldRotation(bone: Bone, result = new Quaternion()): Quaternion {
    return toQuaternion(this.#read("getWorldRotation", bone, quaternion), result);
  }

  setWorldRotation(bone: Bone, rotation: Rotation, weight = 1): void {
    this.#editor.setWorldRotation(this.#indexOf(bone), fromQuaternion(rotation), weight);
  }

  getWorldPosition(bone: Bone, result = new Vector3()): Vector3 {
    return toVector3(this.#read("getWorldPosition", bone, vector), result);
  }

  setWorldPosition(bone: Bone, position: Point, weight = 1): void {
    this.#editor.setWorldPosition(this.#indexOf(bone), fromVector3(position), weight);
  }

  worldToModel(point: Point, result = new Vector3()): Vector3 {
    return toVector3(this.#editor.worldToModel(fromVector3(point), vector), result);
  }

  aim(bone: Bone, axis: Point, worldPoint: Point, weight = 1): void {
    this.#editor.aim(this.#indexOf(bone), fromVector3(axis), fromVector3(worldPoint, secondVector), weight);
  }

  getMorphWeight(name: string): number {
    return this.#editor.getMorphWeight(name);
  }

  setMorphWeight(name: string, weight: number): void {
    this.#editor.setMorphWeight(name, weight);
  }

  /** Calls one of the editors' getters, for a bone of this model or of another. */
  #read(getter: Getter, bone: Bone, result: Float64Array): Float64Array {
    const place = places.get(bone);
    if (!place || place.model.editor === this.#editor || !this.#editor.isOpen) {
      this.#editor[getter](this.#indexOf(bone), result);
      return result;
    }
    const { model, index } = place;
    this.#hooks.prepareToRead(model);
    model.editor.open();
    model.editor[getter](index, result);
    model.editor.close();
    return result;
  }

  #indexOf(bone: Bone): number {
    const place = places.get(bone);
    if (place?.model.editor === this.#editor) return place.index;
    const given = typeof bone?.name === "string" ? `The bone ${quote(bone.name)}` : `A value of type ${typeof bone}`;
    throw new TypeError(`${given} is not one of this model's runtimeBones.${place ? OTHER_MODEL : ""}`);
  }
}

function fromVector3(point: Point, result = vector): vec3 {
  result[0] = point.x;
  result[1] = point.y;
  result[2] = point.z;
  return result;
}

function fromQuaternion(rotation: Rotation): quat {
  quaternion[0] = rotation.x;
  quaternion[1] = rotation.y;
  quaternion[2] = rotation.z;
  quaternion[3] = rotation.w;
  return quaternion;
}

function toVector3(values: vec3, result: Vector3): Vector3 {
  return Vector3.FromArrayToRef(values, 0, result);
}

function toQuaternion(values: quat, result: Quaternion): Quaternion {
  return Quaternion.FromArrayToRef(values, 0, result);
}
