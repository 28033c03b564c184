import type { Channel } from "../../physics/Channel.js";
import { World } from "../../physics/World.js";
import type { StepSettings } from "../../wasm/records.generated.js";
import type { Log } from "../Log.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { Root } from "../skeleton/Root.js";
import { Origin } from "./Origin.js";
import type { Rig } from "./Rig.js";
import { Scenery } from "./Scenery.js";
import { StepClock } from "./StepClock.js";

/** The world of one `worldId`, with its clock and the rigs in it. */
export class Stage {
  readonly world: World;
  readonly rigs: Rig[] = [];
  readonly origin: Origin;
  readonly physics: PhysicsSettings;
  readonly scenery: Scenery;
  readonly #clock: StepClock;
  #settings: StepSettings;
  /** Steps that wait in the queue for the worker, and the batch that they will leave in. */
  #waitingSteps = 0;
  #waitingBatch = 0;

  constructor(channel: Channel, physics: PhysicsSettings, first: Root, log: Log) {
    this.physics = physics;
    this.#settings = physics.world;
    this.#clock = new StepClock(physics.fixedTimeStep);
    this.origin = new Origin(first);
    this.world = new World(channel, this.#settings);
    this.scenery = new Scenery(this.world, this.origin, physics, log);
  }

  /** A rig may join in the middle of a frame, after the roots were placed. */
  add(rig: Rig): void {
    this.rigs.push(rig);
    this.origin.placeRoot(rig);
    this.scenery.addRig(rig);
    this.origin.invalidate();
  }

  remove(rig: Rig): void {
    this.scenery.removeRig(rig);
    this.rigs.splice(this.rigs.indexOf(rig), 1);
    this.origin.invalidate();
  }

  /** Opens a frame. The roots must be up to date. */
  advance(seconds: number): void {
    const { maxSubSteps, world: settings } = this.physics;
    if (settings !== this.#settings) this.world.configure((this.#settings = settings));
    const { openBatch } = this.world.channel;
    if (openBatch !== this.#waitingBatch) this.#waitingSteps = 0;
    this.#waitingBatch = openBatch;
    this.#clock.advance(
      Math.min(seconds, maxSubSteps * settings.timeStep),
      settings.timeStep,
      maxSubSteps - this.#waitingSteps,
    );
    this.origin.follow(this.rigs);
    this.scenery.update();
  }

  compose(rig: Rig): void {
    rig.compose(this.#clock.now, this.#clock.now - this.#clock.before, this.#settings.timeStep);
  }

  /** Tells the app's listeners of the frame. They may do anything, such as destroying a model. */
  announceFrame(): void {
    this.scenery.announceFrame(this.#clock.now);
  }

  /** Queues the steps that are due, with the anchors resampled to each one's own time. */
  submit(): void {
    const { rigs, world } = this;
    const clock = this.#clock;
    const { timeStep } = this.#settings;
    for (let i = 0; i < rigs.length; i++) {
      for (let k = 0; k < rigs[i].attachments.length; k++) rigs[i].attachments[k].pose();
    }
    // While time waits for the solver, following the pose would only lengthen the queue. One carry makes up for it.
    if (clock.now === clock.before && world.channel.frontBatch < world.channel.openBatch - 1) return;
    for (let i = 0; i < rigs.length; i++) {
      rigs[i].land();
      // Before the steps, so that they start from a sound pose; and after them, so that this frame's pose is the result.
      if (rigs[i].awaitsReset) rigs[i].placeBodies();
      rigs[i].sample(clock.now - clock.before, timeStep);
    }
    while (clock.isStepDue) {
      this.scenery.beforeStep();
      world.beginStep(clock.stepsDue(timeStep));
      for (let i = 0; i < rigs.length; i++) rigs[i].moveAnchors(clock.stepFraction);
      clock.nextStep += timeStep;
      world.finishStep(clock.nextStep);
      this.#waitingSteps++;
    }
    for (let i = 0; i < rigs.length; i++) if (rigs[i].awaitsReset) rigs[i].reset(this.physics);
  }

  show(): void {
    for (let i = 0; i < this.rigs.length; i++) {
      const { attachments } = this.rigs[i];
      for (let k = 0; k < attachments.length; k++) attachments[k].show(this.#clock.now, this.#settings.timeStep);
    }
  }
}
