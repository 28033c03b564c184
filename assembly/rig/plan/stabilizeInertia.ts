// @cold-all
// The pull of a chain turns each of its links back into line, like a spring of stiffness K = Σ tension × arm. Joints
// know nothing of that spring, so a step h takes it explicitly, which is unstable where h² K / I > 4. A long chain of
// small bodies then zigzags and whirls for ever, under Bullet too. Such a chain is given the inertia that it lacks.
import { Records } from "../../base/Buffer";
import { scratch } from "../../base/scratch";
import { RigSim } from "../RigSim";
import { Doubles } from "./Doubles";
import { JointGraph } from "./JointGraph";

@unmanaged
class ChainLoad {
  /** h² K about the body's three axes. */
  stiffness: Doubles;
  /** The mass of the body and of all that hangs from it. */
  mass: f64;
  /** The load of the first body of its chain, or null. */
  first: ChainLoad | null;
  /** In the first body of a chain: whether any body of the chain is unstable. */
  isUnstable: bool;
}

/**
 * Gives each chain enough inertia for the weight that hangs from it. The graph must have been searched for links.
 *
 * @param fall h² times gravity (units).
 * @param unstableLoad The h² K / I from which a chain is changed.
 * @param stableLoad The most that it is left with.
 */
export function stabilizeInertia(rig: RigSim, graph: JointGraph, fall: f64, unstableLoad: f64, stableLoad: f64): void {
  const bodies = graph.bodies;
  const reached = graph.reached;
  const loads = scratch<Records<ChainLoad>>();
  for (let body = 0; body < bodies.length; body++) loads.appendZeroed().mass = bodies[body].mass;
  for (let i = reached.length - 1; i >= graph.anchorCount; i--) {
    const step = graph.steps[reached[i]];
    const load = loads[reached[i]];
    loads[step.parent].mass += load.mass;
    pull(load, step.inBody, fall * load.mass);
    pull(loads[step.parent], step.inParent, fall * load.mass);
  }

  let isAnyUnstable = false;
  for (let i = graph.anchorCount; i < reached.length; i++) {
    // The last body of a chain swings about its joint as a whole, so it cannot zigzag by itself.
    const parent = graph.steps[reached[i]].parent;
    const above = loads[parent];
    const first = above.first ? above.first! : loads[reached[i]];
    loads[reached[i]].first = first;
    for (let axis = 0; axis < 3; axis++) {
      const moment = bodies[parent].inertia[axis];
      if (moment > 0 && above.stiffness[axis] > unstableLoad * moment) isAnyUnstable = first.isUnstable = true;
    }
  }
  if (!isAnyUnstable || !rig.corrections.inertiaStabilization.permit()) return;

  for (let i = graph.anchorCount; i < reached.length; i++) {
    const load = loads[reached[i]];
    const inertia = bodies[reached[i]].inertia;
    // A moment of zero means that the body cannot turn.
    for (let axis = 0; axis < 3 && load.first!.isUnstable; axis++)
      if (inertia[axis]) inertia[axis] = max(inertia[axis], load.stiffness[axis] / stableLoad);
  }
}

/** Adds the stiffness of a tension (times h²) on the arm at this address. */
function pull(load: ChainLoad, address: usize, tension: f64): void {
  const arm = changetype<Doubles>(address);
  for (let axis = 0; axis < 3; axis++)
    load.stiffness[axis] += tension * sqrt(max<f64>(0, arm.dot(arm) - arm[axis] * arm[axis]));
}
