import { BodySim } from "../../body/BodySim";
import { List, Records, newList, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Batcher } from "../../body/Batcher";
import { SpringJoint, SpringJointQuad } from "./SpringJoint";
import { SpringJointBatch, SpringJointLanes } from "./SpringJointBatch";
import { StepSettings } from "../../body/StepSettings";

/**
 * A world's spring joints in batches, which are formed again only when the solver's lists are rebuilt. A pass gives the
 * result of solving the joints one by one in the order of their ids.
 */
@unmanaged
export class SpringJointSolver {
  private batches: Records<SpringJointBatch>;
  private lanes: Records<SpringJointLanes>;
  private dummy: SpringJoint;

  static create(ground: BodySim): SpringJointSolver {
    const solver = Memory.allocate<SpringJointSolver>();
    solver.batches = newRecords<SpringJointBatch>();
    solver.lanes = newRecords<SpringJointLanes>();
    solver.dummy = SpringJoint.dummy(ground);
    return solver;
  }

  release(): void {
    this.batches.release();
    this.lanes.release();
    Memory.release(this.dummy);
    Memory.release(this);
  }

  /** Packs the joints into batches. Free slots in `joints` hold null. */
  rebuild(joints: List<SpringJoint | null>, batcher: Batcher): void {
    const ordered = newList<SpringJoint>();
    for (let usesFrameOffset = 0; usesFrameOffset <= 1; usesFrameOffset++) {
      batcher.begin();
      for (let i = 0; i < joints.length; i++) {
        const joint = joints[i];
        if (!joint || i32(joint.def.usesFrameOffset) != usesFrameOffset) continue;
        if (joint.bodyA.isDynamic || joint.bodyB.isDynamic)
          batcher.add<SpringJoint>(joint, joint.bodyA, joint.bodyB, ordered, this.dummy);
      }
    }
    const count = ordered.length >> 2;
    this.batches.resize(count);
    this.lanes.resize(count);
    for (let i = 0; i < count; i++) this.batches[i].assign(ordered.quad<SpringJointQuad>(i << 2), this.lanes[i]);
    ordered.release();
  }

  prepare(settings: StepSettings): void {
    for (let i = 0; i < this.batches.length; i++) this.batches[i].prepare(this.lanes[i], settings);
  }

  solve(): void {
    for (let i = 0; i < this.batches.length; i++) this.batches[i].solve();
  }
}
