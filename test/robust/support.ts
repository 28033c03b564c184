// The models that rough use is tried on, and what a viewer sees of their physics.
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { yuremono } from "../../bench/harness/contenders.js";
import { characterPmx, danceVmd } from "../../bench/scenes/index.js";
import { corpusModel, corpusMotion, hasCorpus } from "../support/corpus.js";
import { play } from "../support/rigs.js";

export const CHARACTER = { model: characterPmx(), motion: danceVmd() };

/** The generated character, and these real models where they are present: rows of a name and an act. */
export function subjects(...names) {
  const real = hasCorpus
    ? names.map((name) => [name, { ...corpusModel(name), motion: corpusMotion("xyz-magic") }])
    : [];
  return [["the character", CHARACTER], ...real];
}

export const standing = ({ motion: _, ...act }) => act;

/** Stages an act, with ways to measure it from its bone matrices. */
export async function watch({ model, ...act }, contender = yuremono()) {
  const dancer = await play(model, act, contender);
  const { rigidBodies, joints } = dancer.mesh.metadata;
  const boneOf = (body) => dancer.model.runtimeBones[rigidBodies[body]?.boneIndex];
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
  const gap = () => nearlyLargest(hinges.map(([a, b]) => Vector3.Distance(a(), b())));
  return {
    ...dancer,
    /** Where the simulated bodies are, in model space. */
    centres: () => centres.map((centre) => centre()),
    gap,
    /** Runs frames, and returns the widest that the locked joints opened. */
    widestGap(count, before = undefined) {
      let widest = 0;
      for (let frame = 1; frame <= count; frame++) {
        before?.(frame);
        dancer.frame();
        widest = Math.max(widest, gap());
      }
      return widest;
    },
  };
}

/** Leaves out the worst twentieth: some real rigs fling a hidden weight about under any solver. */
export function nearlyLargest(values) {
  return values.some(Number.isNaN) ? NaN : values.toSorted((a, b) => a - b)[Math.floor(0.95 * values.length)];
}

export const distances = (a, b) => a.map((at, i) => Vector3.Distance(at, b[i]));
export const farthest = (a, b) => Math.max(...distances(a, b));
