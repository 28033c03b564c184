import { BodySim } from "../../body/BodySim";
import { List, Records, newList, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { StepSettings } from "../../body/StepSettings";
import { STAGE_BATCHES, scheduleJoints } from "./scheduleJoints";
import { SpringJoint, SpringJointQuad } from "./SpringJoint";
import { RowValues, SpringJointBatch } from "./SpringJointBatch";
import { JointSetup, SpringJointLanes } from "./SpringJointLanes";

/** Worlds are set up one at a time, so all share one scratch, which then stays in the cache. */
const SETUP = memory.data(offsetof<JointSetup>(), 16);

/** One `RowValues` for each batch of a stage. */
const VALUES = memory.data(STAGE_BATCHES * offsetof<RowValues>(), 16);

/**
 * A world's spring joints in batches, which are formed again only when the solver's lists are rebuilt. A pass gives the
 * result of solving the joints one by one in the order of their ids.
 */
@unmanaged
export class SpringJointSolver {
  private batches: Records<SpringJointBatch>;
  private lanes: Records<SpringJointLanes>;
  /** The number of batches in each stage. Those of one stage share no dynamic body. */
  private stageLengths: List<i32>;
  /** The joint that fills unused lanes. It has a body of its own, to which a pass adds zero. */
  private dummy: SpringJoint;

  static create(): SpringJointSolver {
    const solver = Memory.allocate<SpringJointSolver>();
    solver.batches = newRecords<SpringJointBatch>();
    solver.lanes = newRecords<SpringJointLanes>();
    solver.stageLengths = newList<i32>();
    solver.dummy = SpringJoint.dummy(BodySim.create());
    return solver;
  }

  release(): void {
    this.batches.release();
    this.lanes.release();
    this.stageLengths.release();
    Memory.release(this.dummy.bodyA);
    Memory.release(this.dummy);
    Memory.release(this);
  }

  /** Packs the joints into batches. Free slots in `joints` hold null. */
  rebuild(joints: List<SpringJoint | null>): void {
    const chosen = newList<SpringJoint>();
    const ordered = newList<SpringJoint>();
    this.stageLengths.clear();
    for (let usesFrameOffset = 0; usesFrameOffset <= 1; usesFrameOffset++) {
      chosen.clear();
      for (let i = 0; i < joints.length; i++) {
        const joint = joints[i];
        if (!joint || i32(joint.def.usesFrameOffset) != usesFrameOffset) continue;
        if (joint.bodyA.isDynamic || joint.bodyB.isDynamic) chosen.push(joint);
      }
      scheduleJoints(chosen, this.dummy, ordered, this.stageLengths);
    }
    const count = ordered.length >> 2;
    this.batches.resize(count);
    this.lanes.resize(count);
    for (let i = 0; i < count; i++) this.lanes[i].assign(ordered.quad<SpringJointQuad>(i << 2), this.batches[i]);
    ordered.release();
    chosen.release();
  }

  prepare(settings: StepSettings): void {
    const setup = changetype<JointSetup>(SETUP);
    setup.begin(settings);
    for (let i = 0; i < this.batches.length; i++) this.lanes[i].prepare(this.batches[i], setup);
  }

  /** One pass. Each phase runs for a whole stage, so the processor has other batches to work on while one waits. */
  solve(): void {
    const values = changetype<RowValues>(VALUES);
    let start = this.batches.first;
    for (let stage = 0; stage < this.stageLengths.length; stage++) {
      const length = this.stageLengths[stage];
      for (let i = 0; i < length; i++) Memory.after(start, i).measure(Memory.after(values, i));
      for (let i = 0; i < length; i++) Memory.after(start, i).solveRows(Memory.after(values, i));
      for (let i = 0; i < length; i++) Memory.after(start, i).apply(Memory.after(values, i));
      start = Memory.after(start, length);
    }
  }
}
