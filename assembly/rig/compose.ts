// From bodies to bones: places the simulated bones from the front buffer, at the time of display.
import { Packet } from "../core/Packet";
import { resultState, resultTime } from "../channel/results";
import { splat } from "../math/floats";
import { Mat4 } from "../math/Mat4";
import { Transform } from "../math/Transform";
import { measureCarry } from "./carry";
import { NO_CARRIER, Rig } from "./Rig";

/** Bodies are extrapolated by at most this many steps, which covers 30 Hz. Their anchors carry them from there. */
const LONGEST_LEAD = <f32>1.25;

/** @param now The time of display, on the clock of the world's steps. */
export function composeRig(rig: Rig, front: Packet, now: f64, timeStep: f32): void {
  const steps = <f32>(now - resultTime(front, rig.world)) / timeStep;
  const lead = min(steps, LONGEST_LEAD) * timeStep;
  // A late result has missed some of its anchor's motion, and none of that is left on show.
  const zone = steps > LONGEST_LEAD ? <f32>0 : <f32>1;
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    if (!anchor.carriesBodies) continue;
    const state = resultState(front, rig.world, anchor.body.id);
    measureCarry(
      anchor,
      state.pose.advanced(state.velocity, lead + timeStep),
      rig.animatedPose(anchor.body),
      zone,
      false,
    );
  }

  const toModel = rig.root.inverse();
  const shrink = splat(1 / rig.scale);
  const matrices = rig.skeleton.shown.matrices;
  for (let i = 0; i < rig.simulated.length; i++) {
    const body = rig.simulated[i];
    if (!body.writesBone) continue;
    const state = resultState(front, rig.world, body.id);
    const pose = Transform.of(state.pose.position, state.pose.rotation);
    if (lead != 0) pose.set(pose.advanced(state.velocity, lead));
    if (body.carrier != NO_CARRIER && rig.anchors[body.carrier].needsCarry)
      pose.set(rig.anchors[body.carrier].carry * pose);
    const bone = toModel * pose * body.boneInBody;
    const position = body.keepsBonePosition ? rig.skeleton.animated.matrices[body.bone].origin : bone.position * shrink;
    // A body that has left the finite numbers leaves its bone as animated.
    if (isFinitePose(bone)) matrices[body.bone].set(Mat4.compose(bone.rotation, position));
  }
}

function isFinitePose(pose: Transform): bool {
  return (pose.position.xyz().abs() + pose.rotation.abs() < splat(Infinity)).bits() == 0b1111;
}
