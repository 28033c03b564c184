import { Memory } from "../base/memory";
import { Forces } from "../body/Forces";
import { StepSettings } from "../body/StepSettings";
import { Archive } from "../protocol/Archive";
import { ClothSolver } from "../solvers/cloth/ClothSolver";
import { Coupling } from "./coupling";
import { Registry } from "./Registry";

/**
 * One simulation: rigid bodies and cloths that take their steps together. A step is `beginStep`, the moves of anchors
 * and cloth targets, and `step`. The functions in edits.ts change the world between steps.
 */
@unmanaged
export class WorldSim extends Registry {
  settings: StepSettings;
  /** The time (s), on the client's clock, at which the dynamic bodies have their present poses. */
  time: f64;
  /** The timestamp for `BodySim.movedStamp`. It counts the batches of commands that have held a step. */
  stamp: i32;
  forces: Forces;
  /** The two rigid solvers. */
  coupling: Coupling;
  clothSolver: ClothSolver;
  /** Whether the present batch of commands has held a step, and so has raised `stamp`. */
  private hasStepped: bool;

  static create(): WorldSim {
    const world = Memory.allocate<WorldSim>();
    world.createLists();
    world.settings = Memory.allocate<StepSettings>();
    world.forces = Forces.create();
    world.coupling = Coupling.create(world, world.settings);
    world.clothSolver = ClothSolver.create(world.cloths, world.colliders, world.liveBodies, world.settings);
    return world;
  }

  release(): void {
    this.coupling.release();
    this.clothSolver.release();
    this.releaseLists();
    this.forces.release();
    Memory.release(this.settings);
    Memory.release(this);
  }

  /**
   * Opens a step. Until `step`, the client may only move anchors (`BodySim.moveTo`) and the targets of cloths.
   *
   * @param stepsLeft The kinematic bodies that have a target reach it in this many steps.
   */
  beginStep(stepsLeft: i32): void {
    this.stamp += i32(!this.hasStepped);
    this.hasStepped = true;
    this.coupling.beginStep(stepsLeft);
  }

  /** Takes the step that `beginStep` has opened. */
  step(): void {
    this.forces.update(this.time);
    // Now, and only now, kinematic and dynamic bodies are at the same moment. What cloth pushes feels it in this step.
    if (this.clothSolver.step(this.forces.air)) {
      this.coupling.noteCommand();
      this.coupling.noteForces();
    }
    this.coupling.step(this.forces, this.stamp);
  }

  /** Ends a batch of commands. Call it before the results are written, since it may add reports. */
  endBatch(): void {
    this.coupling.flushRemoved();
    this.hasStepped = false;
  }

  /** Saves or loads the state. To load, the world must have just been given the definitions that it was saved with. */
  serialize(archive: Archive): void {
    this.coupling.beginSerialize(archive);
    this.time = archive.seconds(this.time);
    for (let id = 0; id < this.bodies.length; id++) if (this.bodies[id]) this.body(id).serialize(archive);
    for (let id = 0; id < this.colliders.length; id++) {
      const collider = this.colliders[id];
      if (collider) collider.serialize(archive);
    }
    for (let id = 0; id < this.joints.length; id++) {
      const joint = this.joints[id];
      if (joint) joint.serialize(archive);
    }
    this.coupling.serializeSolvers(archive);
    for (let id = 0; id < this.cloths.length; id++) if (this.cloths[id]) this.cloth(id).serialize(archive);
    this.coupling.endSerialize(archive);
  }
}
