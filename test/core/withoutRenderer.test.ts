// The core needs no renderer, and Babylon's adapter adds nothing to its results.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { deserialize, serialize } from "node:v8";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { beforeAll, describe, expect, it } from "vitest";
import { createHeadless, loadModel, loadMotion } from "../../scenes/harness/headless.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { restPoseOf } from "../../src/babylon/model/skinning.js";
import { Gaze, MmdWorkerRuntime } from "../../src/entries/index.js";

const FRAMES = 150;
const SCRIPT = {
  deltaTime: 1000 / 45,
  lean: { bone: "上半身", rotation: [0.2, 0, 0.1, 1] },
  aim: { bone: "左腕", axis: [1, -1, 0], point: [20, 25, -10] },
  gaze: { target: [-12, 20, -25], seed: 7, blinks: true, shares: { upperBody: 0.2 } },
};
const EVERYTHING = { motion: true, physics: true, poseHook: true, postSwapHook: true, gaze: true };

/** Plays the script through Babylon while the root walks and turns. Returns its frames, and its input as plain data. */
async function throughBabylon() {
  const { deltaTime, lean, aim, gaze } = SCRIPT;
  const { scene } = createHeadless();
  const mesh = await loadModel(scene, characterPmx());
  const motion = await loadMotion(scene, danceVmd());
  const { bones, morphs, rigidBodies, joints, skeleton } = mesh.metadata;
  const { endFrame, boneTracks, movableBoneTracks, morphTracks, propertyTrack } = motion;
  const input = structuredClone({
    pmx: { bones, rigidBodies, joints, morphs: morphs.map((morph) => ({ ...morph, morphTargets: undefined })) },
    rest: bones.map((_, bone) => restPoseOf(skeleton)(bone)),
    vmd: { endFrame, boneTracks, movableBoneTracks, morphTracks, propertyTrack },
    roots: [],
  });

  const runtime = await MmdWorkerRuntime.create(scene, { threading: "inline" });
  const model = runtime.createMmdModel(mesh);
  const bone = (name) => model.runtimeBones.find((bone) => bone.name === name);
  model.setRuntimeAnimation(model.createRuntimeAnimation(motion));
  model.addPoseHook((pose) => pose.setLocalRotation(bone(lean.bone), new Quaternion(...lean.rotation), 0.5));
  model.addPostSwapHook((pose) => pose.aim(bone(aim.bone), new Vector3(...aim.axis), new Vector3(...aim.point)));
  new Gaze(model, { ...gaze, target: new Vector3(...gaze.target) });
  await runtime.playAnimation();
  const frames = [];
  for (let frame = 0; frame < FRAMES; frame++) {
    mesh.position.x = frame / 20;
    mesh.rotation.y = frame / 300;
    input.roots.push([...mesh.computeWorldMatrix(true).m]);
    await runtime.stepAsync(deltaTime);
    frames.push({ matrices: model.worldTransformMatrices.slice(), weights: model.morph.getMorphWeights().slice() });
  }
  scene.dispose();
  return { input, frames };
}

async function throughCoreAlone(input, uses, threading = "inline") {
  const app = fileURLToPath(new URL("coreApp.mjs", import.meta.url));
  const running = promisify(execFile)(process.execPath, [app], { encoding: "buffer", maxBuffer: Infinity });
  running.child.stdin.end(serialize({ ...input, ...SCRIPT, uses, threading }));
  return deserialize((await running).stdout);
}

const firstDifference = (frames, others, field) =>
  frames.findIndex((frame, i) => frame[field].some((value, j) => value !== others[i][field][j]));

describe("a model on the core alone", () => {
  let babylon;
  beforeAll(async () => void (babylon = await throughBabylon()));

  it.each(["inline", "transfer"])(
    "is posed, simulated, hooked and turned by a gaze to the same bits as through Babylon, in %s mode",
    async (mode) => {
      const { frames, threading, refusal } = await throughCoreAlone(babylon.input, EVERYTHING, mode);
      expect(refusal).toMatch(/^Refused to import @babylonjs/);
      expect(threading).toBe(mode);
      expect(frames).toHaveLength(FRAMES);
      expect(firstDifference(babylon.frames, frames, "matrices")).toBe(-1);
      expect(firstDifference(babylon.frames, frames, "weights")).toBe(-1);
      expect(frames.some(({ weights }) => weights.some((weight) => weight > 0))).toBe(true);
    },
  );

  it.each(Object.keys(EVERYTHING))("ends in another pose without its %s", async (left) => {
    const { frames } = await throughCoreAlone(babylon.input, { ...EVERYTHING, [left]: false });
    const gaps = frames.at(-1).matrices.map((value, i) => Math.abs(value - babylon.frames.at(-1).matrices[i]));
    expect(Math.max(...gaps)).toBeGreaterThan(0.1);
  });
});
