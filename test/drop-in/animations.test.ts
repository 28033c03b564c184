import "@babylonjs/core/Animations/animatable.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import {
  MmdModelAnimationContainer,
  MmdModelAnimationContainerBezierBuilder,
  MmdModelAnimationContainerHermiteBuilder,
  MmdModelAnimationContainerSampleBuilder,
} from "babylon-mmd/esm/Loader/Animation/mmdModelAnimationContainer.js";
import { BvmdConverter } from "babylon-mmd/esm/Loader/Optimized/bvmdConverter.js";
import { BvmdLoader } from "babylon-mmd/esm/Loader/Optimized/bvmdLoader.js";
import { VpdLoader } from "babylon-mmd/esm/Loader/vpdLoader.js";
import "babylon-mmd/esm/Runtime/Animation/bezierAnimation.js";
import { MmdAnimationSpan, MmdCompositeAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdCompositeAnimation.js";
import "babylon-mmd/esm/Runtime/Animation/mmdCompositeRuntimeModelAnimation.js";
import "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimationContainer.js";
import { MmdWasmAnimation } from "babylon-mmd/esm/Runtime/Optimized/Animation/mmdWasmAnimation.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { TrackSampler } from "../../src/core/animation/TrackSampler.js";
import { PIGTAIL, PUPPET, nod, turn, wave, wriggle } from "./rigs.js";
import { RUNTIMES, boneOf, bulletWasm, expectSame, openApp, positionOf } from "./scenario.js";

const contain = (motion, Builder = MmdModelAnimationContainerBezierBuilder) =>
  new MmdModelAnimationContainer(motion, new Builder());

function compose(...spans) {
  const composite = new MmdCompositeAnimation("composite");
  for (const span of spans) composite.addSpan(span instanceof MmdAnimationSpan ? span : new MmdAnimationSpan(span));
  return composite;
}

function loadPose(scene, bones) {
  const entries = bones.map((bone, i) => `Bone${i}{${bone}\n0,0.5,0;\n${turn(0.1, 0.2, 0.3)};\n}\n`);
  const text = `Vocaloid Pose Data file\n\nmodel.osm;\n${bones.length};\n\n${entries.join("\n")}\nMorph0{smile\n0.5;\n}\n`;
  return new VpdLoader(scene).loadFromBuffer("pose", new TextEncoder().encode(text).buffer);
}

function watch(app, model, frames) {
  app.render(frames, () => {
    app.notePose(model);
    app.note("weights", model.morph.getMorphWeights(), model.ikSolverStates, app.runtime.animationFrameTimeDuration);
  });
}

describe("every kind of animation plays as under MmdRuntime", () => {
  const KINDS = {
    VMD: (motion) => motion,
    BVMD: (motion, app) => new BvmdLoader(app.scene).loadFromBuffer("bvmd", BvmdConverter.Convert(motion)),
    VPD: (_, app) => loadPose(app.scene, ["arm", "legIk"]),
    MmdWasmAnimation: async (motion, app) => new MmdWasmAnimation(motion, await bulletWasm(), app.scene),
    "a Bézier container": (motion) => contain(motion),
    "a Hermite container": (motion) => contain(motion, MmdModelAnimationContainerHermiteBuilder),
    "a sampled container": (motion) => contain(motion, MmdModelAnimationContainerSampleBuilder),
    "a composite that blends, fades and leaves a gap": async (motion, app) => {
      const fading = new MmdAnimationSpan(await app.motion(wave(2)), 0, 10, 3, 0.7);
      fading.easeInFrameTime = fading.easeOutFrameTime = 3;
      return compose(new MmdAnimationSpan(motion, 0, 8), fading, new MmdAnimationSpan(contain(motion), 0, 5, 16));
    },
  };

  it.each(Object.keys(KINDS))("%s", async (kind) => {
    const notes = await expectSame(async (app) => {
      const model = await app.model(PUPPET);
      await app.play(model, await KINDS[kind](await app.motion(wave()), app));
      app.clock.deltaTime = 45;
      watch(app, model, 17);
    });
    expect(notes.find(({ label }) => label === "arm").values[0]).toBeLessThan(0.999);
  });

  it("Babylon animation groups, two at once", async () => {
    const notes = await expectSame(async (app) => {
      const model = await app.model(PUPPET);
      const { boneKeys, morphKeys } = wave();
      // A bone morph would show a frame sooner here: see morphs.test.ts.
      const smile = morphKeys.filter(({ morph }) => morph === "smile");
      for (const def of [{ boneKeys, morphKeys: smile }, { boneKeys: wriggle(["hand", "late"]) }])
        contain(await app.motion(def))
          .createAnimationGroup(model)
          .play(true);
      watch(app, model, 10);
    });
    expect(notes.at(-1).values[0]).toBeGreaterThan(0.1);
  });

  it("a retargeted motion", () =>
    expectSame(async (app) => {
      const model = await app.model(PUPPET);
      await app.play(model, await app.motion(wave()), { hand: "arm", arm: "nothing", shrug: "smile" });
      watch(app, model, 3);
    }));

  it("several on one model, switched, removed and destroyed", () =>
    expectSame(async (app) => {
      const model = await app.model(PUPPET);
      app.noteEvents();
      model.onAnimationDurationChangedObservable.add((frames) => app.note("model duration", frames));
      const first = await app.motion({ ...wave(), propertyKeys: [{ frame: 0, ik: { legIk: false } }] });
      const second = await app.motion({ boneKeys: wriggle(["hand"], { frames: 30 }) });
      const handles = [first, second, contain(first)].map((motion) => model.createRuntimeAnimation(motion));
      await app.runtime.playAnimation();
      for (const handle of [...handles, handles[0], handles[0], null, handles[1]]) {
        model.setRuntimeAnimation(handle);
        watch(app, model, 2);
      }
      for (const handle of [...handles, handles[0]]) {
        app.note(
          "destroyed",
          model.destroyRuntimeAnimation(handle),
          model.runtimeAnimations.size,
          !model.currentAnimation,
        );
        watch(app, model, 1);
      }
      expect(() => model.setRuntimeAnimation(handles[0])).toThrow(/handle/);
    }));

  it("one motion on two models, of which one leaves", () =>
    expectSame(async (app) => {
      const motion = await app.motion(wave());
      const models = [await app.model(PUPPET), await app.model(PUPPET)];
      for (const model of models) await app.play(model, motion);
      app.runtime.destroyMmdModel(models[0]);
      await app.dancer(PUPPET, wave(3));
      watch(app, models[1], 3);
    }));

  it("keys edited in place and bound again while the first binding lives", () =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      const { animation } = model.currentAnimation;
      animation.movableBoneTracks[0].positions.fill(2);
      await app.play(model, animation);
      watch(app, model, 2);
    }));
});

describe("a motion from before MMD had physics switches", () => {
  const WRAPPERS = { "on its own": (motion) => motion, "in a container": contain, "in a composite": compose };

  async function swings(app, animation, options) {
    const model = await app.model(PIGTAIL);
    await app.play(model, animation, undefined, options);
    app.render(40);
    return positionOf(model, "end").y < 9;
  }

  describe.each(Object.entries(WRAPPERS))("%s", (_, wrap) => {
    it("keeps its physics, which it loses under MmdRuntime", async () => {
      const results = [];
      for (const name of RUNTIMES) {
        const app = await openApp(name, { physics: true });
        results.push(await swings(app, wrap(await app.motion(nod("legacy")))));
      }
      expect(results).toEqual([false, true]);
    });

    it("obeys physicsSwitches over the guess, both ways", async () => {
      const app = await openApp(undefined, { physics: true });
      const old = wrap(await app.motion(nod("legacy")));
      const deliberate = wrap(await app.motion(hairOff()));
      expect(await swings(app, old, { physicsSwitches: true })).toBe(false);
      expect(await swings(app, deliberate)).toBe(false);
      expect(await swings(app, deliberate, { physicsSwitches: false })).toBe(true);
    });
  });

  const hairOff = () => ({ boneKeys: nod().boneKeys.map((key) => ({ ...key, physics: key.bone === "head" })) });

  it("is judged apart from a composite's other spans, also when added later", async () => {
    const app = await openApp(undefined, { physics: true });
    const composite = compose(new MmdAnimationSpan(await app.motion(hairOff()), 0, 2));
    const model = await app.model(PIGTAIL);
    app.runtime.setManualAnimationDuration(100);
    await app.play(model, composite);
    composite.addSpan(new MmdAnimationSpan(await app.motion(nod("legacy")), 0, 50, 3));
    app.render(2);
    expect([...model.rigidBodyStates]).toEqual([1, 0, 0]);
    app.render(10);
    expect([...model.rigidBodyStates]).toEqual([1, 1, 1]);
    app.runtime.destroyMmdModel(model);
    expect(composite.onSpanAddedObservable.hasObservers()).toBe(false);
  });

  it("keeps its physics in an animation group, while a newer motion's switches are obeyed there", async () => {
    const heightAfter = async (keys) => {
      const app = await openApp(undefined, { physics: true });
      const model = await app.model(PIGTAIL);
      contain(await app.motion(keys))
        .createAnimationGroup(model)
        .play();
      app.render(15);
      expect(model.rigidBodyStates[1]).toBe(0);
      return positionOf(model, "end").y;
    };
    expect(await heightAfter(nod("legacy"))).toBeLessThan((await heightAfter(hairOff())) - 1);
  });

  it("includes a VPD pose, whose keys all load as off", async () => {
    const app = await openApp(undefined, { physics: true });
    const model = await app.model(PIGTAIL);
    await app.play(model, loadPose(app.scene, ["head", "hair"]));
    app.render(1);
    expect(boneOf(model, "hair").linkedBone.position.y).toBe(0.5);
    expect([...model.rigidBodyStates]).toEqual([1, 1, 1]);
  });
});

describe("an animation's own dispose", () => {
  const KINDS = { "a motion": (motion) => motion, "a container": contain, "a composite": compose };

  it.each(Object.keys(KINDS))("of %s does what destroyRuntimeAnimation does under MmdRuntime", (kind) =>
    expectSame(async (app) => {
      const model = await app.model(PUPPET);
      const animation = KINDS[kind](await app.motion(wave()));
      const handles = [0, 1].map(() => model.createRuntimeAnimation(animation));
      const bound = handles.map((handle) => model.runtimeAnimations.get(handle));
      model.setRuntimeAnimation(handles[1]);
      await app.runtime.playAnimation();
      watch(app, model, 2);
      // The idle one, the one that plays, and that again.
      for (const i of [0, 1, 1]) {
        if ("threading" in app.runtime) bound[i].dispose();
        else model.destroyRuntimeAnimation(handles[i]);
        app.note("left", model.runtimeAnimations.size, !model.currentAnimation);
        watch(app, model, 2);
      }
    }),
  );

  it("frees the kernel's copy of the keys, also from a hook", async () => {
    const app = await openApp();
    const model = await app.dancer(PUPPET, wave());
    const freed = vi.spyOn(TrackSampler.prototype, "dispose");
    onTestFinished(() => freed.mockRestore());
    model.addPoseHook(() => model.currentAnimation?.dispose());
    app.render(2);
    expect([freed.mock.calls.length, model.runtimeAnimations.size]).toEqual([1, 0]);
  });
});

describe("a rest matrix that is set after the model was made counts as under MmdRuntime", () => {
  const follower = { name: "follower", parent: "root", append: { from: "finger", ratio: 0.5, move: true } };
  const LIMBER = { ...PUPPET, bones: [...PUPPET.bones, follower] };

  /** Moves the rest positions of a keyed bone, an IK goal, an IK link, an append's source and a plain bone. */
  function stretch(model, length) {
    for (const name of ["arm", "legIk", "knee", "finger", "hand"]) {
      const { linkedBone } = boneOf(model, name);
      linkedBone.setRestMatrix(linkedBone.getRestMatrix().multiply(Matrix.Translation(length, -length, 0)));
    }
  }

  it.each([
    ["a motion", (motion) => motion],
    ["a container", contain],
    ["a composite", compose],
  ])("while %s plays, and when it is taken away", (_, wrap) =>
    expectSame(async (app) => {
      const model = await app.model(LIMBER);
      await app.play(model, wrap(await app.motion(wave())));
      for (const length of [0, 0.3, -0.1]) {
        stretch(model, length);
        watch(app, model, 2);
      }
      stretch(model, 0.2);
      model.setRuntimeAnimation(null);
      watch(app, model, 2);
    }),
  );

  it("without a motion, and when the bones are then returned to rest", () =>
    expectSame(async (app) => {
      const model = await app.model(LIMBER);
      stretch(model, 0.3);
      watch(app, model, 2);
      model.skeleton.returnToRest();
      watch(app, model, 2);
    }));

  it("except that one that is not finite is passed over", async () => {
    const app = await openApp();
    const [model, twin] = [await app.dancer(LIMBER, wave()), await app.dancer(LIMBER, wave())];
    stretch(model, NaN);
    app.render(2);
    expect(model.worldTransformMatrices).toEqual(twin.worldTransformMatrices);
  });
});
