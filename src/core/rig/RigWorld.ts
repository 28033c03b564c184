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
import type { Root } from "../skeleton/Root.js";
import { WorldOrigin } from "./WorldOrigin.js";
import type { Rig, WorldFrame } from "./Rig.js";
import { Environment } from "./Environment.js";
import type { RigWorldIds, SavedRigWorld } from "./savedRigWorld.js";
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
  readonly #frame: WorldFrame = { now: 0, elapsed: 0, floorHeight: -Infinity, windSpeed: 0 };
  #settings: StepSettings;
  /** Steps that wait in the queue for the worker, and the batch that they will leave in. */
  #waitingSteps = 0;
  #waitingBatch = 0;
  /** Each rig is paused or asleep, so time stands still in the world. */
  #isIdle = false;
  /** The batch that holds the world's last step. */
  #steppedBatch = 0;

  /**
   * @param elder Another world of the runtime, whose gusts this one will share.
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
    this.world.onRescue = (tag) => this.#takeRescue(tag);
    this.world.onRecover = (isFirstTry) => {
      for (const rig of this.rigs) rig.recover(isFirstTry);
      // Props come last, since placing a rig's body moves those that are joined to it.
      this.environment.recover();
    };
  }

  /** Whether the world is idle, and the front buffer has all its steps: what is drawn of it will not change. */
  get isAsleep(): boolean {
    return this.#isIdle && this.world.channel.frontBatch >= this.#steppedBatch;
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
      if (!areAlike(settings, this.#settings)) this.environment.wakeRigs();
      this.world.configure((this.#settings = settings));
      for (const rig of this.rigs) rig.followSettings();
    }
    this.origin.follow(this.rigs);
    this.environment.update();
    let isIdle = true;
    for (let i = 0; i < this.rigs.length && isIdle; i++) isIdle = this.rigs[i].isPaused || this.rigs[i].canSleep();
    this.#isIdle = isIdle;
    const { openBatch } = this.world.channel;
    if (openBatch !== this.#waitingBatch) this.#waitingSteps = 0;
    this.#waitingBatch = openBatch;
    this.#clock.advance(
      isIdle ? 0 : Math.min(seconds, maxSubSteps * settings.timeStep),
      settings.timeStep,
      maxSubSteps - this.#waitingSteps,
    );
    this.#describeFrame();
  }

  compose(rig: Rig): void {
    rig.compose(this.#frame);
  }

  /** Tells the app's listeners of the frame. They may do anything, such as destroying a model. */
  announceFrame(): void {
    for (let i = 0; i < this.rigs.length; i++) {
      const runaways = this.rigs[i].findRunaways(this.#frame);
      if (runaways) for (const name of runaways) this.#onRescue(chainOf(name));
    }
    this.environment.announceFrame(this.#clock.now);
  }

  /** Queues the steps that are due, with the anchors resampled to each one's own time. */
  submit(): void {
    const { rigs, world } = this;
    const { forces } = this.environment;
    const clock = this.#clock;
    const hasTimePassed = clock.now > clock.before;
    // While time stands still the frame's forces are dropped, unless a rig is merely asleep: a force wakes it.
    if (this.#isIdle ? rigs.every(isPaused) : !hasTimePassed) {
      forces?.dropFrame();
      world.dropFrame();
    }
    if (this.#isIdle) return;
    const { timeStep } = this.#settings;
    for (let i = 0; i < rigs.length; i++) {
      for (let k = 0; k < rigs[i].attachments.length; k++) rigs[i].attachments[k].pose();
    }
    // While time waits for the solver, following the pose would only lengthen the queue. One teleport makes up for it.
    if (!hasTimePassed && world.channel.isBusy) return;
    for (let i = 0; i < rigs.length; i++) rigs[i].submit(this.#frame);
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
    for (let i = 0; i < rigs.length; i++)
      if (rigs[i].awaitsReset) rigs[i].reset(this.physics.settlingTime, this.#frame);
  }

  show(): void {
    if (this.#isIdle) return;
    for (let i = 0; i < this.rigs.length; i++) {
      const { attachments } = this.rigs[i];
      for (let k = 0; k < attachments.length; k++) attachments[k].show(this.#clock.now, this.#settings.timeStep);
    }
  }

  /** Describes the world as it is now. The durable part waits for the solver's state of this moment. */
  save(): Parts<(state: DurableState) => SavedRigWorld, RigWorldIds> {
    const { timeStep, iterations, gravity } = this.#settings;
    const known = { step: { timeStep, iterations, gravity }, clock: this.#clock.save(), origin: this.origin.save() };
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
      this.world.configure((this.#settings = { ...this.#settings, ...saved.step }));
      this.#clock.restore(saved.clock);
      this.#waitingSteps = 0;
      this.#isIdle = false;
      this.origin.restore(saved.origin);
      this.rigs.map((rig) => rig.lift()).forEach((restore, i) => restore(saved.rigs[i], ids?.rigs[i]));
    });
  }

  /** Saves or loads what the main thread's kernel knows of its rigs. */
  serialize(archive: ArchivePointer): void {
    for (const rig of this.rigs) rig.serialize(archive);
  }

  #describeFrame(): void {
    const frame = this.#frame;
    const { groundHeight } = this.physics;
    frame.now = this.#clock.now;
    frame.elapsed = this.#clock.now - this.#clock.before;
    frame.floorHeight = groundHeight === null ? -Infinity : this.origin.toWorldHeight(groundHeight);
    frame.windSpeed = this.environment.windSpeed;
  }

  #endFrame(forces: ForceAccumulator): void {
    const clock = this.#clock;
    const { timeStep } = this.#settings;
    if (forces.isHolding)
      forces.release(clock.coveredAt(clock.now, timeStep) - clock.coveredAt(clock.before, timeStep));
    forces.endFrame();
  }

  #takeRescue(tag: number): void {
    for (const { divergenceGuard, attachments } of this.rigs) {
      const name = divergenceGuard.takeRescue(tag);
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
