import type { Corrections } from "../Corrections.js";
import type { RigDef } from "../RigDef.js";
import type { Tolerances } from "../tolerances.js";
import { inBulletOrder } from "./jointOrder.js";
import { stabilizeInertia } from "./stabilizeInertia.js";

/** A rig as the solver gets it, from the rig as its file describes it. */
export function correctDefinition(given: RigDef, corrections: Corrections, tolerances: Tolerances): RigDef {
  const joints = corrections.permit("jointOrder") ? inBulletOrder(given.joints, given.bodies) : given.joints;
  const ordered = { ...given, joints };
  const stabilized = stabilizeInertia(ordered, tolerances);
  return stabilized && corrections.permit("inertiaStabilization") ? stabilized : ordered;
}
