import { Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import { writeVmd } from "../../scenes/index.js";
import { Kernel } from "../../src/wasm/Kernel.js";
import { Dice } from "../support/Dice.js";
import { gaugesOf } from "../support/gauges.js";
import { LIVE_UPSETS, Show } from "../support/Show.js";
import { checkBones, checkFinite, surfacesOf } from "../support/soundness.js";

/** Seconds of dance between two upsets, at most. A quarter of them come with none between. */
const LONGEST_CALM = 3;

/** Upsets add spins, wind and long frames to a dance. Joints may open this many times as wide, and 8 mm more. */
const GAP_FACTOR = 2;
const GAP_MARGIN = 0.1;

/** What each kind of memory may gain after the first quarter (MB). Only the process shows a worker's. */
const MAX_GROWTH = { kernels: 0, heap: 2, process: 48 };

/** A motion to swap to, far from any dance. */
const CROUCH = writeVmd({
  boneKeys: [0, 300].flatMap((frame) => [
    { bone: "センター", frame, position: [6, -3, 4], rotation: Quaternion.FromEulerAngles(0, 2, 0).asArray() },
    { bone: "上半身", frame, rotation: Quaternion.FromEulerAngles(-0.4, 0, 0).asArray() },
  ]),
});

/** The highest speed at which an upset plays a motion. */
const FASTEST = 2;

/** Joints are held to what a dance does to them, which a ride on a giant's finger is not. */
const UPSETS = {
  ...LIVE_UPSETS,
  /** For two seconds, one dancer rides on the other's head, with the same root. */
  async outsideParent(show, dice) {
    const [rider, carrier] = dice.chance(0.5) ? show.onStage : show.onStage.toReversed();
    const head = carrier?.model.runtimeBones.find(({ name }) => name === "頭");
    if (!head) return;
    for (const field of ["position", "rotation", "scaling"]) rider.mesh[field].copyFrom(carrier.mesh[field]);
    const [bone] = rider.model.runtimeBones;
    rider.model.setOutsideParent(bone, head);
    for (let time = 0; time < 2000; time += show.frameLength) await show.frame();
    rider.model.setOutsideParent(bone, null);
  },
};

/** Returns findings, each with a `name`, a `text` and whether it `isClean`. */
export async function soak({ dancer, motions, threading, minutes, seed }) {
  const weigh = watchMemory();
  const show = await Show.open([dancer, { ...dancer, garment: undefined }], [...motions, CROUCH], threading);
  const { runtime } = show;
  const dice = new Dice(seed);
  const recent = [];
  const moment = () => `frame ${runtime.statistics.frames}, after ${recent.join(", ")}`;
  const gauges = new WeakMap();
  let widest = { gap: 0 };
  let firstRescue;
  show.onFrame = () => {
    for (const { model, garment } of show.onStage) {
      checkBones(model);
      if (garment) for (const surface of surfacesOf(model, dancer.garment.material)) checkFinite("A garment", surface);
      if (!gauges.has(model)) gauges.set(model, gaugesOf(model));
      const gap = gauges.get(model).gap();
      // A grip is meant to pull on the joints.
      if (gap > widest.gap && !show.grip?.isHolding) widest = { gap, moment: moment() };
    }
    if (runtime.statistics.rescues > 0) firstRescue ??= moment();
  };

  let [danced, upsets] = [0, 0];
  const danceUntil = async (seconds) => {
    while (danced < seconds) {
      const name = dice.pick(Object.keys(UPSETS));
      if (recent.push(name) > 4) recent.shift();
      await UPSETS[name](show, dice);
      upsets++;
      const end = danced + (dice.chance(0.25) ? 0 : dice.between(0, LONGEST_CALM));
      for (; danced < end; danced += show.frameLength / 1000) await show.frame();
      if (runtime.currentFrameTime >= runtime.animationFrameTimeDuration) await LIVE_UPSETS.loop(show);
    }
  };

  try {
    await rehearse(show);
    const usualGap = widest.gap;
    widest = { gap: 0 };
    await danceUntil(15 * minutes);
    const early = await weigh(show);
    await danceUntil(60 * minutes);
    const late = await weigh(show);
    const { frames, lateFrames, rescues } = runtime.statistics;
    return [
      finding("finite", true, `${minutes} min, ${frames} frames (${lateFrames} late), ${upsets} upsets`),
      finding(
        "joints",
        widest.gap <= GAP_FACTOR * usualGap + GAP_MARGIN,
        `widest gap ${widest.gap.toFixed(2)} (${widest.moment}); undisturbed ${usualGap.toFixed(2)}`,
      ),
      finding("rescues", rescues === 0, rescues ? `${rescues}, the first in ${firstRescue}` : "0"),
      finding("errors", show.errors.length === 0, show.errors[0]?.message ?? "0"),
      ...Object.entries(MAX_GROWTH).map(([kind, most]) =>
        finding(kind, late[kind] - early[kind] <= most, `${early[kind].toFixed(1)} MB, then ${late[kind].toFixed(1)}`),
      ),
    ];
  } catch (error) {
    return [finding("stopped", false, `in ${moment()}: ${error.stack}`)];
  } finally {
    show.close();
  }
}

const finding = (name, isClean, text) => ({ name, isClean, text });

/**
 * Plays each motion through undisturbed, at two speeds and with everyone on stage. It then restores a snapshot of them all, since a kernel
 * grows once to hold that and never shrinks. A short run might meet it only after the first quarter, and see a leak.
 */
async function rehearse(show) {
  const { runtime, dancers } = show;
  for (const dancer of dancers) if (!dancer.model) show.enter(dancer);
  for (let motion = 0; motion < show.motions.length; motion++) {
    for (const { model, motions } of dancers) model.setRuntimeAnimation(motions[motion]);
    for (const timeScale of [FASTEST, 1]) {
      runtime.timeScale = timeScale;
      await LIVE_UPSETS.loop(show);
      while (runtime.isAnimationPlaying) await show.frame();
    }
  }
  await runtime.restore(await runtime.snapshot());
}

/** Returns the function that gives the megabytes in use. Kernels count if they start on this thread after this call. */
function watchMemory() {
  const kernels = [];
  const instantiate = Kernel.instantiate.bind(Kernel);
  Kernel.instantiate = async (...args) => kernels[kernels.push(await instantiate(...args)) - 1];
  return async (show) => {
    // What is weighed must be the same each time: everyone on stage, newly made, and no snapshot.
    for (const dancer of show.onStage) show.leave(dancer);
    for (const dancer of show.dancers) show.enter(dancer);
    show.snapshot = undefined;
    show.runtime.clearCheckpoints();
    await show.frame();
    // A single collection may leave a few megabytes of garbage.
    for (let round = 0; round < 4; round++) {
      await new Promise((resolve) => setTimeout(resolve, 50));
      globalThis.gc();
    }
    const { heapUsed, rss } = process.memoryUsage();
    const kernelBytes = kernels.reduce((sum, { words }) => sum + words.byteLength, 0);
    return { kernels: kernelBytes / 1e6, heap: heapUsed / 1e6, process: rss / 1e6 };
  };
}
