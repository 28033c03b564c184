import { Body } from "../../body/Body";
import { List, Records, newList, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Batcher } from "../../body/Batcher";
import { SpringJoint, SpringJointQuad } from "./SpringJoint";
import { JointBatch, JointLanes } from "./JointBatch";
import { StepSettings } from "../../body/StepSettings";

/**
 * A world's joints in batches, which are formed again only when joints or bodies come, go or change kind.
 * A pass gives the result of solving the joints one by one in the order of their ids.
 */
@unmanaged
export class JointSolver {
  private batches: Records<JointBatch>;
  private lanes: Records<JointLanes>;
  private filler: SpringJoint;

  static create(placeholder: Body): JointSolver {
    const solver = Memory.allocate<JointSolver>();
    solver.batches = newRecords<JointBatch>();
    solver.lanes = newRecords<JointLanes>();
    solver.filler = SpringJoint.placeholder(placeholder);
    return solver;
  }

  release(): void {
    this.batches.release();
    this.lanes.release();
    Memory.release(this.filler);
    Memory.release(this);
  }

  /** Free slots hold null. */
  track(joints: List<SpringJoint | null>, batcher: Batcher): void {
    const ordered = newList<SpringJoint>();
    for (let usesFrameOffset = 0; usesFrameOffset <= 1; usesFrameOffset++) {
      batcher.begin();
      for (let i = 0; i < joints.length; i++) {
        const joint = joints[i];
        if (!joint || i32(joint.def.usesFrameOffset) != usesFrameOffset) continue;
        if (joint.bodyA.isDynamic || joint.bodyB.isDynamic)
          batcher.place<SpringJoint>(joint, joint.bodyA, joint.bodyB, ordered, this.filler);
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
