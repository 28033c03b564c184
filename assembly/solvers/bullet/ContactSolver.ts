import { BodySim } from "../../body/BodySim";
import { ContactPoint } from "./collision/ContactSet";
import { List, Records, newList, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { splat, zero } from "../../math/floats";
import { Batcher } from "../../body/Batcher";
import { ContactBatch, ContactQuad, restitutionSpeedOf } from "./ContactBatch";
import { StepSettings } from "../../body/StepSettings";

/**
 * The split-impulse passes end once none changes a speed by more than this (units/s), which is 0.00002 units in a step.
 */
const SPLIT_IMPULSE_TOLERANCE = <f32>1e-3;

/** Packs a step's contact points into batches, and solves them. */
@unmanaged
export class ContactSolver {
  private lanes: List<ContactPoint>;
  private batches: Records<ContactBatch>;
  private deepBatches: List<ContactBatch>;
  private dummy: ContactPoint;

  static create(ground: BodySim): ContactSolver {
    const solver = Memory.allocate<ContactSolver>();
    solver.lanes = newList<ContactPoint>();
    solver.batches = newRecords<ContactBatch>();
    solver.deepBatches = newList<ContactBatch>();
    solver.dummy = Memory.allocate<ContactPoint>();
    solver.dummy.bodyA = solver.dummy.bodyB = ground;
    return solver;
  }

  release(): void {
    this.lanes.release();
    this.batches.release();
    this.deepBatches.release();
    Memory.release(this.dummy);
    Memory.release(this);
  }

  /**
   * Packs the step's points into batches. Call it before forces change the velocities, which restitution depends on.
   */
  setPoints(points: Records<ContactPoint>, batcher: Batcher, settings: StepSettings): void {
    this.lanes.clear();
    batcher.begin();
    for (let i = 0; i < points.length; i++) {
      const point = points[i];
      point.restitutionSpeed = point.restitution > 0 ? restitutionSpeedOf(point, settings) : 0;
      batcher.add(point, point.bodyA, point.bodyB, this.lanes, this.dummy);
    }
    this.batches.resize(this.lanes.length >> 2);
  }

  prepare(settings: StepSettings): void {
    this.deepBatches.clear();
    for (let i = 0; i < this.batches.length; i++) {
      const batch = this.batches[i];
      batch.prepare(this.lanes.quad<ContactQuad>(i << 2), settings);
      if (batch.isDeep) this.deepBatches.push(batch);
    }
    for (let i = 0; i < this.batches.length; i++) this.batches[i].warmStart();
  }

  /** Solves the split impulses of the deep points, in at most this many passes. */
  solveSplitImpulse(passes: i32): void {
    for (let pass = 0; pass < passes; pass++) {
      let change = zero();
      for (let i = 0; i < this.deepBatches.length; i++) change = this.deepBatches[i].solveSplitImpulse().max(change);
      if (!(change > splat(SPLIT_IMPULSE_TOLERANCE)).any()) return;
    }
  }

  /**
   * One pass over all the normal rows, and then all the friction rows. Interleaving the two would make a stack creep.
   */
  solve(): void {
    for (let i = 0; i < this.batches.length; i++) this.batches[i].solveNormal();
    for (let i = 0; i < this.batches.length; i++) this.batches[i].solveFriction();
  }

  saveImpulses(): void {
    for (let i = 0; i < this.batches.length; i++) this.batches[i].saveImpulses(this.lanes.quad<ContactQuad>(i << 2));
  }
}
