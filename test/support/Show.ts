// A runtime with dancers on it, and the rough things that apps do to one. Nothing here needs a test runner.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { FRAME, createHeadless, loadModel, loadMotion } from "../../scenes/harness/headless.js";
import { Garment } from "../../src/entries/cloth.js";
import { Gaze, MmdWorkerRuntime } from "../../src/entries/index.js";

export class Show {
  /** Each has a `mesh`, and while it is on stage a `model` and perhaps a `garment`. */
  dancers = [];
  errors = [];
  /** Milliseconds. */
  frameLength = FRAME;
  /** The rate (rad/s) at which every root turns. */
  spin = 0;
  snapshot;
  grip;
  hand;
  terrain;
  /** Runs after every frame. */
  onFrame = () => {};

  /**
   * @param cast The `model` of each dancer as bytes, with the `extension` of its file and any `garment` options.
   * @param motions As bytes.
   */
  static async open(cast, motions, threading = "inline", profile = "babylon-mmd") {
    const { scene } = createHeadless();
    const runtime = await MmdWorkerRuntime.create(scene, { threading, maxWorkers: 1, profile });
    const show = Object.assign(new Show(), { scene, runtime });
    runtime.onErrorObservable.add((error) => show.errors.push(error));
    show.motions = await Promise.all(motions.map((motion) => loadMotion(scene, motion)));
    for (const { model, extension, garment } of cast)
      show.dancers.push({ mesh: await loadModel(scene, model, extension), outfit: garment });
    show.enter(show.dancers[0]);
    await runtime.playAnimation();
    return show;
  }

  get onStage() {
    return this.dancers.filter(({ model }) => model);
  }

  enter(dancer, buildPhysics = {}) {
    const model = this.runtime.createMmdModel(dancer.mesh, { trimMetadata: false, buildPhysics });
    Object.assign(dancer, { model, motions: this.motions.map((motion) => model.createRuntimeAnimation(motion)) });
    model.setRuntimeAnimation(dancer.motions[0]);
    this.dress(dancer);
  }

  leave(dancer) {
    this.runtime.destroyMmdModel(dancer.model);
    dancer.model = dancer.swaying = dancer.garment = undefined;
  }

  dress(dancer) {
    dancer.garment = dancer.outfit && new Garment(dancer.model, dancer.outfit);
  }

  async frame(milliseconds = this.frameLength) {
    this.#turn(milliseconds);
    await this.runtime.stepAsync(milliseconds);
    this.onFrame();
  }

  /** A frame that does not wait. In `transfer` mode, no result can arrive between two of these. */
  hastyFrame() {
    this.#turn(this.frameLength);
    this.runtime.beforePhysics(this.frameLength);
    this.runtime.afterPhysics();
    this.onFrame();
  }

  close() {
    this.scene.getEngine().dispose();
  }

  #turn(milliseconds) {
    for (const { mesh } of this.dancers) mesh.rotation.y += (this.spin * milliseconds) / 1000;
  }
}

const SETTING_RANGES = [
  ["weight", 0, 1],
  ["stiffness", 0, 1],
  ["damping", 0, 1],
  ["gravityScale", -1, 2],
  ["windResponse", 0, 4],
  ["rootMotion", 0, 1],
] as const;

const isAtOrBelow = (bone, top) => !!bone && (bone === top || isAtOrBelow(bone.parentBone, top));

const OUT_OF_REACH = new Vector3(0, 50_000, 0);

const toDancer = (upset) => (show, dice) => upset(dice.pick(show.onStage), dice, show);

/** Each takes a show and dice. Their outcome does not depend on the threading mode. */
export const UPSETS = {
  teleport: toDancer(({ mesh }, dice) => {
    mesh.position.copyFrom(dice.vector(dice.pick([30, 300, 10_000])));
    mesh.rotation.y = dice.between(-3, 3);
  }),
  scale: toDancer(({ mesh }, dice) => mesh.scaling.setAll(dice.pick([0.08, 1, 1, 10]))),
  spin: (show, dice) => (show.spin = dice.pick([0, 0, 0, 1, -3, 6])),
  nearSeek: ({ runtime }, dice) => runtime.seekAnimation(runtime.currentFrameTime + dice.between(-45, 45), true),
  farSeek: ({ runtime }, dice) => runtime.seekAnimation(dice.between(0, runtime.animationFrameTimeDuration), true),
  loop: ({ runtime }) => runtime.seekAnimation(0, true).then(() => runtime.playAnimation()),
  swapMotion: toDancer(({ model, motions }, dice) => model.setRuntimeAnimation(dice.pick(motions))),
  playClip: toDancer(({ model }, dice, { motions }) => {
    const motion = dice.pick(motions);
    model.play(motion, {
      layer: dice.whole(0, 2),
      fade: dice.pick([0, 100, 500]),
      loop: dice.chance(0.3),
      seamBlend: dice.pick([0, 300]),
      weight: dice.pick([1, 1, 0.5]),
      additive: dice.chance(0.2),
      startTime: dice.between(0, (1000 * motion.endFrame) / 30),
      mask: dice.chance(0.5) ? undefined : { bones: [dice.pick(model.runtimeBones).name] },
    });
  }),
  changeClip: toDancer(({ model }, dice) => {
    const clip = dice.pick(model.clips);
    if (!clip || dice.chance(0.5)) return clip?.stop(dice.pick([0, 300]));
    Object.assign(clip, { time: dice.between(0, clip.duration), speed: dice.pick([0, 1, 2, -1]) });
  }),
  emptyFrame: (show) => show.frame(0),
  hugeFrame: (show, dice) => show.frame(dice.pick([150, 1500, 60_000])),
  frameRate: (show, dice) => (show.frameLength = 1000 / dice.pick([30, 50, 60, 60, 60, 90, 144, 240])),
  wind({ runtime }, dice) {
    runtime.physics.wind = dice.chance(0.5) ? null : { velocity: dice.vector(8), gust: dice.between(0, 1) };
  },
  floor: ({ runtime }, dice) => (runtime.physics.groundHeight = dice.pick([null, null, 0, -1])),
  push: toDancer(({ model, mesh }, dice) => {
    const body = dice.pick(model.bodies);
    body?.applyImpulse(dice.vector(20 * body.mass * mesh.scaling.y));
  }),
  /** Lays a slope below a dancer, or takes it away. */
  terrain: toDancer(({ mesh }, dice, show) => {
    show.terrain?.remove();
    const shapes = [{ kind: "mesh", positions: [-30, 0, -30, 30, 2, -30, 0, 1, 30], indices: [0, 1, 2] }];
    const position = mesh.position.subtractFromFloats(0, 3, 0);
    show.terrain = dice.chance(0.6) ? show.runtime.addScenery({ shapes, position }) : undefined;
  }),
  /** A hand leaps to a dancer's side, passes behind it, and leaps away. */
  stroke: toDancer(async ({ mesh }, dice, show) => {
    const unit = Math.min(...show.onStage.map((dancer) => Math.abs(dancer.mesh.scaling.y)));
    const hand = show.runtime.addScenery({ shapes: [{ kind: "sphere", radius: 0.6 * unit }], position: OUT_OF_REACH });
    const start = mesh.position.add(new Vector3(-4, dice.between(6, 15), 3).scale(Math.abs(mesh.scaling.y)));
    try {
      for (let frame = 0; frame < 20; frame++) {
        hand.moveTo(start.addInPlaceFromFloats(0.4 * unit, 0, 0));
        await show.frame(FRAME);
      }
    } finally {
      show.hand?.remove();
      (show.hand = hand).moveTo(OUT_OF_REACH);
    }
  }),
  outsideParent: toDancer(({ model }, dice, { onStage }) => {
    const [bone] = model.runtimeBones;
    const other = dice.pick(onStage).model;
    other.setOutsideParent(other.runtimeBones[0], null);
    if (other !== model) model.setOutsideParent(bone, dice.pick(other.runtimeBones));
  }),
  grab: toDancer(async ({ model, mesh }, dice, show) => {
    show.grip?.release();
    const body = dice.pick(model.bodies);
    if (!body || dice.chance(0.3)) return;
    const place = new Vector3();
    body.readPose(place, new Quaternion());
    const away = dice.vector(3 * mesh.scaling.y);
    show.grip = await show.runtime.grab(place.add(away), place.scale(0).subtract(away));
    show.grip?.moveTo(place.add(away));
  }),
  pausePlayback: ({ runtime }) => (runtime.isAnimationPlaying ? runtime.pauseAnimation() : runtime.playAnimation()),
  pauseModel: toDancer(({ model }, dice) => (model.isPaused = dice.chance(0.3))),
  reset: toDancer(({ model }) => model.initializePhysics()),
  slowMotion({ runtime }, dice) {
    runtime.timeScale = dice.pick([1, 1, 1, 0.25, 2]);
    runtime.physics.followsTimeScale = dice.chance(0.5);
  },
  look: toDancer((dancer, dice) => {
    const options = { target: dancer.mesh.position.add(dice.vector(30)), keepMotion: dice.between(0, 1), blinks: true };
    if (dancer.gaze?.model === dancer.model) dancer.gaze.set(options);
    else if (dancer.model.runtimeBones.some(({ name }) => name === "頭"))
      dancer.gaze = Object.assign(new Gaze(dancer.model, { ...options, seed: 1 }), { model: dancer.model });
  }),
  switchBodies: toDancer(({ model }, dice) => model.rigidBodyStates.fill(dice.pick([0, 1, 1]))),
  /** A second's walk, whose root moves in every other frame. */
  tickedWalk: toDancer(async ({ mesh }, dice, show) => {
    const stride = dice.vector(0.4 * mesh.scaling.y);
    for (let frame = 0; frame < 60; frame++) {
      if (frame % 2 === 0) mesh.position.addInPlace(stride);
      await show.frame(FRAME);
    }
  }),
  async scrub(show, dice) {
    for (let left = dice.whole(1, 3); left > 0; left--) await show.runtime.simulateTo(dice.between(0, 100));
    show.onFrame();
  },
  async exportFrames(show, dice) {
    const { runtime } = show;
    const [start, length] = [dice.between(0, runtime.animationFrameTimeDuration), dice.pick([1000 / 30, 100, 200])];
    runtime.pauseAnimation();
    runtime.initializeAllMmdModelsPhysics(false);
    for (let frame = 0; frame < 10; frame++) {
      await runtime.seekAnimation(start + frame * length * 0.03, true);
      await show.frame(frame && length);
    }
    await runtime.playAnimation();
  },
  enterOrLeave(show, dice) {
    const dancer = dice.pick(show.dancers);
    if (dancer.model) show.leave(dancer);
    else show.enter(dancer);
    if (show.onStage.length === 0) show.enter(dancer);
    show.snapshot = undefined;
  },
  changeClothes: toDancer((dancer, _dice, show) => {
    dancer.garment?.dispose();
    show.dress(dancer);
  }),
  tune: toDancer(({ model, swaying }, dice) => {
    const part = dice.pick([...model.parts, swaying]);
    const [setting, least, most] = dice.pick(SETTING_RANGES);
    const value = () => dice.pick([least, most, dice.between(least, most)]);
    part?.set({ [setting]: dice.chance(0.3) ? [value(), value()] : value() }, { fade: dice.pick([0, 300, 3000]) });
  }),
  /** Lets a hand dangle, or takes that back. */
  sway: toDancer((dancer, _dice, show) => {
    const { model, swaying } = dancer;
    swaying?.dispose();
    const bones = model.runtimeBones.filter(({ name }) => name === "左手首");
    const isFree = (bone) => !model.parts.some((part) => part.bones.some((other) => isAtOrBelow(other, bone)));
    dancer.swaying = !swaying && bones.some(isFree) ? model.createPart({ bones, sway: true }) : undefined;
    show.snapshot = undefined;
  }),
  snapshot: async (show) => (show.snapshot = await show.runtime.snapshot()),
  restore: (show) => show.snapshot && show.runtime.restore(show.snapshot),
};

export const LIVE_UPSETS = {
  ...UPSETS,
  async drag(show, dice) {
    const { runtime } = show;
    for (let left = dice.whole(2, 40); left > 0; left--) {
      await runtime.seekAnimation(runtime.currentFrameTime + dice.between(-20, 30), true);
      show.hastyFrame();
    }
  },
  lateResults(show, dice) {
    for (let left = dice.whole(2, 8); left > 0; left--) show.hastyFrame();
  },
};
