import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Channel } from "../../physics/Channel.js";
import type { WorldSettings } from "../../physics/definitions.js";
import { World } from "../../physics/World.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { Root } from "../skeleton/Root.js";
import type { Rig } from "./Rig.js";
import { StepClock } from "./StepClock.js";

/** The origin moves to the first model once that is this far (units) from it, where f32 still resolves 0.00006. */
const FARTHEST_FROM_ORIGIN = 512;

/**
 * The model then lands this far (units) along X from the origin, on the side where it was not. Landing near its old
 * place would hide a teleport from the rigs, and they would feel the turn that came with it.
 */
const LANDING_DISTANCE = 16;

const position = new Vector3();

/**
 * The world of one `worldId`, with its clock and the rigs in it. It runs in the units of its first model, about an
 * origin near that model, so that neither the root's scale nor its distance changes the sway.
 */
export class Stage {
  readonly world: World;
  readonly rigs: Rig[] = [];
  /** Scene units to a world unit. */
  scale: number;
  readonly #origin: Vector3;
  readonly #physics: PhysicsSettings;
  readonly #clock: StepClock;
  #settings: WorldSettings;
  /** Steps that wait in the queue for the worker, and the batch that they will leave in. */
  #waitingSteps = 0;
  #waitingBatch = 0;
  /** Where along X the first model was in the last frame. */
  #firstX = 0;
  /** The sum of the roots' versions when they were last placed. */
  #placedVersions = NaN;

  constructor(channel: Channel, physics: PhysicsSettings, first: Root) {
    this.#physics = physics;
    this.#settings = physics.world;
    this.#clock = new StepClock(physics.fixedTimeStep);
    this.#origin = first.position.clone();
    this.scale = first.scale;
    this.world = new World(channel, this.#settings);
  }

  /** A rig may join in the middle of a frame, after the roots were placed. */
  add(rig: Rig): void {
    this.rigs.push(rig);
    this.#placeRoot(rig);
    this.#placedVersions = NaN;
  }

  remove(rig: Rig): void {
    this.rigs.splice(this.rigs.indexOf(rig), 1);
    this.#placedVersions = NaN;
  }

  /** Opens a frame. The roots must be up to date. */
  advance(seconds: number): void {
    const { maxSubSteps, world: settings } = this.#physics;
    if (settings !== this.#settings) this.world.configure((this.#settings = settings));
    const { openBatch } = this.world.channel;
    if (openBatch !== this.#waitingBatch) this.#waitingSteps = 0;
    this.#waitingBatch = openBatch;
    this.#clock.advance(
      Math.min(seconds, maxSubSteps * settings.timeStep),
      settings.timeStep,
      maxSubSteps - this.#waitingSteps,
    );
    this.#placeRoots();
  }

  compose(rig: Rig): void {
    rig.compose(this.#clock.now, this.#settings.timeStep);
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
      // Before the steps, so that they start from a sound pose; and after them, so that this frame's pose is the result.
      if (rigs[i].awaitsReset) rigs[i].placeBodies();
      rigs[i].sample(clock.now - clock.before, timeStep);
    }
    while (clock.isStepDue) {
      world.beginStep();
      for (let i = 0; i < rigs.length; i++) rigs[i].moveAnchors(clock.stepFraction);
      clock.nextStep += timeStep;
      world.finishStep(clock.nextStep);
      this.#waitingSteps++;
    }
    for (let i = 0; i < rigs.length; i++) if (rigs[i].awaitsReset) rigs[i].reset();
  }

  show(): void {
    for (let i = 0; i < this.rigs.length; i++) {
      const { attachments } = this.rigs[i];
      for (let k = 0; k < attachments.length; k++) attachments[k].show(this.#clock.now, this.#settings.timeStep);
    }
  }

  toWorldHeight(sceneHeight: number): number {
    return (sceneHeight - this.#origin.y) / this.scale;
  }

  #placeRoots(): void {
    let versions = 0;
    for (let i = 0; i < this.rigs.length; i++) versions += this.rigs[i].root.version;
    if (versions === this.#placedVersions) return;
    this.#placedVersions = versions;

    const first = this.rigs[0].root;
    first.position.subtractToRef(this.#origin, position).scaleInPlace(1 / this.scale);
    // The rigs take a move of the origin as they take any teleport, and feel nothing.
    const isFar = position.length() > FARTHEST_FROM_ORIGIN;
    if (isFar) position.set(this.#firstX > 0 ? -LANDING_DISTANCE : LANDING_DISTANCE, 0, 0);
    this.#firstX = position.x;
    // The first rig may have joined a world that was measured in another model's units, and has kept them.
    const scale = first.scale / this.rigs[0].def.scale;
    if (isFar || scale !== this.scale) first.position.subtractToRef(position.scaleInPlace(scale), this.#origin);
    this.scale = scale;
    for (let i = 0; i < this.rigs.length; i++) this.#placeRoot(this.rigs[i]);
  }

  #placeRoot(rig: Rig): void {
    rig.root.position.subtractToRef(this.#origin, position).scaleInPlace(1 / this.scale);
    rig.placeRoot(position.x, position.y, position.z);
  }
}
