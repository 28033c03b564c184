import type { quat, vec3 } from "gl-matrix";
import { neverProxy } from "../../support/reactivity.js";
import { quote } from "../../support/text.js";
import type { Rotation, Vector } from "../../support/vectors.js";
import type { HookRunner } from "../frame/HookRunner.js";
import type { Model } from "../frame/Model.js";
import type { BasePose } from "./BasePose.js";
import type { PoseEditor } from "./PoseEditor.js";

/** A renderer's vector or quaternion. */
export interface Fillable {
  fromArray(values: ArrayLike<number>): unknown;
}

/** A renderer's vectors and quaternions, and its axes. */
export interface RendererMaths<Vector3, Quaternion> {
  readonly Vector3: new () => Vector3;
  readonly Quaternion: new () => Quaternion;
  /** Whether the renderer's models are MMD's mirrored along Z. Its host then puts that mirror into the root's matrix. */
  readonly mirrorsZ: boolean;
}

type Point = Readonly<Vector>;
type Turn = Readonly<Rotation>;
type Getter = `get${"Local" | "Model" | "World"}${"Rotation" | "Position"}`;

const OTHER_MODEL = " Another model's bones can be read while a hook runs, but only its own hooks can set them.";

/** The model and the index of every one of the renderers' bones. */
const places = new WeakMap<object, { readonly model: Model; readonly index: number }>();

const vector = new Float64Array(3);
const secondVector = new Float64Array(3);
const quaternion = new Float64Array(4);

/** The pose that an app's hooks are given: the `PoseEditor`, in a renderer's bones, vectors and axes. */
export class HookPose<
  Bone extends { readonly name: string },
  Vector3 extends Fillable,
  Quaternion extends Fillable,
> implements BasePose<Bone, Vector3, Quaternion> {
  static {
    neverProxy(this);
  }

  readonly #editor: PoseEditor;
  readonly #hooks: HookRunner;
  readonly #maths: RendererMaths<Vector3, Quaternion>;

  constructor(model: Model, bones: readonly Bone[], hooks: HookRunner, maths: RendererMaths<Vector3, Quaternion>) {
    this.#editor = model.editor;
    this.#hooks = hooks;
    this.#maths = maths;
    bones.forEach((bone, index) => places.set(bone, { model, index }));
  }

  get deltaTime(): number {
    return this.#editor.deltaTime;
  }

  getLocalRotation(bone: Bone, result = new this.#maths.Quaternion()): Quaternion {
    return fill(result, this.#mirrorRotation(this.#read("getLocalRotation", bone, quaternion)));
  }

  setLocalRotation(bone: Bone, rotation: Turn, weight = 1): void {
    this.#editor.setLocalRotation(this.#indexOf(bone), this.#mirrorRotation(fromRotation(rotation)), weight);
  }

  getLocalPosition(bone: Bone, result = new this.#maths.Vector3()): Vector3 {
    return fill(result, this.#mirrorPoint(this.#read("getLocalPosition", bone, vector)));
  }

  setLocalPosition(bone: Bone, position: Point, weight = 1): void {
    this.#editor.setLocalPosition(this.#indexOf(bone), this.#mirrorPoint(fromVector(position)), weight);
  }

  getModelRotation(bone: Bone, result = new this.#maths.Quaternion()): Quaternion {
    return fill(result, this.#mirrorRotation(this.#read("getModelRotation", bone, quaternion)));
  }

  setModelRotation(bone: Bone, rotation: Turn, weight = 1): void {
    this.#editor.setModelRotation(this.#indexOf(bone), this.#mirrorRotation(fromRotation(rotation)), weight);
  }

  getModelPosition(bone: Bone, result = new this.#maths.Vector3()): Vector3 {
    return fill(result, this.#mirrorPoint(this.#read("getModelPosition", bone, vector)));
  }

  setModelPosition(bone: Bone, position: Point, weight = 1): void {
    this.#editor.setModelPosition(this.#indexOf(bone), this.#mirrorPoint(fromVector(position)), weight);
  }

  getWorldRotation(bone: Bone, result = new this.#maths.Quaternion()): Quaternion {
    return fill(result, this.#exchangeMirrors(this.#read("getWorldRotation", bone, quaternion), 1));
  }

  setWorldRotation(bone: Bone, rotation: Turn, weight = 1): void {
    this.#editor.setWorldRotation(this.#indexOf(bone), this.#exchangeMirrors(fromRotation(rotation), -1), weight);
  }

  getWorldPosition(bone: Bone, result = new this.#maths.Vector3()): Vector3 {
    return fill(result, this.#read("getWorldPosition", bone, vector));
  }

  setWorldPosition(bone: Bone, position: Point, weight = 1): void {
    this.#editor.setWorldPosition(this.#indexOf(bone), fromVector(position), weight);
  }

  worldToModel(point: Point, result = new this.#maths.Vector3()): Vector3 {
    return fill(result, this.#mirrorPoint(this.#editor.worldToModel(fromVector(point), vector)));
  }

  aim(bone: Bone, axis: Point, worldPoint: Point, weight = 1): void {
    const index = this.#indexOf(bone);
    this.#editor.aim(index, this.#mirrorPoint(fromVector(axis)), fromVector(worldPoint, secondVector), weight);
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

  /** Takes a point in local or model space from the renderer's axes to MMD's, or back, in place. */
  #mirrorPoint(point: vec3): vec3 {
    if (this.#maths.mirrorsZ) point[2] = -point[2];
    return point;
  }

  /** Does the same for a rotation. */
  #mirrorRotation(rotation: quat): quat {
    if (!this.#maths.mirrorsZ) return rotation;
    rotation[0] = -rotation[0];
    rotation[1] = -rotation[1];
    return rotation;
  }

  /**
   * Under a mirrored root, the editor's world rotations take a bone's own frame to be mirrored along X. The renderer's
   * is mirrored along Z, which is half a turn about Y away. This makes that turn in one sense or the other, in place.
   */
  #exchangeMirrors(rotation: quat, sense: 1 | -1): quat {
    if (!this.#maths.mirrorsZ) return rotation;
    const x = rotation[0];
    const y = rotation[1];
    rotation[0] = sense * rotation[2];
    rotation[1] = -sense * rotation[3];
    rotation[2] = -sense * x;
    rotation[3] = sense * y;
    return rotation;
  }
}

function fromVector(point: Point, result = vector): vec3 {
  result[0] = point.x;
  result[1] = point.y;
  result[2] = point.z;
  return result;
}

function fromRotation(rotation: Turn): quat {
  quaternion[0] = rotation.x;
  quaternion[1] = rotation.y;
  quaternion[2] = rotation.z;
  quaternion[3] = rotation.w;
  return quaternion;
}

function fill<Result extends Fillable>(result: Result, values: vec3 | quat): Result {
  result.fromArray(values);
  return result;
}
