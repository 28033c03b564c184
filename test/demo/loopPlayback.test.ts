import { Observable } from "@babylonjs/core/Misc/observable.js";
import { describe, expect, it } from "vitest";
import { startDancer, yuremono } from "../../scenes/harness/runtimes.js";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { loopPlayback } from "../../demo/show/loopPlayback.js";
import { play, ponytail } from "../support/rigs.js";

const FRAMES = 30;

/** Like a media element, it tells of a pause later. */
class Song {
  duration = FRAMES / 30;
  currentTime = 0;
  paused = true;
  onDurationChangedObservable = new Observable();
  onPlaybackRateChangedObservable = new Observable();
  onPlayObservable = new Observable();
  onPauseObservable = new Observable();
  onSeekObservable = new Observable();
  _setPlaybackRateWithoutNotify() {}
  _setCurrentTimeWithoutNotify(time) {
    this.currentTime = time;
  }
  async play() {
    this.paused = false;
    this.onPlayObservable.notifyObservers();
  }
  pause() {
    this.paused = true;
    queueMicrotask(() => this.onPauseObservable.notifyObservers());
  }
}

async function looping() {
  const { runtime, frame } = await startDancer(yuremono(), {
    model: writePmx({ bones: [{ name: "センター" }] }),
    motion: writeVmd({ boneKeys: [{ bone: "センター", frame: FRAMES, position: [1, 0, 0] }] }),
  });
  runtime.pauseAnimation();
  loopPlayback(runtime);
  return { runtime, frame };
}

const aMoment = () => new Promise(setImmediate);

describe("a looping show", () => {
  it("starts again when its music ends in the same frame as its motion", async () => {
    const { runtime, frame } = await looping();
    const song = new Song();
    await runtime.setAudioPlayer(song);
    await runtime.playAnimation();
    song.currentTime = song.duration;
    frame();
    await aMoment();
    expect([runtime.isAnimationPlaying, runtime.currentFrameTime, song.paused]).toEqual([true, 0, false]);
  });

  it("lets the hair swing on through the seam", async () => {
    const boneKeys = [0, 3, 0].map((x, i) => ({ bone: "head", frame: (i * FRAMES) / 2, position: [x, 0, 0] }));
    const { runtime, frame, bone } = await play(ponytail(), { motion: writeVmd({ boneKeys }) });
    runtime.pauseAnimation();
    loopPlayback(runtime);
    await runtime.playAnimation();
    const places = [];
    for (let step = 0; step < 2 * FRAMES + 15; step++) {
      frame();
      await aMoment();
      places.push(bone("tip").worldMatrix[12]);
    }
    const jerks = places.slice(2).map((x, i) => Math.abs(x - 2 * places[i + 1] + places[i]));
    expect(runtime.currentFrameTime).toBeLessThan(10);
    expect(Math.max(...jerks.slice(-25))).toBeLessThan(2 * Math.max(...jerks.slice(10, -25)));
  });

  it("stays paused when the timeline is dragged to the end", async () => {
    const { runtime } = await looping();
    await runtime.playAnimation();
    runtime.pauseAnimation();
    await runtime.seekAnimation(FRAMES, true);
    await aMoment();
    expect([runtime.isAnimationPlaying, runtime.currentFrameTime]).toEqual([false, FRAMES]);
  });
});
