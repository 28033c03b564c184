import type { ForceAccumulator } from "../../rigid/ForceAccumulator.js";
import type { Channel } from "../../solver/Channel.js";
import { World } from "../../solver/World.js";
import { quote } from "../../support/text.js";
import type { ArchivePointer } from "../../wasm/exports.generated.js";
import type { StepSettings } from "../../wasm/records.generated.js";
import type { Log } from "../../support/Log.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { Root } from "../skeleton/Root.js";
import type { SavedRigWorld } from "../snapshot/saved.js";
import { WorldOrigin } from "./WorldOrigin.js";
import type { Rig } from "./Rig.js";
import { Environment } from "./Environment.js";
import { StepClock } from "./StepClock.js";

/** The world of one `worldId`, with its clock and the rigs in it. */
export class RigWorld {
  readonly world: World;
  readonly rigs: Rig[] = [];
  readonly origin: WorldOrigin;
  readonly physics: PhysicsSettings;
  readonly environment: Environment;
  readonly #clock: StepClock;
  readonly #onRescue: (subject: string) => void;
  #settings: StepSettings;
  /** Steps that wait in the queue for the worker, and the batch that they will leave in. */
  #waitingSteps = 0;
  #waitingBatch = 0;
  /** Each of its rigs is paused or at rest, so time stands still in it. */
  #isIdle = false;
  /** The batch that holds its last step. */
  #steppedBatch = 0;

  /**
   * @param elder Another stage of the runtime, whose gusts this one will share.
   * @param onRescue Tells the app of something that ran away.
   */
  constructor(
    channel: Channel,
    physics: PhysicsSettings,
    first: Root,
    log: Log,
    elder: RigWorld | undefined,
    onRescue: (subject: string) => void,
  ) {
    this.#onRescue = onRescue;
    this.physics = physics;
    this.#settings = physics.world;
    this.#clock = new StepClock(physics.fixedTimeStep);
    this.origin = new WorldOrigin(first);
    this.world = new World(channel, this.#settings);
    const windEpoch = elder ? elder.environment.windEpoch + elder.#clock.now : 0;
    this.environment = new Environment(this.world, this.origin, physics, log, windEpoch);
    this.world.retakesSteps = false;
    this.world.onRescue = (tag) => this.#hearRescue(tag);
    this.world.onRecover = (isFirstTry) => {
      for (const rig of this.rigs) rig.recover(isFirstTry);
      // Props come last, since placing a rig's body moves those that are joined to it.
      this.environment.recover();
    };
  }

  /** Whether it is idle, and the front buffer has all its steps: what is drawn of it will not change. */
  get isAsleep(): boolean {
    return this.#isIdle && this.world.channel.frontBatch >= this.#steppedBatch;
  }

  /** In the world's coordinates. */
  get groundHeight(): number | null {
    const height = this.physics.groundHeight;
    return height === null ? null : this.origin.toWorldHeight(height);
  }

  /** A rig may join in the middle of a frame, after the roots were placed. */
  add(rig: Rig): void {
    this.rigs.push(rig);
    this.origin.placeRoot(rig);
    this.environment.addRig(rig);
    this.origin.invalidate();
  }

  remove(rig: Rig): void {
    this.environment.removeRig(rig);
    this.rigs.splice(this.rigs.indexOf(rig), 1);
    this.origin.invalidate();
  }

  /** Opens a frame. The roots must be up to date. */
  advance(seconds: number): void {
    const { maxSubSteps, world: settings } = this.physics;
    if (settings !== this.#settings) {
      if (!areAlike(settings, this.#settings)) this.environment.stirRigs();
      this.world.configure((this.#settings = settings));
    }
    this.origin.follow(this.rigs);
    this.environment.update();
    let isIdle = true;
    for (let i = 0; i < this.rigs.length && isIdle; i++) isIdle = this.rigs[i].isPaused || this.rigs[i].isAtRest;
    this.#isIdle = isIdle;
    const { openBatch } = this.world.channel;
    if (openBatch !== this.#waitingBatch) this.#waitingSteps = 0;
    this.#waitingBatch = openBatch;
    this.#clock.advance(
      isIdle ? 0 : Math.min(seconds, maxSubSteps * settings.timeStep),
      settings.timeStep,
      maxSubSteps - this.#waitingSteps,
    );
  }

  compose(rig: Rig): void {
    rig.compose(this.#clock.now, this.#clock.now - this.#clock.before, this.#settings.timeStep);
  }

  /** Tells the app's listeners of the frame. They may do anything, such as destroying a model. */
  announceFrame(): void {
    for (let i = 0; i < this.rigs.length; i++) {
      const flung = this.rigs[i].findFlung(this.#clock.now - this.#clock.before);
      if (flung) for (const name of flung) this.#onRescue(chainOf(name));
    }
    this.environment.announceFrame(this.#clock.now);
  }

  /** Queues the steps that are due, with the anchors resampled to each one's own time. */
  submit(): void {
    const { rigs, world } = this;
    const { forces } = this.environment;
    const clock = this.#clock;
    const hasTimePassed = clock.now > clock.before;
    // A force that has just woken a resting rig keeps for the next frame.
    if (this.#isIdle ? rigs.every(isPaused) : !hasTimePassed) {
      forces?.dropFrame();
      world.dropFrame();
    }
    if (this.#isIdle) return;
    const { timeStep } = this.#settings;
    for (let i = 0; i < rigs.length; i++) {
      for (let k = 0; k < rigs[i].attachments.length; k++) rigs[i].attachments[k].pose();
    }
    // While time waits for the solver, following the pose would only lengthen the queue. One carry makes up for it.
    if (!hasTimePassed && world.channel.frontBatch < world.channel.openBatch - 1) return;
    for (let i = 0; i < rigs.length; i++) {
      rigs[i].land();
      // Before the steps, so that they start from a sound pose; and after them, so that this frame's pose is the result.
      if (rigs[i].awaitsReset) rigs[i].placeBodies();
      rigs[i].sample(clock.now - clock.before, timeStep, this.groundHeight);
    }
    while (clock.isStepDue) {
      if (forces?.isHolding) forces.spend(1 - clock.coveredAt(clock.before, timeStep));
      this.environment.beforeStep();
      // A listener may have destroyed the last model, and the world with it.
      if (rigs.length === 0) return;
      world.beginStep(clock.stepsDue(timeStep));
      for (let i = 0; i < rigs.length; i++) rigs[i].moveAnchors(clock.stepFraction);
      clock.nextStep += timeStep;
      world.finishStep(clock.nextStep);
      this.#waitingSteps++;
      this.#steppedBatch = world.channel.openBatch;
    }
    if (forces && hasTimePassed) this.#endFrame(forces);
    for (let i = 0; i < rigs.length; i++) if (rigs[i].awaitsReset) rigs[i].reset(this.physics, this.groundHeight);
  }

  show(): void {
    if (this.#isIdle) return;
    for (let i = 0; i < this.rigs.length; i++) {
      const { attachments } = this.rigs[i];
      for (let k = 0; k < attachments.length; k++) attachments[k].show(this.#clock.now, this.#settings.timeStep);
    }
  }

  /** Describes it as it is now. Call the result once the solver has told of the joints that broke until now. */
  save(): () => SavedRigWorld {
    const { timeStep, iterations, gravity } = this.#settings;
    const known = {
      step: { timeStep, iterations, gravity },
      clock: this.#clock.save(),
      origin: this.origin.save(),
      rigs: this.rigs.map((rig) => rig.save()),
    };
    const environment = this.environment.save();
    return () => ({ ...known, scenery: environment() });
  }

  /** Checks the props, and returns the function that restores all but the kernels' state. */
  planRestore(saved: SavedRigWorld): () => void {
    return this.environment.planRestore(saved, () => {
      this.world.configure((this.#settings = { ...this.#settings, ...saved.step }));
      this.#clock.restore(saved.clock);
      this.#waitingSteps = 0;
      this.#isIdle = false;
      this.origin.restore(saved.origin);
      this.rigs.map((rig) => rig.lift()).forEach((restore, i) => restore(saved.rigs[i]));
    });
  }

  /** Saves or loads what the main thread's kernel knows of its rigs. */
  serialize(archive: ArchivePointer): void {
    for (const rig of this.rigs) rig.serialize(archive);
  }

  #endFrame(forces: ForceAccumulator): void {
    const clock = this.#clock;
    const { timeStep } = this.#settings;
    if (forces.isHolding)
      forces.release(clock.coveredAt(clock.now, timeStep) - clock.coveredAt(clock.before, timeStep));
    forces.endFrame();
  }

  #hearRescue(tag: number): void {
    for (const { divergenceGuard, attachments } of this.rigs) {
      const name = divergenceGuard.hear(tag);
      if (name !== undefined) return this.#onRescue(chainOf(name));
      if (attachments.some((attachment) => attachment.tag === tag)) return this.#onRescue("A garment");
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
