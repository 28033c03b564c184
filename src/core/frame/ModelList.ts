import type { IMmdRuntimeAnimatable } from "babylon-mmd/esm/Runtime/IMmdRuntimeAnimatable.js";
import type { MmdWorkerModel } from "../../babylon/model/MmdWorkerModel.js";
import { type Content, FRAME_RATE } from "./Timeline.js";

/** After a leap of more frames than this, the old sway has nothing to do with the new pose. */
const FAR_JUMP = 2 * FRAME_RATE;

/** After a leap of more frames than this, the same holds if the pose has changed much. */
const NEAR_JUMP = FRAME_RATE / 2;

/** The same for a seek, which no slow device makes in every frame. Export at 10 frames a second still stays under it. */
const NEAR_SEEK = 3.5;

/** The models and animatables that a runtime plays. */
export class ModelList implements Content {
  readonly models: MmdWorkerModel[] = [];
  readonly animatables: IMmdRuntimeAnimatable[] = [];
  /** A copy of `models` that is replaced and never changed, so that a hook may add or destroy one in mid-frame. */
  current: readonly MmdWorkerModel[] = [];
  resetsPhysics = true;
  readonly #audioDuration: () => number;

  constructor(audioDuration: () => number) {
    this.#audioDuration = audioDuration;
  }

  add(model: MmdWorkerModel): void {
    model._onSwap = () => (this.resetsPhysics ? model._frame.noteLeap() : model._frame.upset());
    this.models.push(model);
    this.current = [...this.models];
  }

  remove(model: MmdWorkerModel): void {
    this.models.splice(this.models.indexOf(model), 1);
    this.current = [...this.models];
  }

  duration(): number {
    const motions = this.models.map(({ currentAnimation }) => currentAnimation?.animation.endFrame ?? 0);
    return Math.max(
      this.#audioDuration(),
      ...motions,
      ...this.animatables.map((animatable) => animatable.animationFrameTimeDuration),
    );
  }

  sample(frameTime: number): void {
    for (const model of this.current) model.currentAnimation?.animate(frameTime);
    this.animateOthers(frameTime);
  }

  animateOthers(frameTime: number): void {
    for (let i = 0; i < this.animatables.length; i++) this.animatables[i].animate(frameTime);
  }

  restart(): void {
    if (this.resetsPhysics) this.initializePhysics(false);
  }

  jump(distance: number, isSeek: boolean): void {
    if (!this.resetsPhysics || !(distance > (isSeek ? NEAR_SEEK : NEAR_JUMP))) return;
    if (distance > FAR_JUMP) this.initializePhysics(true);
    else for (const model of this.models) if (model.currentAnimation) model._frame.noteLeap();
  }

  /** The motion has stopped, started or skipped. */
  upset(): void {
    for (let i = 0; i < this.models.length; i++) this.models[i]._frame.upset();
  }

  initializePhysics(onlyAnimated: boolean): void {
    for (const model of this.models) if (!onlyAnimated || model.currentAnimation) model.initializePhysics();
  }
}
