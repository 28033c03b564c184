// An app of the built core alone, in plain Node. It reads a model, a motion and a script of frames as plain data from
// its standard input, and writes back what its host was given to show in each frame.
import { register } from "node:module";
import { buffer } from "node:stream/consumers";
import { deserialize, serialize } from "node:v8";

register("./refuseRenderers.mjs", import.meta.url);
const { KeyframeMotion } = await import("../../dist/core/animation/KeyframeMotion.js");
const { GazeController } = await import("../../dist/core/gaze/GazeController.js");
const { PhysicsSettings } = await import("../../dist/core/PhysicsSettings.js");
const { Runtime } = await import("../../dist/core/Runtime.js");
const { describeModel, describePhysics } = await import("../../dist/mmd/describeModel.js");

const { stdin, stdout } = globalThis.process;
const { pmx, rest, vmd, roots, deltaTime, threading, uses, lean, aim, gaze } = deserialize(await buffer(stdin));
const boneNamed = (name) => pmx.bones.findIndex((bone) => bone.name === name);
const indicesWhere = (items, test) => items.flatMap((item, index) => (test(item) ? [index] : []));

/** A renderer that draws nothing, and keeps all that it is given. */
class RecordingHost {
  matrices = new Float32Array(16 * pmx.bones.length);
  root = roots[0];
  frames = [];

  constructor(morphs) {
    this.morphs = morphs;
  }

  readRoot() {
    return this.root;
  }

  readBones() {}

  writeMorphs() {
    this.weights = this.morphs.values.slice();
  }

  writePose() {
    this.drawn = { matrices: this.matrices.slice(), weights: this.weights };
  }

  dispose() {}
}

const fail = (problem) => {
  throw problem;
};
const log = { log: fail, warn: fail, error: fail, fault: fail };
const runtime = await Runtime.start({ threading }, { log, physics: new PhysicsSettings() });
const physics = uses.physics ? describePhysics(pmx, {}, log) : undefined;
const def = { ...describeModel("model", pmx, (bone) => rest[bone], log), physics };
const model = runtime.createModel(def, (_input, morphs) => new RecordingHost(morphs));

if (uses.motion) {
  const binding = {
    bones: [...vmd.boneTracks, ...vmd.movableBoneTracks].map(({ name }) => boneNamed(name)),
    bodies: [],
    morphs: vmd.morphTracks.map(({ name }) => indicesWhere(pmx.morphs, (morph) => morph.name === name)),
    ikSwitches: [],
  };
  model.motion = new KeyframeMotion(model, vmd, binding, runtime.keys);
}
if (uses.poseHook)
  model.poseHooks.add((editor) => editor.setLocalRotation(boneNamed(lean.bone), lean.rotation, 0.5), model.editor);
if (uses.postSwapHook)
  model.postSwapHooks.add((editor) => editor.aim(boneNamed(aim.bone), aim.axis, aim.point), model.editor);
if (uses.gaze) {
  const createLocator = (point) => (result) => (result.set(point), true);
  new GazeController(model, gaze, { defaultSeed: 0, indexOf: () => -1, createLocator, morphShapes: () => [] });
}

runtime.timeline.setManualDuration(Infinity);
await runtime.playback.play();
for (const root of roots) {
  model.host.root = root;
  await runtime.stepAsync(deltaTime);
  model.host.frames.push(model.host.drawn);
}
const refusal = await import("@babylonjs/core/Maths/math.vector.js").catch(({ message }) => message);
stdout.write(serialize({ frames: model.host.frames, threading: runtime.pool.threading, refusal: String(refusal) }));
runtime.dispose();
