import { vec3 } from "gl-matrix";
import type { Model } from "../frame/Model.js";
import { PoseAmender } from "../hooks/PoseAmender.js";
import type { PoseEditor, RotationEditor } from "../hooks/PoseEditor.js";
import { type HookState, assignState, copyOf } from "../hooks/StatefulHook.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import { Angles } from "./Angles.js";
import { Blinks } from "./Blinks.js";
import { BoneFrames } from "./BoneFrames.js";
import { chestOf, createTurnGroups } from "./createTurnGroups.js";
import { DampedSpring } from "./DampedSpring.js";
import type { MorphShapes } from "./eyeClosure.js";
import { Eyes } from "./Eyes.js";
import type { GazeBones } from "./findBones.js";
import type { Locator } from "./locators.js";
import { Saccades } from "./Saccades.js";
import type { GazeSettings } from "./settings.js";
import { Sight } from "./Sight.js";
import { TargetTracker } from "./TargetTracker.js";
import type { TurnGroup } from "./TurnGroup.js";

/** A critically damped spring has gone 96% of its way after this many time constants. */
const FADE_TIME_CONSTANTS = 5;
/** A fade this near its end is over, so that at weight 0 the pose is exactly the motion's. */
const FADE_TOLERANCE = 1e-4;
/** A longer frame counts as this long (ms). Every spring is at rest by then, and timers need not catch up for ever. */
const MAX_DELTA_TIME = 10_000;

const NO_SACCADE: Readonly<Angles> = new Angles();

/** A gaze's work in each frame, for one set of options. */
export class GazeSolver {
  readonly settings: GazeSettings;
  /** All that is carried from frame to frame, as the live objects of the parts. */
  readonly state: object;
  readonly #frames = new BoneFrames();
  /** The bones that are read, apart from those above them. */
  readonly #bones: readonly number[];
  readonly #sight = new Sight();
  readonly #tracker: TargetTracker;
  readonly #fade: DampedSpring;
  readonly #keepMotion: DampedSpring;
  readonly #groups: readonly TurnGroup[];
  readonly #eyes: Eyes;
  readonly #saccades: Saccades | null;
  readonly #blinks: Blinks | null;
  /** The state as a restart leaves it, and a place to keep it through a frame of no length. */
  readonly #firstState: HookState;
  readonly #keptState: HookState;
  /** Whether the next frame starts at full strength, since nothing has been shown to fade from. */
  readonly #start = { isAtOnce: true };
  /**
   * What the last turn of the bones was worked out from. If nothing was under way then, and none of it has changed, a
   * model that sleeps keeps that turn.
   */
  readonly #last = { isAtRest: false, isLocated: false, target: new Float64Array(3), weight: 0, yaw: 0, pitch: 0 };
  /** It is made when the model first sleeps. */
  #amender: PoseAmender | undefined;
  readonly #createAmender: () => PoseAmender;
  /** Whether the amender has the pose that the last turn was added to. */
  #canAmend = false;

  constructor(model: Model, bones: GazeBones, settings: GazeSettings, shapesOf: MorphShapes) {
    const { skeleton } = model;
    const frames = this.#frames;
    this.settings = settings;
    this.#createAmender = () => new PoseAmender(skeleton, model.evaluator);
    this.#bones = Object.values(bones).filter((bone) => bone !== NO_BONE);
    this.#tracker = new TargetTracker(frames, bones, chestOf(skeleton, bones), settings);
    this.#fade = new DampedSpring(settings.fadeTime / FADE_TIME_CONSTANTS);
    this.#keepMotion = new DampedSpring(settings.fadeTime / FADE_TIME_CONSTANTS);
    this.#keepMotion.value = settings.keepMotion;
    this.#groups = createTurnGroups(skeleton, frames, bones, settings);
    this.#eyes = new Eyes(skeleton, frames, bones, settings.limits.eyes);
    this.#saccades = settings.saccades ? new Saccades(settings.seed) : null;
    this.#blinks = Blinks.create(model.morphs, settings.blinks, settings.seed, shapesOf);
    this.state = {
      start: this.#start,
      fade: this.#fade,
      keepMotion: this.#keepMotion,
      tracker: this.#tracker.state,
      groups: Object.fromEntries(this.#groups.map(({ name, state }) => [name, state])),
      eyes: this.#eyes.state,
      saccades: this.#saccades?.state ?? {},
      blinks: this.#blinks?.state ?? {},
    };
    this.#firstState = copyOf(this.state);
    this.#keptState = copyOf(this.state);
    this.#start.isAtOnce = !model.frame.hasBeenDrawn;
  }

  restart(): void {
    this.restore(this.#firstState);
  }

  restore(saved: object): void {
    assignState(this.state, saved);
    this.#last.isAtRest = false;
  }

  /** Goes on from where a solver with other options has come. Saccades and blinks start over if their seed is new. */
  takeOver({ state, settings }: GazeSolver): void {
    assignState(this.state, settings.seed === this.settings.seed ? state : { ...state, saccades: {}, blinks: {} });
  }

  /** A frame of no length shows the gaze, and leaves its state as it was. */
  run(editor: PoseEditor, locate: Locator, weight: number): void {
    if (editor.deltaTime > 0) return this.#update(editor, locate, weight);
    assignState(this.#keptState, this.state);
    this.#update(editor, locate, weight);
    this.restore(this.#keptState);
  }

  #update(editor: PoseEditor, locate: Locator, weight: number): void {
    const sight = this.#sight;
    sight.deltaTime = editor.deltaTime > 0 ? Math.min(editor.deltaTime, MAX_DELTA_TIME) : 0;
    sight.wasIdle = this.#fade.value <= 0;
    this.#saccades?.advance(sight);
    const isLocated = (weight > 0 || !sight.wasIdle) && locate(sight.target, editor);
    if (isLocated) editor.worldToModel(sight.target, sight.target);
    if (!editor.beginPose || !this.#isUnchanged(isLocated, weight)) this.#look(editor, isLocated, weight);
    this.#blinks?.update(editor, sight, weight > 0);
  }

  #isUnchanged(isLocated: boolean, weight: number): boolean {
    const last = this.#last;
    const { yaw, pitch } = this.#saccades ?? NO_SACCADE;
    if (!last.isAtRest || isLocated !== last.isLocated || weight !== last.weight) return false;
    return (
      !isLocated || (yaw === last.yaw && pitch === last.pitch && vec3.exactEquals(this.#sight.target, last.target))
    );
  }

  #look(editor: PoseEditor, isLocated: boolean, weight: number): void {
    const sight = this.#sight;
    const last = this.#last;
    const saccade = this.#saccades ?? NO_SACCADE;
    last.isLocated = isLocated;
    last.weight = weight;
    last.yaw = saccade.yaw;
    last.pitch = saccade.pitch;
    vec3.copy(last.target, sight.target);
    const amender = editor.beginPose && editor.mayKeepPose && this.#canAmend ? this.#amender : undefined;
    if (amender) this.#frames.matrices = amender.matrices;
    else this.#readPose(editor, isLocated || !sight.wasIdle);
    this.#tracker.update(sight, isLocated);
    this.#fade.goal = sight.hasTarget ? weight : 0;
    this.#keepMotion.goal = this.settings.keepMotion;
    this.#advanceFade(this.#fade);
    this.#advanceFade(this.#keepMotion);
    this.#start.isAtOnce = false;
    sight.strength = Math.max(0, Math.min(this.#fade.value, 1));
    sight.keepMotion = this.#keepMotion.value;
    if (sight.strength > 0) this.#turn(amender ?? editor);
    // With no turn to put in their place, the last overrides must go.
    else if (amender) this.#readPose(editor, false);
    amender?.commit();
    const isFollowing = sight.hasTarget && !(this.#tracker.isAtRest && this.#groups.every(isAtRest));
    last.isAtRest = !isFollowing && this.#fade.isAtRest && this.#keepMotion.isAtRest;
  }

  /** Starts from the pose without the gaze, and remembers that if the model may keep it. */
  #readPose(editor: PoseEditor, needsMatrices: boolean): void {
    editor.beginPose?.();
    if (needsMatrices) this.#frames.matrices = editor.matricesUpToAll(this.#bones);
    this.#canAmend = needsMatrices && editor.mayKeepPose;
    if (this.#canAmend) (this.#amender ??= this.#createAmender()).capture(this.#frames.matrices);
  }

  #advanceFade(fade: DampedSpring): void {
    if (fade.value !== fade.goal) fade.advance(this.#sight);
    if (this.#start.isAtOnce || Math.abs(fade.value - fade.goal) < FADE_TOLERANCE) fade.snapToGoal();
  }

  /** Turns the bones. All reads come before the first write, so the pose is evaluated only once more. */
  #turn(editor: RotationEditor): void {
    const sight = this.#sight;
    const groups = this.#groups;
    for (let i = 0; i < groups.length; i++) groups[i].plan(sight);
    if (sight.hasTarget) this.#eyes.plan(sight, this.#saccades ?? NO_SACCADE);
    for (let i = 0; i < groups.length; i++) groups[i].write(editor);
    this.#eyes.write(editor, sight);
  }
}

function isAtRest(group: TurnGroup): boolean {
  return group.isAtRest;
}
