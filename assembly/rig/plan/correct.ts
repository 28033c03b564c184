// @cold-all
import { List, Records } from "../../base/Buffer";
import { RigSim } from "../RigSim";
import { JointGraph } from "./JointGraph";
import { sortAsBullet } from "./jointOrder";
import { BodyRow, JointRow } from "./rows";
import { stabilizeInertia } from "./stabilizeInertia";

/**
 * Turns the rows of a rig as its file describes it into those that the solver gets. `stabilizeInertia` explains the
 * three numbers.
 *
 * @param order Has room for the joints' indices, and gets them in the order of solving.
 */
export function correctRig(
  rig: RigSim,
  bodies: Records<BodyRow>,
  joints: Records<JointRow>,
  order: List<i32>,
  fall: f64,
  unstableLoad: f64,
  stableLoad: f64,
): void {
  for (let i = 0; i < joints.length; i++) {
    completeJoint(joints[i], bodies);
    order[i] = i;
  }
  if (rig.corrections.jointOrder.permit()) sortAsBullet(bodies, joints, order);
  const graph = JointGraph.of(bodies, joints, order);
  graph.search(true);
  stabilizeInertia(rig, graph, fall, unstableLoad, stableLoad);
}

/** Works out a joint's frame in each of its bodies, and its play. */
function completeJoint(joint: JointRow, bodies: Records<BodyRow>): void {
  const a = bodies[i32(joint.a)];
  const b = bodies[i32(joint.b)];
  joint.positionA.setSum(joint.positionB, a.position, -1);
  joint.positionA.rotate(a.rotation, -1);
  joint.rotationA.setProduct(a.rotation, -1, joint.rotationB);
  joint.positionB.setSum(joint.positionB, b.position, -1);
  joint.positionB.rotate(b.rotation, -1);
  joint.rotationB.setProduct(b.rotation, -1, joint.rotationB);

  let squared: f64 = 0;
  for (let axis = 0; axis < 3; axis++) {
    const lower = joint.linearLower[axis];
    const upper = joint.linearUpper[axis];
    const slide = lower > upper ? Infinity : max(-lower, upper);
    squared += slide * slide;
  }
  joint.play = sqrt(squared);
}
