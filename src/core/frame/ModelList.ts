import { FAR_LEAP, NEAR_LEAP, NEAR_SEEK } from "../rig/tolerances.js";
import type { Model } from "./Model.js";
import type { ModelFrame } from "./ModelFrame.js";
import { FRAME_RATE, type TimelineTarget } from "./Timeline.js";

/** Something other than a model that the timeline plays, such as a camera. */
export interface Animatable {
  /** The length of its animation, in frames. */
  readonly animationFrameTimeDuration: number;
  animate(frameTime: number): void;
}

/** The models and animatables that a runtime plays. */
export class ModelList implements TimelineTarget {
  /** The models, in a list that is replaced and never changed, so that a hook may add or destroy one in mid-frame. */
  models: readonly Model[] = [];
  /** The `frame` of each of `models`. */
  modelFrames: readonly ModelFrame[] = [];
  readonly animatables: Animatable[] = [];
  /** Whether playing from frame 0, or a far leap, resets physics. */
  resetsPhysics = true;
  readonly #audioDuration: () => number;

  constructor(audioDuration: () => number) {
    this.#audioDuration = audioDuration;
  }

  add(model: Model): void {
    model.onMotionChange = () =>
      this.resetsPhysics ? model.physics?.rig.reportLeap() : model.physics?.rig.reportPoseReplaced();
    this.#setModels([...this.models, model]);
  }

  remove(model: Model): void {
    this.#setModels(this.models.filter((other) => other !== model));
  }

  duration(): number {
    return Math.max(
      this.#audioDuration(),
      ...this.models.map(({ motion }) => motion?.duration() ?? 0),
      ...this.animatables.map((animatable) => animatable.animationFrameTimeDuration),
    );
  }

  /** For a forced seek. As in babylon-mmd, what a replaced motion left behind is cleared only by a frame that plays. */
  sample(frameTime: number): void {
    for (const model of this.models) model.motion?.sample(frameTime);
    this.sampleAnimatables(frameTime);
  }

  sampleAnimatables(frameTime: number): void {
    for (let i = 0; i < this.animatables.length; i++) this.animatables[i].animate(frameTime);
  }

  restart(): void {
    if (this.resetsPhysics) this.initializePhysics(false);
  }

  jump(distance: number, isSeek: boolean): void {
    if (!this.resetsPhysics || !(distance > (isSeek ? NEAR_SEEK : NEAR_LEAP) * FRAME_RATE)) return;
    if (distance > FAR_LEAP * FRAME_RATE) this.initializePhysics(true);
    else for (const model of this.models) if (model.motion) model.physics?.rig.reportLeap();
  }

  /** Tells every rig that the animation's speed has changed by this share. */
  reportPlaybackSpeedChange(share: number): void {
    for (let i = 0; i < this.models.length; i++) this.models[i].physics?.rig.reportPlaybackSpeedChange(share);
  }

  initializePhysics(onlyAnimated: boolean): void {
    for (const model of this.models) if (!onlyAnimated || model.motion) model.physics?.requestReset();
  }

  #setModels(models: readonly Model[]): void {
    this.models = models;
    this.modelFrames = models.map(({ frame }) => frame);
  }
}
