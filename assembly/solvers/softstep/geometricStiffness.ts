// Geometric stiffness (Tournier et al., Stable Constrained Dynamics, 2015). A joint's force F on a lever r turns a body
// back with a torque of up to k = F r for each radian. The solver follows that explicitly, so a body of inertia I
// shakes ever harder once k h² / I passes 4, in substeps of h. That is the fate of a light link in a taut chain.
//
// During a step, such a body has the inertia that keeps it stable. Damping would do the same, but would also slow the
// swing of the whole chain.
import { BodySim } from "../../body/BodySim";
import { splat, zero } from "../../math/floats";
import { rotate, unrotate } from "../../math/quat";
import { Vec3, lengthSquared } from "../../math/vec3";
import { JointSim } from "./JointSim";

/** The bound on k h² / I. It leaves room for the forces to grow within a step. */
const MAX_STIFFNESS = <f32>0.5;

/** The share of its `minInertia` that a body keeps from step to step, for a chain that snaps taut again. */
const INERTIA_RETENTION = <f32>0.8;

/** Adds what the joint's force in the last step gives to the `geometricStiffness` of its bodies. */
export function addGeometricStiffness(joint: JointSim): void {
  const forces = joint.linear;
  const force = sqrt(lengthSquared(forces.limit + forces.spring + forces.motor));
  const a = joint.bodyA;
  const b = joint.bodyB;
  // A is pulled at its own frame's origin, or along a line through it, unless B's can slide away from there.
  const leverA =
    joint.isPinned || joint.def.isRadial
      ? joint.def.frameA.position
      : b.state.pose.point(joint.def.frameB.position) - a.state.pose.position;
  if (a.canSleep) a.geometricStiffness += force * sqrt(lengthSquared(leverA));
  if (b.canSleep) b.geometricStiffness += force * sqrt(lengthSquared(joint.def.frameB.position));
}

/**
 * Consumes a body's `geometricStiffness`, and raises its inertia for this step if need be. Where the inertia has grown
 * since the last step the body keeps its angular momentum, and elsewhere its spin, so it never gains energy.
 */
export function raiseInertia(body: BodySim, substep: f32): void {
  const before = inertiaOf(body);
  const needed = (body.geometricStiffness * substep * substep) / MAX_STIFFNESS;
  body.geometricStiffness = 0;
  body.minInertia = max<f32>(isFinite(needed) ? needed : 0, INERTIA_RETENTION * body.minInertia);
  const after = inertiaOf(body);
  if (!(after > body.inertia).any()) {
    body.minInertia = 0;
    return;
  }
  body.setInertia(after);
  const rotation = body.state.pose.rotation;
  const spin = unrotate(rotation, body.state.velocity.angular);
  body.state.velocity.angular = rotate(rotation, (after > before).choose((spin * before) / after, spin));
}

/** Gives a body its own inertia again, after a step. */
export function restoreInertia(body: BodySim): void {
  if (body.minInertia > 0) body.setInertia(body.def.inertia);
}

function inertiaOf(body: BodySim): Vec3 {
  return body.def.inertia.max(splat(body.minInertia)) & (body.def.inertia > zero());
}
