// A small puppet, motions written key by key, and readings of its pose from its matrices.
import { Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import { loadMotion } from "../../scenes/harness/headless.js";
import { writeVmd } from "../../scenes/index.js";
import { play, ponytail, positionOf, rotationOf } from "../support/rigs.js";

/** The ponytail, with two arms, a leg on IK, two vertex morphs and a bone morph. */
export function puppet() {
  const def = ponytail();
  const vertex = (name) => ({ name, type: "vertex", offsets: [{ vertex: 0, move: [0, 1, 0] }] });
  def.bones.push(
    { name: "arm", parent: "root", position: [1, 9, 0] },
    { name: "hand", parent: "arm", position: [3, 9, 0] },
    { name: "other arm", parent: "root", position: [-1, 9, 0] },
    { name: "thigh", parent: "root", position: [1, 6, 0] },
    { name: "knee", parent: "thigh", position: [1, 3, -0.1] },
    { name: "foot", parent: "knee", position: [1, 0, 0] },
    { name: "leg IK", position: [1, 0, 0], ik: { target: "foot", links: [{ bone: "knee" }, { bone: "thigh" }] } },
  );
  const shrug = { name: "shrug", type: "bone", offsets: [{ bone: "other arm", move: [0, 1, 0] }] };
  return { ...def, morphs: [vertex("smile"), vertex("blink"), shrug] };
}

export const about = (x, y, z) => Quaternion.FromEulerAngles(x, y, z).asArray();

/** Keys that turn a bone about Y, evenly from one angle (rad) to another over this many frames. */
export const turning = (bone, from, to = from, frames = 30) => [
  { bone, frame: 0, rotation: about(0, from, 0) },
  { bone, frame: frames, rotation: about(0, to, 0) },
];

export const morphing = (morph, from, to = from, frames = 30) => [
  { morph, frame: 0, weight: from },
  { morph, frame: frames, weight: to },
];

/** The share of a fade that has come after this share of its time. */
export const eased = (x) => (x >= 1 ? 1 : 3 * x ** 2 - 2 * x ** 3);

export const largestStep = (values) => Math.max(...values.slice(1).map((value, i) => Math.abs(value - values[i])));

/** Stages a model whose frames are 10 ms long. */
export async function stage(def = puppet(), fixture = {}) {
  const dancer = await play(def, fixture);
  const { model, scene, bone, run } = dancer;
  dancer.clock.deltaTime = 10;
  const targets = model.mesh.metadata.meshes.flatMap((mesh) => mesh.morphTargetManager ?? []);
  return {
    ...dancer,
    load: (boneKeys, rest = {}) => loadMotion(scene, writeVmd({ boneKeys, ...rest })),
    /** A bone's turn about Y in the model (rad). */
    yaw: (name = "arm") => rotationOf(bone(name)).toEulerAngles().y,
    at: (name) => positionOf(bone(name)),
    /** A morph's weight on the mesh. */
    shown: (name) => targets[0].getTargetByName(name).influence,
    /** Runs frames, and returns a reading after each. */
    record: (count, read) => Array.from({ length: count }, () => (run(1), read())),
  };
}

/** What a promise has resolved to so far, or "pending". */
export const outcomeOf = (promise) => Promise.race([promise, Promise.resolve("pending")]);
