// List scheduling of spring joints. A joint must follow the last earlier one on each of its dynamic bodies, and commutes
// with all others. So any order that keeps to that gives exactly the result of solving them one by one.
//
// The joints that head the longest chains go first, which leaves the short chains to fill the lanes beside them.
import { List, Records, newList, zeroedRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { PriorityQueue } from "../../base/PriorityQueue";
import { BodySim } from "../../body/BodySim";
import { JOINT_KINDS, SpringJoint } from "./SpringJoint";

/** The most batches in a stage. With three, a row's wait for the one before it is hidden, and the stage fits in the L1 cache. */
export const STAGE_BATCHES = 3;

/** A joint's node in the graph of what must follow what. */
@unmanaged
class JointNode {
  /** One more than the index of the next joint on body A, and on body B; or zero. */
  nextOnA: i32;
  nextOnB: i32;
  /** The number of joints that this one still waits for. */
  waiting: i32;
  /** The length of the longest chain of joints that wait for this one. */
  height: i32;
}

/**
 * Appends joints to `lanes` in batches of four of one kind, whose unused lanes hold `dummy`. The batches form stages,
 * within which no two joints share a dynamic body. The number of batches in each is appended to `stageLengths`.
 */
export function scheduleJoints(
  joints: List<SpringJoint>,
  dummy: SpringJoint,
  lanes: List<SpringJoint>,
  stageLengths: List<i32>,
): void {
  const nodes = linkJoints(joints);
  const ready = zeroedRecords<PriorityQueue>(JOINT_KINDS);
  const stage = newList<i32>();
  for (let i = 0; i < joints.length; i++) if (nodes[i].waiting == 0) enqueue(ready, joints, nodes, i);
  for (let left = joints.length; left > 0; left -= stage.length) {
    stage.clear();
    let batches = 0;
    for (; batches < STAGE_BATCHES; batches++) {
      let queue = mostUrgent(ready, 4);
      if (!queue && batches == 0) queue = mostUrgent(ready, 1);
      if (!queue) break;
      for (let lane = 0; lane < 4 && queue.length > 0; lane++, queue.removeFirst()) {
        stage.push(queue.first.index);
        lanes.push(joints[queue.first.index]);
      }
      lanes.padToQuads(dummy);
    }
    stageLengths.push(batches);
    for (let i = 0; i < 2 * stage.length; i++) {
      const node = nodes[stage[i >> 1]];
      const next = (i & 1 ? node.nextOnB : node.nextOnA) - 1;
      if (next < 0) continue;
      nodes[next].waiting -= 1;
      if (nodes[next].waiting == 0) enqueue(ready, joints, nodes, next);
    }
  }
  for (let kind = 0; kind < JOINT_KINDS; kind++) Memory.release(ready[kind].first);
  ready.release();
  stage.release();
  nodes.release();
}

/** Builds the graph, from the last joint back. */
function linkJoints(joints: List<SpringJoint>): Records<JointNode> {
  const nodes = zeroedRecords<JointNode>(joints.length);
  const nextByBody = newList<i32>();
  for (let i = joints.length - 1; i >= 0; i--) {
    const joint = joints[i];
    nodes[i].nextOnA = link(nodes, i, joint.bodyA, nextByBody);
    if (joint.bodyB != joint.bodyA) nodes[i].nextOnB = link(nodes, i, joint.bodyB, nextByBody);
  }
  nextByBody.release();
  return nodes;
}

/** Puts a joint before the next one on a body, and returns that as a `JointNode` holds it. */
function link(nodes: Records<JointNode>, joint: i32, body: BodySim, nextByBody: List<i32>): i32 {
  if (!body.isDynamic) return 0;
  const next = nextByBody.find(body.id);
  nextByBody.put(body.id, joint + 1);
  if (next == 0) return 0;
  nodes[next - 1].waiting += 1;
  nodes[joint].height = max(nodes[joint].height, nodes[next - 1].height + 1);
  return next;
}

function enqueue(ready: Records<PriorityQueue>, joints: List<SpringJoint>, nodes: Records<JointNode>, i: i32): void {
  // Among chains of one length the earlier joint goes first, since neighbours in a file are neighbours in memory.
  ready[joints[i].kind].push(i, <f64>i / joints.length - nodes[i].height);
}

/** Among the kinds with this many joints ready, the one whose first heads the longest chain. */
function mostUrgent(ready: Records<PriorityQueue>, count: i32): PriorityQueue | null {
  let best: PriorityQueue | null = null;
  for (let kind = 0; kind < JOINT_KINDS; kind++)
    if (ready[kind].length >= count && (!best || ready[kind].first.key < best.first.key)) best = ready[kind];
  return best;
}
