// Small models on this runtime, and ways to read a pose that do not go through the runtime's own getters.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { onTestFinished } from "vitest";
import { startDancer, yuremono } from "../../scenes/harness/runtimes.js";
import { writePmx } from "../../scenes/index.js";

/** Stages a model, given as PMX bytes or as a description, for the length of the running test. */
export async function play(model, fixture = {}, factory = yuremono()) {
  const dancer = await startDancer(factory, { model: model.bones ? writePmx(model) : model, ...fixture });
  onTestFinished(() => dancer.scene.dispose());
  return {
    ...dancer,
    bone: (name) => dancer.model.runtimeBones.find((bone) => bone.name === name),
    /** Runs frames, and calls `before` with the number of each, from 1. */
    run(count = 1, before = (_frame) => undefined) {
      for (let frame = 1; frame <= count; frame++) {
        before(frame);
        dancer.frame();
      }
    },
  };
}

export const matrixOf = (bone) => Matrix.FromArray(bone.worldMatrix);
export const positionOf = (bone) => Vector3.FromArray(bone.worldMatrix, 12);
export const rotationOf = (bone) => Quaternion.FromRotationMatrix(matrixOf(bone));

/** The matrices that the vertex shader would get now. */
export function skinningOf({ skeleton, mesh }) {
  skeleton.prepare(true);
  return skeleton.getTransformMatrices(mesh).slice();
}

export const BALL_JOINT = { angularMin: [1, 1, 1], angularMax: [-1, -1, -1] };

/** A head with a strand of hair, `hair1` to `hair4`, that hangs behind it, and a plain bone at the strand's tip. */
export function ponytail() {
  const links = [1, 2, 3, 4];
  const above = (i) => (i === 1 ? "head" : `hair${i - 1}`);
  return {
    bones: [
      { name: "root" },
      { name: "head", parent: "root", position: [0, 10, 0] },
      ...links.map((i) => ({ name: `hair${i}`, parent: above(i), position: [0, 11 - i, 1] })),
      { name: "tip", parent: "hair4", position: [0, 6, 1] },
    ],
    bodies: [
      { bone: "head", mode: 0, mask: 0 },
      ...links.map((i) => ({
        bone: `hair${i}`,
        position: [0, 10.5 - i, 1],
        mask: 0,
        linearDamping: 0.9,
        angularDamping: 0.9,
      })),
    ],
    joints: links.map((i) => ({ bodyA: above(i), bodyB: `hair${i}`, ...BALL_JOINT })),
  };
}
