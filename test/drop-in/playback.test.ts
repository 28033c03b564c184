import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import "babylon-mmd/esm/Runtime/Animation/mmdRuntimeCameraAnimation.js";
import { MmdCamera } from "babylon-mmd/esm/Runtime/mmdCamera.js";
import { MmdPlayerControl } from "babylon-mmd/esm/Runtime/Util/mmdPlayerControl.js";
import { Window } from "happy-dom";
import { describe, expect, it } from "vitest";
import { FakePlayer } from "./FakePlayer.js";
import { PUPPET, seeded, wave } from "./rigs.js";
import { expectSame, openApp } from "./scenario.js";

const EXACT = { tolerance: 1e-9 };

describe("without audio, as under MmdRuntime", () => {
  it("plays, pauses, seeks and stops at the end, with the same events and poses", () =>
    expectSame(async (app) => {
      const { runtime } = app;
      app.noteEvents();
      const model = await app.dancer(PUPPET, wave());
      const watch = (frames) => app.render(frames, () => app.notePose(model));
      watch(3);
      runtime.pauseAnimation();
      watch(1);
      for (const [frame, evaluates] of [
        [12, false],
        [7.5, true],
        [-5, true],
        [99, true],
        [17, undefined],
      ]) {
        await runtime.seekAnimation(frame, evaluates);
        watch(1);
      }
      await runtime.playAnimation();
      await runtime.playAnimation();
      watch(9);
      app.noteState("end");
    }));

  it("loops when an observer of the pause seeks and plays", () =>
    expectSame(async (app) => {
      app.noteEvents();
      const model = await app.dancer(PUPPET, wave(1, 4));
      app.runtime.onPauseAnimationObservable.add(() => {
        void app.runtime.seekAnimation(0, true);
        void app.runtime.playAnimation();
      });
      app.render(20, () => app.notePose(model));
    }));

  it.each([0, 0.25, 3, -1])("runs at a timeScale of %d", (timeScale) =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      app.noteEvents();
      await app.runtime.seekAnimation(2, false);
      app.runtime.timeScale = timeScale;
      app.render(15, () => app.notePose(model));
    }),
  );

  it("holds a manual duration until it is given up", () =>
    expectSame(async (app) => {
      app.noteEvents();
      app.runtime.setManualAnimationDuration(null);
      app.runtime.setManualAnimationDuration(3);
      await app.dancer(PUPPET, wave());
      app.render(8);
      app.runtime.setManualAnimationDuration(null);
      app.note("seconds", app.runtime.animationDuration);
    }, EXACT));

  it("keeps playing, and keeps its duration, when the only model is swapped for another", () =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      app.noteEvents();
      app.runtime.destroyMmdModel(model);
      app.render(2);
      await app.dancer(PUPPET, wave(2, 10));
      app.render(2);
    }, EXACT));

  it("runs no frames once it is unregistered, and one for each render however often it was registered", () =>
    expectSame(async (app) => {
      await app.dancer(PUPPET, wave());
      app.noteEvents();
      app.runtime.register(app.scene);
      app.render(2);
      app.runtime.unregister(app.scene);
      app.render(2);
      app.runtime.register(app.scene);
      app.render(1);
    }, EXACT));

  it("moves an MmdCamera and other animatables after the models and before the tick", () =>
    expectSame(async (app) => {
      const { runtime } = app;
      app.noteEvents();
      const model = await app.dancer(PUPPET, wave());
      const camera = new MmdCamera("mmd", new Vector3(0, 10, 0), app.scene);
      const probe = {
        animationFrameTimeDuration: 25,
        onAnimationDurationChangedObservable: null,
        animate: (frame) => app.note("animate", frame, model.runtimeBones[1].worldMatrix, camera.distance, camera.fov),
      };
      app.note("added", runtime.addAnimatable(camera), runtime.addAnimatable(camera), runtime.addAnimatable(probe));
      const flight = await app.motion({ cameraKeys: [{ frame: 0 }, { frame: 40, distance: -10, fov: 50 }] });
      camera.setRuntimeAnimation(camera.createRuntimeAnimation(flight));
      app.render(3);
      await runtime.seekAnimation(30, true);
      app.note(
        "removed",
        runtime.removeAnimatable(camera),
        runtime.removeAnimatable(camera),
        runtime.animatables.length,
      );
      camera.setRuntimeAnimation(null);
      app.render(1);
    }));
});

describe("when the runtime stops observing in the middle of an event", () => {
  it("the app's next observer of the scene's disposal still runs", async () => {
    const app = await openApp();
    let hasRun = false;
    app.scene.onDisposeObservable.add(() => (hasRun = true));
    app.scene.dispose();
    expect(hasRun).toBe(true);
  });

  it("the app's next observer of the frame still runs", () =>
    expectSame(async (app) => {
      await app.dancer(PUPPET, wave());
      app.scene.onBeforeAnimationsObservable.add(() => app.note("next"));
      app.runtime.onAnimationTickObservable.add(() => app.runtime.unregister(app.scene));
      app.render(1);
    }));
});

describe("with audio, as under MmdRuntime", () => {
  async function sing(app, seconds) {
    app.noteEvents();
    const audio = new FakePlayer(seconds, app.note);
    await app.runtime.setAudioPlayer(audio);
    await app.dancer(PUPPET, wave(1, 90));
    return audio;
  }

  it("drifts towards audio that is a little off, and jumps to audio that is far off", async () => {
    const notes = await expectSame(async (app) => {
      const audio = await sing(app, 5);
      for (const lead of [0, 0.2, -0.4, 1]) {
        audio.pass(lead);
        app.render(4, () => audio.pass(1 / 60));
      }
    }, EXACT);
    expect(notes.at(-1).values[2]).toBeCloseTo(0.8 + 15 / 60, 1);
  });

  it.each([0.2, 4])("plays to the end of the longer of a 3 s motion and %d s of audio", (seconds) =>
    expectSame(async (app) => {
      const audio = await sing(app, seconds);
      app.clock.deltaTime = 100;
      app.render(45, () => audio.pass(0.1));
      app.noteState("end");
    }, EXACT),
  );

  it("goes on without audio that the browser cannot play, and passes other refusals on", () =>
    expectSame(async (app) => {
      const audio = await sing(app, 5);
      for (const name of ["NotSupportedError", "NotAllowedError"]) {
        app.runtime.pauseAnimation();
        audio.refusal = new DOMException("refused", name);
        await app.runtime.playAnimation().catch((error) => app.note(error.name));
        app.render(1);
      }
    }, EXACT));

  it.each([1, 2, 3, 4])("answers seeded sequence %d of 400 commands with the same events and calls", (seed) =>
    expectSame(async (app) => {
      const { runtime } = app;
      const random = seeded(seed);
      const upTo = (most) => Math.abs(random()) * most;
      let audio = await sing(app, 2);
      const [model] = runtime.models;
      const handles = [null, ...model.runtimeAnimations.keys(), model.createRuntimeAnimation(await app.motion(wave()))];
      const frames = () => app.render(3, () => audio.pass(upTo(0.25)));
      const commands = [
        frames,
        frames,
        () => runtime.playAnimation(),
        () => runtime.playAnimation(),
        () => runtime.pauseAnimation(),
        () => runtime.seekAnimation(upTo(100), random() > 0),
        () => (runtime.timeScale = 0.5 + upTo(1)),
        () => runtime.setManualAnimationDuration(random() > 0.5 ? upTo(100) : null),
        () => runtime.setAudioPlayer(random() > 0.5 ? null : (audio = new FakePlayer(upTo(4), app.note))),
        () => model.setRuntimeAnimation(handles[Math.floor(upTo(3))]),
        () => audio.play(),
        () => audio.pause(),
        () => (audio.currentTime = upTo(audio.duration)),
        () => (audio.playbackRate = 0.5 + upTo(1)),
        () => audio.load(upTo(4)),
      ];
      for (let i = 0; i < 400; i++) {
        const command = Math.floor(upTo(commands.length));
        await commands[command]();
        app.noteState(`command ${command}`);
        app.note("player", runtime.audioPlayer === audio);
      }
    }, EXACT),
  );
});

describe("under MmdPlayerControl", () => {
  it("is played, sought and sped up by the controls, which show the same as under MmdRuntime", async () => {
    const notes = await expectSame(async (app) => {
      const { document } = new Window();
      const canvas = document.body.appendChild(document.createElement("canvas"));
      app.scene.getEngine().getInputElement = () => canvas;
      const control = new MmdPlayerControl(app.scene, app.runtime);
      await app.dancer(PUPPET, wave(1, 90));
      app.noteEvents();
      const [time, speed] = document.querySelectorAll("input");
      const slide = (slider, value) => {
        slider.value = value;
        slider.oninput(new Event("input"));
      };
      const press = () => document.querySelector("button").click();
      for (const action of [press, () => slide(time, "60"), () => slide(speed, "0.5"), press]) {
        action();
        app.render(4);
        app.note("shown", document.body.textContent, time.max, time.value);
      }
      app.noteState("end");
      // The control clears a timer of the page's.
      globalThis.window = globalThis;
      control.dispose();
      delete globalThis.window;
    }, EXACT);
    expect(notes.at(-1).values).toEqual([true, 61, 61 / 30, 90, 0.5]);
  });
});

describe("unlike MmdRuntime", () => {
  it("refuses times that are no numbers, and plays on", async () => {
    const app = await openApp();
    await app.dancer(PUPPET, wave());
    expect(() => app.runtime.setManualAnimationDuration(NaN)).toThrow(/not NaN/);
    expect(() => (app.runtime.timeScale = Infinity)).toThrow(/not Infinity/);
    await expect(app.runtime.seekAnimation(NaN)).rejects.toThrow(/not NaN/);
    await app.runtime.setAudioPlayer(new FakePlayer(NaN));
    app.render(2);
    expect([app.runtime.currentFrameTime, app.runtime.animationFrameTimeDuration]).toEqual([1, 20]);
  });

  it("throws on calls after dispose, except on another dispose", async () => {
    const app = await openApp();
    const model = await app.dancer(PUPPET, wave());
    app.scene.dispose();
    expect(() => app.runtime.beforePhysics(16)).toThrow(/disposed/);
    expect(() => model.setRuntimeAnimation(null)).toThrow(/destroyed/);
    expect(() => app.runtime.dispose()).not.toThrow();
  });
});
