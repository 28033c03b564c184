import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { FRAME, loadMotion } from "../../scenes/harness/headless.js";
import { Checkpoints } from "../../src/core/replay/Checkpoints.js";
import { Gaze } from "../../src/entries/index.js";
import { CROUCH } from "../robust/support.js";
import { ball, boneOf } from "../scene/support.js";
import { dancer, difference, expectSameFilm } from "./support.js";

/** Adds a camera that the timeline moves and the gaze follows, and a hook that bows by the timeline. */
async function directed(options = {}) {
  const stage = await dancer(options);
  const { runtime, model, target } = stage;
  runtime.addAnimatable({ animationFrameTimeDuration: 0, animate: (time) => (target.x = 20 * Math.sin(time / 9)) });
  model.addPoseHook((pose) => {
    const bow = Quaternion.FromEulerAngles(0.3 * Math.sin(runtime.currentTime * 4), 0, 0);
    pose.setLocalRotation(boneOf(model, "上半身"), bow, runtime.isAnimationPlaying ? 0.5 : 0);
  });
  return stage;
}

/** The pictures of playing from frame 0, by half frames. */
async function played(frames, arrange = async (_stage) => {}) {
  const stage = await directed();
  await arrange(stage);
  await stage.runtime.playAnimation();
  const pictures = await stage.film(2 * frames);
  return (frame) => pictures[2 * frame - 1];
}

/** The number of frames that some work runs. */
async function framesOf({ statistics }, work) {
  const before = statistics.frames;
  await work();
  return statistics.frames - before;
}

describe("simulateTo", () => {
  it.each(["inline", "transfer", "shared"])("shows what playing from frame 0 shows, %s", async (threading) => {
    const pictureAt = await played(130);
    const { runtime, film, picture, liveFrame, model } = await directed({ threading });
    await runtime.playAnimation();
    await film(9, 7);
    for (const frame of [100, 30, 130, 30.5, 0.5, 99]) {
      expect(await runtime.simulateTo(frame)).toBe(true);
      expect([runtime.currentFrameTime, difference(picture(), pictureAt(frame))]).toEqual([frame, 0]);
      model.bodies.at(-1).applyImpulse({ x: 5, y: 0, z: 0 });
      liveFrame(23);
    }
  });

  it("leaves the future of playing through", async () => {
    const pictureAt = await played(60);
    const { runtime, film } = await directed();
    await runtime.simulateTo(45);
    await runtime.playAnimation();
    expectSameFilm(
      await film(30),
      [...Array(30).keys()].map((i) => pictureAt(45.5 + i / 2)),
    );
  });

  it("reaches frame 0, a frame between two steps, and no further than the end", async () => {
    const [stage, fresh] = [await directed(), await directed()];
    await fresh.runtime.playAnimation();
    const [start] = await fresh.film(1, 0);
    await fresh.film(70);
    const [between] = await fresh.film(1, FRAME / 2);
    for (const [frame, expected] of [
      [35.25, between],
      [0, start],
      [-4, start],
    ]) {
      await stage.runtime.simulateTo(frame);
      expect(difference(stage.picture(), expected)).toBe(0);
    }
    stage.runtime.setManualAnimationDuration(20);
    await stage.runtime.simulateTo(Infinity);
    expect(stage.runtime.currentFrameTime).toBe(20);
  });

  it("tells the observers once, as a seek does, and leaves playback paused", async () => {
    const { runtime } = await directed();
    const heard = [];
    for (const name of ["Play", "Pause", "Seek"])
      runtime[`on${name}AnimationObservable`].add(() => heard.push([name, runtime.currentFrameTime]));
    runtime.onAnimationTickObservable.add(() => heard.push(["Tick", runtime.currentFrameTime]));
    await runtime.simulateTo(40);
    expect(heard).toEqual([
      ["Tick", 40],
      ["Seek", 40],
    ]);
    expect(runtime.isAnimationPlaying).toBe(false);
  });

  it("refuses what is no frame, and a replay of over two hours", async () => {
    const { runtime } = await dancer({ isDressed: false });
    await expect(runtime.simulateTo(NaN)).rejects.toThrow(/takes a frame number/);
    await expect(runtime.simulateTo("7")).rejects.toThrow(/takes a frame number/);
    runtime.timeScale = 1e-6;
    await expect(runtime.simulateTo(100)).rejects.toThrow(/at most two hours/);
    expect(await framesOf(runtime, () => runtime.stepAsync(FRAME))).toBe(1);
  });
});

describe("its checkpoints", () => {
  it("bring any frame within 60 steps, whatever plays in between", async () => {
    const { runtime, film } = await directed();
    await runtime.simulateTo(150);
    for (const frame of [150, 30, 91, 120.25, 0]) {
      await runtime.playAnimation();
      await film(3);
      expect(await framesOf(runtime, () => runtime.simulateTo(frame))).toBeLessThanOrEqual(60);
    }
  });

  const CHANGES = {
    motion: async ({ model, scene }) =>
      model.setRuntimeAnimation(model.createRuntimeAnimation(await loadMotion(scene, CROUCH))),
    hook: ({ model }) =>
      model.addPostSwapHook((pose) => pose.setLocalPosition(boneOf(model, "センター"), new Vector3(0, 7, 1))),
    root: ({ model }) => (model.mesh.rotation.z = 0.4),
    gravity: ({ runtime }) => runtime.physics.setGravity({ x: 30, y: -60, z: 0 }),
    "gaze's weight": ({ gaze }) => (gaze.weight = 0.5),
    "gaze's target": ({ target }) => (target.y = 3),
    "garment's wind": ({ garment }) => (garment.windVelocity.x = 20),
    "bone that no motion keys": ({ model }) => (boneOf(model, "全ての親").linkedBone.position = new Vector3(2, 0, 0)),
    "bodies' switches": ({ model }) => model.rigidBodyStates.fill(0),
    prop: ({ model }) => model.world.addActor({ type: "static", position: { x: 0, y: 12, z: 2 }, shapes: ball(2) }),
    model: ({ add }) => add(),
  };

  it.each(Object.keys(CHANGES))("are dropped by a change of %s", async (name) => {
    const pictureAt = await played(35, CHANGES[name]);
    const stage = await directed();
    await stage.runtime.simulateTo(35);
    await CHANGES[name](stage);
    expect(await framesOf(stage.runtime, () => stage.runtime.simulateTo(35))).toBe(70);
    expect(difference(stage.picture(), pictureAt(35))).toBe(0);
    expect(await framesOf(stage.runtime, () => stage.runtime.simulateTo(35))).toBe(10);
  });

  it("are dropped when the app asks", async () => {
    const { runtime } = await directed();
    await runtime.simulateTo(35);
    runtime.clearCheckpoints();
    expect(await framesOf(runtime, () => runtime.simulateTo(35))).toBe(70);
  });

  it("are thinned evenly to stay within their bound", () => {
    const checkpoints = new Checkpoints(1000);
    for (let frames = 1; frames <= 2400; frames++) {
      if (checkpoints.wants(frames)) checkpoints.add(frames, new Uint8Array(100));
      expect(checkpoints.bytes).toBeLessThanOrEqual(1000);
    }
    expect([240, 241, 2400].map((frames) => checkpoints.before(frames)?.frames)).toEqual([undefined, 240, 2160]);
  });
});

describe("while it replays", () => {
  /** Starts a replay in a worker, and resolves once it is well under way. */
  async function underWay() {
    const stage = await directed({ threading: "transfer" });
    const [before] = await stage.film(1);
    const result = stage.runtime.simulateTo(300);
    while (stage.runtime.statistics.frames < 20) await new Promise((resolve) => setImmediate(resolve));
    return { ...stage, before, result };
  }

  it("live frames keep the last picture, and do not disturb it", async () => {
    const pictureAt = await played(300);
    const { runtime, result, before, picture, liveFrame, target } = await underWay();
    let isDone = false;
    void result.then(() => (isDone = true));
    while (!isDone) {
      liveFrame();
      expect([runtime.currentFrameTime, target.x, difference(picture(), before)]).toEqual([0, 0, 0]);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    expect(difference(picture(), pictureAt(300))).toBe(0);
  });

  it("a newer call overtakes it", async () => {
    const pictureAt = await played(20);
    const { runtime, result, picture } = await underWay();
    const results = await Promise.all([result, runtime.simulateTo(200), runtime.simulateTo(20)]);
    expect(results).toEqual([false, false, true]);
    expect(runtime.statistics.frames).toBeLessThan(200);
    expect(difference(picture(), pictureAt(20))).toBe(0);
  });

  it("a seek ends it, and the runtime goes on from there", async () => {
    const { runtime, result, film } = await underWay();
    const fresh = await directed();
    for (const each of [runtime, fresh.runtime]) await each.seekAnimation(80, true);
    expect(await result).toBe(false);
    expectSameFilm(await film(5), await fresh.film(5));
  });

  it("a model may go, and the runtime too", async () => {
    const first = await underWay();
    first.runtime.destroyMmdModel(first.model);
    expect(await first.result).toBe(true);
    const second = await underWay();
    second.runtime.dispose();
    await expect(second.result).rejects.toThrow(/disposed/);
  });
});

describe("a gaze", () => {
  it("that is added after the first frame fades in, and one from before it does not", async () => {
    async function firstTurn(frames) {
      const { model, film, target } = await dancer({ isDressed: false });
      const plain = await dancer({ isDressed: false });
      for (const stage of [{ film }, plain]) await stage.film(frames);
      new Gaze(model, { target });
      for (const stage of [{ film }, plain]) await stage.film(1);
      return difference(boneOf(model, "頭").worldMatrix, boneOf(plain.model, "頭").worldMatrix);
    }
    expect(await firstTurn(1)).toBeLessThan((await firstTurn(0)) / 10);
  });
});
