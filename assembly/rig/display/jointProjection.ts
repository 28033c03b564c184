// Joints give, and a sudden change of speed opens them for a few steps. On screen that would tear a strand from its
// root, so each body is drawn no farther from its parent than their joint allows, and a little more. Ordinary frames
// are left alone, since the pull adds shake.
import { splat, zero } from "../../math/floats";
import { lengthSquared } from "../../math/vec3";
import { FrameKind } from "../RigFrame";
import { RigDisplaySim } from "./RigDisplaySim";

/** These kinds of frame disturb the solver, whose joints then take some time to close. A late one is over with its frame. */
const LASTING = FrameKind.Stalled | FrameKind.Jumped | FrameKind.Pushed;

export function needsProjection(display: RigDisplaySim): bool {
  return display.rig.frame.kind != FrameKind.Ordinary || display.projectionTime > 0;
}

/** Ends a frame. */
export function finishProjection(display: RigDisplaySim): void {
  const rig = display.rig;
  const timeLeft = max<f32>(0, display.projectionTime - rig.frame.elapsed);
  display.projectionTime = rig.frame.is(LASTING) ? rig.tolerances.projectionTime : timeLeft;
}

/** Pulls the bodies towards their joints, from the anchors down. */
export function projectJoints(display: RigDisplaySim): void {
  const rig = display.rig;
  for (let i = 0; i < display.bodies.length; i++) display.bodies[i].pull = zero();
  for (let i = 0; i < rig.links.length; i++) {
    const link = rig.links[i];
    const body = display.of(link.body);
    const parent = display.of(link.parent);
    const allowed = link.play + rig.tolerances.maxJointGap;
    let gap = parent.pose.point(link.jointInParent) - body.pose.point(link.joint) - parent.pull;
    if (link.parent.keepsBonePosition && link.parent.writesBone) {
      const bone = rig.root.point(rig.skeleton.animated.matrices[link.parent.bone].origin * splat(rig.scale));
      gap += bone - parent.pose.point(link.parent.boneInBody.position);
    }
    const squared = lengthSquared(gap);
    body.pull = parent.pull;
    if (squared > allowed * allowed && squared < Infinity) body.pull += gap * splat(1 - allowed / sqrt(squared));
    body.pose.position += body.pull;
  }
}
