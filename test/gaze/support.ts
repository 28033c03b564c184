import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { onTestFinished } from "vitest";
import { startDancer, yuremono } from "../../scenes/harness/runtimes.js";
import { FRAME } from "../../scenes/harness/headless.js";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { Gaze } from "../../src/entries/index.js";

export const DEGREE = Math.PI / 180;
export const EYE_HEIGHT = 17;

/** A bust with MMD's standard bones. `changes` are merged into the bones by name, and null removes one. */
export function bust(changes = {}, extra = []) {
  const bones = [
    { name: "センター", position: [0, 8, 0] },
    { name: "上半身", parent: "センター", position: [0, 12, 0] },
    { name: "首", parent: "上半身", position: [0, 15, 0] },
    { name: "頭", parent: "首", position: [0, 16, 0] },
    { name: "両目", parent: "頭", position: [0, 20, -1] },
    { name: "左目", parent: "頭", position: [0.4, EYE_HEIGHT, -0.5], append: { from: "両目" } },
    { name: "右目", parent: "頭", position: [-0.4, EYE_HEIGHT, -0.5], append: { from: "両目" } },
  ]
    .filter(({ name }) => changes[name] !== null)
    .map((bone) => ({ ...bone, ...changes[bone.name] }));
  for (const { before, ...bone } of extra)
    bones.splice(
      bones.findIndex(({ name }) => name === before),
      0,
      bone,
    );
  return bones;
}

export const NO_EYES = { 両目: null, 左目: null, 右目: null };

export function turn(yaw, pitch = 0, roll = 0) {
  return Quaternion.RotationYawPitchRoll(yaw * DEGREE, pitch * DEGREE, roll * DEGREE);
}

/** A motion that holds these rotations, by bone. */
export function holding(rotations, morphKeys = []) {
  const boneKeys = Object.entries(rotations).flatMap(([bone, rotation]) =>
    [0, 9000].map((frame) => ({ bone, frame, rotation: rotation.asArray() })),
  );
  return writeVmd({ boneKeys, morphKeys });
}

/** A point in model space, at these degrees from the bust's eyes. */
export function at(yaw, pitch = 0, distance = 1000) {
  return new Vector3(0, 0, -distance).applyRotationQuaternion(turn(yaw, pitch)).addInPlaceFromFloats(0, EYE_HEIGHT, 0);
}

export function degreesBetween(a, b) {
  return Math.atan2(a.cross(b).length(), a.dot(b)) / DEGREE;
}

export function forward(rotation) {
  return new Vector3(0, 0, -1).applyRotationQuaternion(rotation);
}

/** A model on a stage, and ways to measure it that share nothing with the gaze's own maths. */
export async function setUp({ bones = bust(), morphs = [], ...fixture } = {}) {
  const dancer = await startDancer(yuremono(), { model: fixture.model ?? writePmx({ bones, morphs }), ...fixture });
  onTestFinished(() => {
    dancer.runtime.dispose(dancer.scene);
    dancer.scene.getEngine().dispose();
  });
  const bone = (name) => dancer.model.runtimeBones.find((bone) => bone.name === name);
  const position = (name) => bone(name).getWorldTranslationToRef(new Vector3());
  const rotation = (name, base) => {
    const own = new Quaternion();
    bone(name).getWorldMatrixToRef(new Matrix()).decompose(undefined, own);
    return base ? rotation(base).conjugate().multiply(own) : own;
  };
  return {
    ...dancer,
    bone,
    position,
    rotation,
    /** In degrees, in model space or from another bone. */
    angles(name, base) {
      const { x, y, z } = rotation(name, base).toEulerAngles();
      return { yaw: y / DEGREE, pitch: x / DEGREE, roll: z / DEGREE };
    },
    /** By how many degrees a bone looks past a point in model space. */
    miss: (name, point) => degreesBetween(forward(rotation(name)), point.subtract(position(name))),
    /** The same for an eye whose bone turns by only `ratio` of what a viewer sees. */
    apparentMiss(name, point, ratio) {
      const seen = Quaternion.Identity();
      const { x, y, z, w } = rotation(name, "頭");
      const axis = new Vector3(x, y, z);
      if (axis.length() > 0) seen.copyFrom(Quaternion.RotationAxis(axis, (2 * Math.atan(axis.length() / w)) / ratio));
      return degreesBetween(forward(rotation("頭").multiply(seen)), point.subtract(position(name)));
    },
    gaze: (options) => new Gaze(dancer.model, { saccades: false, ...options }),
    /** Runs frames for so many milliseconds, and returns what `sample` gave after each. */
    run(time = 2000, sample = () => undefined, step = FRAME) {
      dancer.clock.deltaTime = step;
      return Array.from({ length: Math.round(time / step) }, () => {
        dancer.frame();
        return sample();
      });
    },
  };
}

export function largestStep(values) {
  return Math.max(...values.slice(1).map((value, i) => Math.abs(value - values[i])));
}
