import type { HookEntry, HookList } from "../hooks/HookList.js";
import type { Model } from "./Model.js";
import type { ModelFrame } from "./ModelFrame.js";
import type { ModelList } from "./ModelList.js";

/** A hook's place in its phase. */
interface Turn {
  readonly frame: ModelFrame;
  /** The model's index in the runtime. */
  readonly model: number;
  /** The model, if it has an outside parent. */
  readonly follower: Model | undefined;
  readonly entry: HookEntry;
}

/** One kind of hooks of all models, in the order in which they run. It is sorted again only when any have changed. */
class HookOrder {
  private readonly kind: "poseHooks" | "postSwapHooks";
  private frames: readonly ModelFrame[] = [];
  private followers: readonly Model[] = [];
  private entries: readonly HookList["entries"][] = [];
  private turns: readonly Turn[] = [];

  constructor(kind: "poseHooks" | "postSwapHooks") {
    this.kind = kind;
  }

  turnsOf(frames: readonly ModelFrame[], followers: readonly Model[]): readonly Turn[] {
    let isSame = frames === this.frames && followers === this.followers;
    for (let i = 0; i < frames.length && isSame; i++) isSame = frames[i][this.kind].entries === this.entries[i];
    return isSame ? this.turns : this.sort(frames, followers);
  }

  /** This stands apart, since a function with closures allocates their scope in every call. */
  private sort(frames: readonly ModelFrame[], followers: readonly Model[]): readonly Turn[] {
    this.frames = frames;
    this.followers = followers;
    this.entries = frames.map((frame) => frame[this.kind].entries);
    return (this.turns = frames
      .flatMap((frame, model) => {
        const follower = followers.find((other) => other.frame === frame);
        return this.entries[model].map((entry): Turn => ({ frame, model, follower, entry }));
      })
      .sort((a, b) => (a.entry.order === b.entry.order ? depthOf(a) - depthOf(b) : a.entry.order - b.entry.order)));
  }
}

/** Among hooks of equal order, those of a model run after those of the models that it follows. */
function depthOf({ follower }: Turn): number {
  return follower?.outsideParents.ancestors.length ?? 0;
}

/**
 * Runs the hooks of all models by their order. Each finds the other models' matrices as the hooks before it left them,
 * and each bone with an outside parent on that parent.
 */
export class HookRunner {
  private readonly modelList: ModelList;
  private readonly poseOrder = new HookOrder("poseHooks");
  private readonly postSwapOrder = new HookOrder("postSwapHooks");
  /** The animate phase: its models, how many of them have begun it, and what it samples. */
  private frames: readonly ModelFrame[] = [];
  private begun = 0;
  private frameTime: number | null = null;
  private deltaTime = 0;

  constructor(modelList: ModelList) {
    this.modelList = modelList;
  }

  /**
   * The animate phase of every model. A model begins it no sooner than it must, so a hook may still write to the bones
   * of a later one.
   */
  animate(frameTime: number | null, deltaTime: number): void {
    const frames = (this.frames = this.modelList.modelFrames);
    const turns = this.poseOrder.turnsOf(frames, this.modelList.followers);
    if (turns.length === 0) {
      // Each model is then done at one go, while its data is in the cache.
      this.begun = frames.length;
      for (let i = 0; i < frames.length; i++) {
        frames[i].beginAnimate(frameTime, deltaTime);
        frames[i].finishAnimate();
      }
      return;
    }
    this.begun = 0;
    this.frameTime = frameTime;
    this.deltaTime = deltaTime;
    for (let i = 0; i < turns.length; i++) {
      const { frame, model, follower, entry } = turns[i];
      this.beginUpTo(model, frame);
      if (follower) this.followAncestors(follower);
      frame.runHook(frame.poseHooks, entry);
      if (turns[i + 1]?.frame !== frame) frame.evaluate();
    }
    this.beginUpTo(frames.length - 1, undefined);
    for (let i = 0; i < frames.length; i++) frames[i].finishAnimate();
  }

  runPostSwapHooks(frames: readonly ModelFrame[]): void {
    const turns = this.postSwapOrder.turnsOf(frames, this.modelList.followers);
    for (let i = 0; i < turns.length; i++) {
      const { frame, follower, entry } = turns[i];
      if (follower) this.followAncestors(follower);
      frame.runHook(frame.postSwapHooks, entry);
      if (turns[i + 1]?.frame !== frame) frame.evaluate();
    }
    // A hook may have set another model's bone morph.
    if (turns.length > 0) for (let i = 0; i < frames.length; i++) frames[i].evaluate();
    const { followers } = this.modelList;
    for (let i = 0; i < followers.length; i++) if (followers[i].outsideParents.follow()) followers[i].frame.evaluate();
  }

  /** Brings a model up to this frame, for a hook of another that is about to read its bones. */
  prepareToRead(model: Model): void {
    model.checkAlive();
    const index = this.modelList.models.indexOf(model);
    if (index < 0) throw new TypeError(`The model ${model.name} belongs to another runtime.`);
    this.beginUpTo(this.frames.indexOf(model.frame), undefined);
    model.root.update(model.host.readRoot());
    this.followAncestors(model);
  }

  /** Brings the models that one follows up to this frame, and puts its bones on theirs. */
  private followAncestors({ outsideParents }: Model): void {
    const { ancestors } = outsideParents;
    for (let i = 0; i < ancestors.length; i++) {
      this.beginUpTo(this.frames.indexOf(ancestors[i].frame), undefined);
      ancestors[i].outsideParents.follow();
      ancestors[i].frame.evaluate();
    }
    outsideParents.follow();
  }

  /** @param hooked The model whose hook runs next, which need not be evaluated before that. */
  private beginUpTo(last: number, hooked: ModelFrame | undefined): void {
    while (this.begun <= last) {
      const frame = this.frames[this.begun++];
      frame.beginAnimate(this.frameTime, this.deltaTime);
      if (frame !== hooked) frame.evaluate();
    }
  }
}
