// `simulateTo` in an app that goes on rendering, playing and editing while it runs.
import { Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { writeVmd } from "../../scenes/index.js";
import { FakePlayer } from "../drop-in/FakePlayer.js";
import { boneOf } from "../scene/support.js";
import { dancer, difference, expectSameFilm } from "./support.js";

const plain = (options = {}) => dancer({ isDressed: false, ...options });

/** Calls a function once, between two frames of a replay, after this many more have run. */
function meanwhile({ runtime, model }, frames, act) {
  const due = runtime.statistics.frames + frames;
  const remove = model.world.on("frame", () => {
    if (runtime.statistics.frames < due) return;
    remove();
    queueMicrotask(act);
  });
}

describe("a replay from frame 0", () => {
  it("shows its first pose hooks the animatables at frame 0", async () => {
    const { runtime, model, picture } = await plain();
    let angle = 0;
    runtime.addAnimatable({ animationFrameTimeDuration: 0, animate: (time) => (angle = time / 20) });
    model.addPoseHook((pose) => pose.setLocalRotation(boneOf(model, "頭"), Quaternion.FromEulerAngles(angle, 0, 0)));
    await runtime.simulateTo(10);
    const first = picture();
    await runtime.simulateTo(10);
    expect(difference(picture(), first)).toBe(0);
  });

  it("is what a new model plays, if the step was changed after it was made", async () => {
    const { runtime, film, picture } = await plain();
    runtime.physics.fixedTimeStep = 1 / 90;
    await runtime.playAnimation();
    const played = (await film(20)).at(-1);
    await runtime.simulateTo(10);
    expect(difference(picture(), played)).toBe(0);
  });
});

describe("during a replay", () => {
  it("playing from frame 0 leaves no leap behind", async () => {
    const [stage, quiet] = [await plain(), await plain()];
    meanwhile(stage, 5, () => stage.runtime.playAnimation());
    for (const { runtime } of [stage, quiet]) await runtime.simulateTo(40);
    await quiet.runtime.playAnimation();
    expect(stage.runtime.isAnimationPlaying).toBe(true);
    expectSameFilm(await stage.film(5), await quiet.film(5));
    expect(await stage.runtime.snapshot()).toEqual(await quiet.runtime.snapshot());
  });

  it("a change that is taken back leaves no checkpoint behind", async () => {
    const stage = await plain();
    const { runtime, picture } = stage;
    await runtime.simulateTo(35);
    const expected = picture();
    runtime.clearCheckpoints();
    meanwhile(stage, 50, () => runtime.physics.setGravity({ x: 90, y: 0, z: 0 }));
    meanwhile(stage, 65, () => runtime.physics.setGravity({ x: 0, y: -98, z: 0 }));
    await runtime.simulateTo(35);
    await runtime.simulateTo(35);
    expect(difference(picture(), expected)).toBe(0);
  });

  it("a hook's seek and pause hold", async () => {
    const { runtime, model } = await plain();
    await runtime.playAnimation();
    model.addPoseHook(() => {
      if (runtime.currentFrameTime !== 5) return;
      runtime.pauseAnimation();
      void runtime.seekAnimation(80);
    });
    expect(await runtime.simulateTo(20)).toBe(false);
    expect([runtime.currentFrameTime, runtime.isAnimationPlaying]).toEqual([80, false]);
  });

  it("live frames keep a model as visible as it was", async () => {
    const motion = writeVmd({ propertyKeys: [0, 2, 30].map((frame) => ({ frame, visible: frame === 0 })) });
    const stage = await plain({ motion });
    const [mesh] = stage.model.mesh.metadata.meshes;
    const seen = [];
    meanwhile(stage, 10, () => (stage.liveFrame(), seen.push(mesh.visibility)));
    await stage.runtime.simulateTo(20);
    expect([...seen, mesh.visibility]).toEqual([1, 0]);
  });

  it("the scene of an unregistered runtime keeps the last picture", async () => {
    const stage = await plain();
    const { runtime, scene, film, picture } = stage;
    let time = 0;
    runtime.addAnimatable({ animationFrameTimeDuration: 0, animate: (frameTime) => (time = frameTime) });
    const [before] = await film(1);
    const seen = [];
    meanwhile(stage, 10, () => (scene.render(), seen.push(time, difference(picture(), before))));
    await runtime.simulateTo(20);
    expect([...seen, time]).toEqual([0, 0, 20]);
  });
});

describe("after a replay", () => {
  it("the next render of a registered runtime draws that very frame, and later ones go on", async () => {
    const { runtime, scene, picture } = await plain();
    runtime.register(scene);
    await runtime.playAnimation();
    await runtime.simulateTo(20);
    const reached = picture();
    scene.render();
    expect([runtime.currentFrameTime, difference(picture(), reached)]).toEqual([20, 0]);
    scene.render();
    expect(runtime.currentFrameTime).toBe(20.5);
  });

  it("audio that had ended plays again", async () => {
    const { runtime } = await plain();
    const player = new FakePlayer(1);
    await runtime.setAudioPlayer(player);
    await runtime.playAnimation();
    player.pass(2);
    await runtime.simulateTo(15);
    expect([runtime.isAnimationPlaying, player.paused, player.currentTime]).toEqual([true, false, 0.5]);
  });
});

describe("a paused model", () => {
  it("lands at the replay's frame when it goes on", async () => {
    const [stage, sought] = [await plain(), await plain()];
    for (const { film, model } of [stage, sought]) await film(1).then(() => (model.isPaused = true));
    await stage.runtime.simulateTo(20);
    await sought.runtime.seekAnimation(20, true);
    for (const { film, model } of [stage, sought]) await ((model.isPaused = false), film(1));
    expect(difference(boneOf(stage.model, "頭").worldMatrix, boneOf(sought.model, "頭").worldMatrix)).toBe(0);
  });

  it("drops the checkpoints if it was paused in another pose", async () => {
    const { runtime, model, film } = await plain();
    async function framesIfPausedAt(frame) {
      model.isPaused = false;
      await runtime.seekAnimation(frame, true);
      await film(1);
      model.isPaused = true;
      return framesToReplay();
    }
    async function framesToReplay() {
      const before = runtime.statistics.frames;
      await runtime.simulateTo(35);
      return runtime.statistics.frames - before;
    }
    expect([await framesIfPausedAt(10), await framesToReplay(), await framesIfPausedAt(50)]).toEqual([70, 10, 70]);
  });
});
