import type { ForceAccumulator } from "../../rigid/ForceAccumulator.js";
import type { Channel } from "../../solver/Channel.js";
import type { DurableState } from "../../solver/snapshot/DurableState.js";
import type { Parts } from "../../solver/snapshot/parts.js";
import { World } from "../../solver/World.js";
import { quote } from "../../support/text.js";
import type { ArchivePointer } from "../../wasm/exports.generated.js";
import type { StepSettings } from "../../wasm/records.generated.js";
import type { Log } from "../../support/Log.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { SceneryList } from "../scenery/SceneryList.js";
import type { Root } from "../skeleton/Root.js";
import { WorldOrigin } from "./WorldOrigin.js";
import type { Rig } from "./Rig.js";
import type { WorldFrame } from "./WorldFrame.js";
import { Environment } from "./Environment.js";
import type { RigWorldIds, SavedRigWorld } from "./savedRigWorld.js";
import { NO_TIME, StepClock } from "./StepClock.js";
import { MAX_STEPPED_FRAME } from "./tolerances.js";

/** The world of one `worldId`, with its clock and the rigs in it. */
export class RigWorld {
  readonly world: World;
  readonly rigs: Rig[] = [];
  readonly origin: WorldOrigin;
  readonly physics: PhysicsSettings;
  readonly environment: Environment;
  /** Whether the world began this frame asleep, and its models must be composed again. */
  isWokenByHooks = false;
  private readonly clock: StepClock;
  private readonly onRescue: (subject: string) => void;
  private readonly frame: WorldFrame = {
    now: 0,
    elapsed: 0,
    isInstant: false,
    isStepped: false,
    settlingTime: 0,
    floorHeight: -Infinity,
    windSpeed: 0,
    addScenery: (world) => this.environment.scenery.addTo(world),
  };
  private settings: StepSettings;
  /** The length of this frame (s). */
  private seconds = 0;
  /** Steps that wait in the queue for the worker, and the batch that they will leave in. */
  private waitingSteps = 0;
  private waitingBatch = 0;
  /** Each rig is paused or asleep, so time stands still in the world. */
  private isIdle = false;
  /** The batch that holds the world's last step. */
  private steppedBatch = 0;
  /** The batch in which the clock last started over, and by how much (s) earlier results are dated ahead of it. */
  private restartBatch = 0;
  private restartShift = 0;
  /** Whether the frame is too long for the last one to have taken its steps. */
  private isBehind = false;
  /** The world's `editCount` as the last frame ended, and the number of edits between frames before that. */
  private editsSeen = 0;
  private earlierAppEdits = 0;

  /**
   * @param elder Another world of the runtime, whose gusts this one will share.
   * @param onRescue Tells the app of something that ran away.
   */
  constructor(
    channel: Channel,
    physics: PhysicsSettings,
    scenery: SceneryList,
    first: Root,
    log: Log,
    elder: RigWorld | undefined,
    onRescue: (subject: string) => void,
  ) {
    this.onRescue = onRescue;
    this.physics = physics;
    this.settings = physics.world;
    this.clock = new StepClock(physics.timeStep);
    this.origin = new WorldOrigin(first);
    this.world = new World(channel, this.solverSettings());
    const windEpoch = elder ? elder.environment.windEpoch + elder.clock.now : 0;
    this.environment = new Environment(this.world, this.origin, physics, scenery, log, windEpoch);
    this.world.retakesSteps = false;
    this.world.onRescue = (tag) => this.takeRescue(tag);
    this.world.onRecover = (isFirstTry) => {
      for (const rig of this.rigs) rig.recover(isFirstTry);
      // Props come last, since placing a rig's body moves those that are joined to it.
      this.environment.recover();
    };
  }

  /** Whether the world is idle, and the front buffer has all its steps: what is drawn of it will not change. */
  get isAsleep(): boolean {
    return this.isIdle && this.world.channel.frontBatch >= this.steppedBatch;
  }

  /** Counts what the app has done to the world's props between frames. */
  get appEdits(): number {
    return this.earlierAppEdits + this.world.editCount - this.editsSeen;
  }

  /**
   * A rig may join in the middle of a frame, after the roots were placed. A model's rigs stay together, so that a snapshot
   * does not depend on when a part was given its sway.
   */
  add(rig: Rig): void {
    const { rigs } = this;
    const place = rigs.findLastIndex(({ skeleton }) => skeleton === rig.skeleton) + 1 || rigs.length;
    rigs.splice(place, 0, rig);
    this.origin.placeRoot(rig);
    this.environment.addRig(rig, rigs.slice(place + 1));
    this.origin.invalidate();
  }

  remove(rig: Rig): void {
    this.environment.removeRig(rig);
    this.rigs.splice(this.rigs.indexOf(rig), 1);
    this.origin.invalidate();
  }

  /**
   * Opens a frame. The roots must be up to date.
   *
   * @param isStepped The caller waits for the solver, so no time need be dropped.
   */
  advance(seconds: number, isStepped: boolean): void {
    const { world: settings } = this.physics;
    const { rigs } = this;
    const frame = this.frame;
    this.earlierAppEdits += this.world.editCount - this.editsSeen;
    if (settings !== this.settings) {
      if (!areAlike(settings, this.settings)) this.environment.wakeRigs();
      this.settings = settings;
      this.world.configure(this.solverSettings());
      for (const rig of this.rigs) rig.followSettings();
      // A clock that has yet to run was set for a first step of the old length.
      if (this.clock.now === 0) this.clock.restart(settings.timeStep);
    }
    frame.isInstant = seconds <= NO_TIME;
    frame.isStepped = isStepped;
    let restarts = false;
    for (let i = 0; i < rigs.length; i++) restarts ||= rigs[i].awaitsRestart && !rigs[i].isPaused;
    if (restarts) this.restart();
    const wasMirrored = this.origin.isMirrored;
    this.origin.follow(rigs, this.clock.now === 0);
    if (this.origin.isMirrored !== wasMirrored) this.world.configure(this.solverSettings());
    this.environment.update();
    for (let i = 0; i < rigs.length; i++) rigs[i].beginFrame(frame, seconds);
    this.seconds = seconds;
    this.moveClock();
  }

  /** Wakes a world that was taken to be asleep, if post-swap hooks have moved an anchor. Its clock then moves after all. */
  judgeSleepAfterHooks(): void {
    const { rigs } = this;
    let hasHooks = false;
    for (let i = 0; i < rigs.length; i++) {
      hasHooks ||= rigs[i].awaitsHooks;
      rigs[i].awaitsHooks = false;
    }
    const isInDoubt = hasHooks && this.isIdle;
    if (isInDoubt) this.moveClock();
    this.isWokenByHooks = isInDoubt && !this.isIdle;
  }

  /** Moves the clock on by the frame's length, unless every rig is paused or asleep. */
  private moveClock(): void {
    const { rigs } = this;
    const { maxSubSteps } = this.physics;
    const seconds = this.seconds;
    let isIdle = true;
    for (let i = 0; i < rigs.length && isIdle; i++) isIdle = rigs[i].isPaused || rigs[i].canSleep();
    if (isIdle && !this.frame.isInstant && this.environment.scenery.isApproaching(!rigs.every(isPaused))) {
      this.environment.wakeRigs();
      isIdle = false;
    }
    this.isIdle = isIdle;
    const { openBatch } = this.world.channel;
    if (openBatch !== this.waitingBatch) this.waitingSteps = 0;
    this.waitingBatch = openBatch;
    const { timeStep } = this.settings;
    const allowed = maxSubSteps * timeStep;
    this.isBehind = this.frame.isStepped && !isIdle && seconds > allowed + NO_TIME && seconds <= MAX_STEPPED_FRAME;
    if (this.isBehind) this.clock.advance(seconds, timeStep, Infinity, false);
    else this.clock.advance(isIdle ? 0 : Math.min(seconds, allowed), timeStep, maxSubSteps - this.waitingSteps);
    this.describeFrame();
  }

  compose(rig: Rig): void {
    rig.compose(this.frame);
  }

  /** Tells the app's listeners of the frame. They may do anything, such as destroying a model. */
  announceFrame(): void {
    for (let i = 0; i < this.rigs.length; i++) {
      const runaways = this.rigs[i].findRunaways(this.frame);
      if (runaways) for (const name of runaways) this.onRescue(chainOf(name));
    }
    this.environment.hosted?.announceFrame(this.frame.now);
  }

  /** Queues the steps that are due, with the anchors resampled to each one's own time. */
  submit(): void {
    this.environment.scenery.beforeSteps();
    this.queueFrame();
    this.editsSeen = this.world.editCount;
  }

  show(): void {
    if (this.isIdle) return;
    const { now, isInstant } = this.frame;
    for (let i = 0; i < this.rigs.length; i++) {
      const { attachments } = this.rigs[i];
      for (let k = 0; k < attachments.length; k++) attachments[k].show(now, this.settings.timeStep, isInstant);
    }
  }

  /** Prepares to compose the last frame anew, from the results that have come since. */
  beginRedraw(): void {
    this.describeFrame();
  }

  /** After a rig has been composed anew: lets its attachments follow. */
  redraw(rig: Rig, isDrawn: boolean): void {
    const { now } = this.frame;
    for (const attachment of rig.attachments) attachment.pose(true);
    rig.resetAttachments(this.frame);
    for (const attachment of rig.attachments) {
      if (!isDrawn) attachment.dropPicture();
      else if (attachment.isSettling) attachment.show(now, this.settings.timeStep, false);
    }
    this.environment.hosted?.announceRedraw(now);
  }

  private queueFrame(): void {
    const { rigs, world, environment } = this;
    const frame = this.frame;
    const forces = environment.hosted?.forces;
    const clock = this.clock;
    const hasTimePassed = clock.now > clock.before;
    // While time stands still the frame's forces are dropped, unless a rig is merely asleep: a force wakes it.
    if (this.isIdle ? rigs.every(isPaused) : !hasTimePassed) {
      forces?.dropFrame();
      world.dropFrame();
    }
    if (this.isIdle) return;
    const { timeStep } = this.settings;
    for (let i = 0; i < rigs.length; i++) {
      for (let k = 0; k < rigs[i].attachments.length; k++) rigs[i].attachments[k].pose(frame.isInstant);
    }
    // While time waits for the solver, following the pose would only lengthen the queue. One teleport makes up for it.
    if (!hasTimePassed && world.channel.isBusy) return;
    for (let i = 0; i < rigs.length; i++) rigs[i].submit(frame);
    while (clock.isStepDue) {
      if (forces?.isHolding) forces.spend(1 - clock.coveredAt(clock.before, timeStep));
      environment.hosted?.announceStep();
      // A listener may have destroyed the last model, and the world with it.
      if (rigs.length === 0) return;
      world.beginStep(clock.stepsDue(timeStep));
      for (let i = 0; i < rigs.length; i++) rigs[i].moveAnchors(clock.stepFraction);
      clock.nextStep += timeStep;
      world.finishStep(clock.nextStep);
      if (environment.hosted) environment.scenery.afterStep();
      this.waitingSteps++;
      this.steppedBatch = world.channel.openBatch;
    }
    if (forces && hasTimePassed) this.endFrame(forces);
    for (let i = 0; i < rigs.length; i++) {
      if (rigs[i].awaitsReset) rigs[i].reset(frame);
      if (this.isBehind) rigs[i].outdatePicture();
    }
  }

  /** Describes the world as it is now. The durable part waits for the solver's state of this moment. */
  save(): Parts<(state: DurableState) => SavedRigWorld, RigWorldIds> {
    const { timeStep, iterations, gravity } = this.settings;
    const known = { step: { timeStep, iterations, gravity }, clock: this.clock.save(), origin: this.origin.save() };
    const rigs = this.rigs.map((rig) => rig.save());
    const environment = this.environment.save();
    return {
      durable: (state) => ({
        ...known,
        environment: environment.durable(state),
        rigs: rigs.map(({ durable }) => durable(state)),
      }),
      exact: { ...environment.exact, rigs: rigs.map(({ exact }) => exact) },
    };
  }

  /** Checks the props, and returns the function that restores all but the kernels' state. See `planActors` for its result. */
  planRestore(saved: SavedRigWorld, ids: RigWorldIds | undefined): () => () => DurableState {
    return this.environment.planRestore(saved, ids, () => {
      this.settings = { ...this.settings, ...saved.step };
      this.world.configure(this.solverSettings(saved.origin.isMirrored));
      this.clock.restore(saved.clock);
      this.waitingSteps = this.restartBatch = 0;
      this.isIdle = false;
      this.origin.restore(saved.origin);
      this.rigs.map((rig) => rig.lift()).forEach((restore, i) => restore(saved.rigs[i], ids?.rigs[i]));
    });
  }

  /** Saves or loads what the main thread's kernel knows of its rigs. */
  serialize(archive: ArchivePointer): void {
    for (const rig of this.rigs) rig.serialize(archive);
  }

  /** Returns the settings with the gravity, which the app gives in the scene's axes, in the world's. */
  private solverSettings(isMirrored = this.origin.isMirrored): StepSettings {
    const [x, y, z] = this.settings.gravity;
    return isMirrored && x !== 0 ? { ...this.settings, gravity: [-x, y, z] } : this.settings;
  }

  /** Starts the clock and the gusts over. Rigs that are not reset feel nothing but a frame of another length. */
  private restart(): void {
    const { frontBatch, openBatch } = this.world.channel;
    const earlierShift = frontBatch < this.restartBatch ? this.restartShift : 0;
    this.restartShift = earlierShift + this.clock.restart(this.settings.timeStep);
    this.restartBatch = openBatch;
    this.world.setTime(0);
    this.environment.restart();
  }

  private describeFrame(): void {
    const frame = this.frame;
    const { groundHeight } = this.physics;
    frame.now = this.clock.now + (this.world.channel.frontBatch < this.restartBatch ? this.restartShift : 0);
    frame.elapsed = this.clock.now - this.clock.before;
    frame.floorHeight = groundHeight === null ? -Infinity : this.origin.toWorldHeight(groundHeight);
    frame.settlingTime = this.physics.settlingTime;
    frame.windSpeed = this.environment.windSpeed;
  }

  private endFrame(forces: ForceAccumulator): void {
    const clock = this.clock;
    const { timeStep } = this.settings;
    if (forces.isHolding)
      forces.release(clock.coveredAt(clock.now, timeStep) - clock.coveredAt(clock.before, timeStep));
    forces.endFrame();
  }

  private takeRescue(tag: number): void {
    for (const { divergenceGuard, attachments } of this.rigs) {
      const name = divergenceGuard.takeRescue(tag);
      if (name !== undefined) return this.onRescue(chainOf(name));
      if (attachments.some((attachment) => attachment.tag === tag)) return this.onRescue("A garment");
    }
  }
}

function isPaused(rig: Rig): boolean {
  return rig.isPaused;
}

function chainOf(bodyName: string): string {
  return `The chain of the rigid body ${quote(bodyName)}`;
}

function areAlike(a: StepSettings, b: StepSettings): boolean {
  return (
    a.timeStep === b.timeStep && a.iterations === b.iterations && a.gravity.every((g, axis) => g === b.gravity[axis])
  );
}
