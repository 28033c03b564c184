import { findAncestors } from "../outside/findAncestors.js";
import { FAR_LEAP, NEAR_LEAP, NEAR_SEEK } from "../rig/tolerances.js";
import type { Model } from "./Model.js";
import type { ModelFrame } from "./ModelFrame.js";
import { FRAME_RATE, type TimelineTarget } from "./Timeline.js";

/** Something other than a model that the timeline plays, such as a camera. */
export interface Animatable {
  /** The length of its animation, in frames. */
  readonly animationFrameTimeDuration: number;
  /** What it plays, if it can say. A change drops the checkpoints. */
  readonly currentAnimation?: unknown;
  animate(frameTime: number): void;
}

/**
 * The longest leaps of the playhead, in frames, that no rig has heard of: those that the motions have yet to follow, and
 * those that they have. Playing from frame 0 counts as an infinite one.
 */
export interface PendingLeaps {
  unsampled: number;
  sampled: number;
}

/** The models and animatables that a runtime plays. */
export class ModelList implements TimelineTarget {
  /** The models, in a list that is replaced and never changed, so that a hook may add or destroy one in mid-frame. */
  models: readonly Model[] = [];
  /** The `frame` of each of `models`. */
  modelFrames: readonly ModelFrame[] = [];
  /** The models with an outside parent, each after all that it follows. This list too is replaced and never changed. */
  followers: readonly Model[] = [];
  readonly animatables: Animatable[] = [];
  /** Whether playing from frame 0, or a leap, resets the rigs that it displaces. */
  resetsPhysics = true;
  readonly leaps: PendingLeaps = { unsampled: 0, sampled: 0 };
  readonly #audioDuration: () => number;

  constructor(audioDuration: () => number) {
    this.#audioDuration = audioDuration;
  }

  add(model: Model): void {
    model.onMotionChange = () => this.reportNewSource(model);
    this.#setModels([...this.models, model]);
  }

  remove(model: Model): void {
    this.#setModels(this.models.filter((other) => other !== model));
    for (const follower of this.followers) {
      const { links } = follower.outsideParents;
      if (!links.some(({ parent }) => parent === model)) continue;
      follower.outsideParents.replace(links.filter(({ parent }) => parent !== model));
      this.reportNewSource(follower);
    }
    if (this.followers.length > 0) this.sortFollowers();
  }

  /** Call it after any model's outside parents have changed. */
  sortFollowers(): void {
    const parentsOf = ({ outsideParents }: Model): Model[] => outsideParents.links.map(({ parent }) => parent);
    for (const [model, ancestors] of findAncestors(this.models, parentsOf)) model.outsideParents.ancestors = ancestors;
    const depthOf = ({ outsideParents }: Model): number => outsideParents.ancestors.length;
    this.followers = this.models.filter(depthOf).sort((a, b) => depthOf(a) - depthOf(b));
  }

  /** Tells the rigs of a model and of those that follow it that its pose has a new source: a motion, or an outside parent. */
  reportNewSource(model: Model): void {
    const followers = this.followers.filter(({ outsideParents }) => outsideParents.ancestors.includes(model));
    for (const { physics } of [model, ...followers]) {
      if (this.resetsPhysics) physics?.reportNearLeap();
      else physics?.reportPoseReplaced();
    }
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
    this.noteSampled();
  }

  sampleAnimatables(frameTime: number): void {
    for (let i = 0; i < this.animatables.length; i++) this.animatables[i].animate(frameTime);
  }

  restart(): void {
    if (this.resetsPhysics) this.leaps.unsampled = Infinity;
  }

  jump(distance: number, isSeek: boolean): void {
    if (this.resetsPhysics && distance > (isSeek ? NEAR_SEEK : NEAR_LEAP) * FRAME_RATE)
      this.leaps.unsampled = Math.max(this.leaps.unsampled, distance);
  }

  /** Notes that the motions have been sampled where the playhead is. */
  noteSampled(): void {
    const { leaps } = this;
    leaps.sampled = Math.max(leaps.sampled, leaps.unsampled);
    leaps.unsampled = 0;
  }

  /**
   * Tells the rigs of a leap that this frame's poses show.
   *
   * @param covered A leap of up to this many frames is no more than the frame's own length accounts for.
   */
  reportLeap(covered: number): void {
    const distance = this.leaps.sampled;
    this.leaps.sampled = 0;
    if (distance <= covered) return;
    for (const { motion, physics, outsideParents } of this.models) {
      const isPlayed = !!motion || outsideParents.ancestors.some((ancestor) => ancestor.motion);
      if (distance > FAR_LEAP * FRAME_RATE && (isPlayed || distance === Infinity)) physics?.reportLeap("far");
      else if (isPlayed) physics?.reportNearLeap();
    }
  }

  /** Tells every rig that the animation's speed has changed by this share. */
  reportPlaybackSpeedChange(share: number): void {
    for (let i = 0; i < this.models.length; i++) this.models[i].physics?.reportPlaybackSpeedChange(share);
  }

  initializePhysics(onlyAnimated: boolean): void {
    for (const model of this.models) if (!onlyAnimated || model.motion) model.restart();
  }

  #setModels(models: readonly Model[]): void {
    this.models = models;
    this.modelFrames = models.map(({ frame }) => frame);
  }
}
