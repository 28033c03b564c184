// @cold-all
// What a snapshot's durable part needs of a rig: where its root and anchors were in the last frame, and how they moved.
// Scripts pass each record through one place in memory.
import { Memory } from "../base/memory";
import { Vec3 } from "../math/vec3";
import { BodyState } from "../protocol/BodyState";
import { resetFilter } from "./display/jitterFilter";
import { Picture, RigDisplaySim } from "./display/RigDisplaySim";
import { RigInputSim } from "./input/RigInputSim";
import { wakeRig } from "./input/sleep";
import { resetTunnelRecovery } from "./input/tunnelRecovery";
import { RigSim } from "./RigSim";

/** A rig's root in the last frame that was submitted, and how far the world's origin has shifted it since. */
@shared
@unmanaged
class DurableRoot {
  motion: BodyState;
  originShift: Vec3;
}

const root = Memory.allocate<DurableRoot>();
const motion = Memory.allocate<BodyState>();

/** Returns the address of a `DurableRoot` that holds the rig's, and that `resumeRigRoot` takes. */
export function rigRootAddress(rig: RigSim): usize {
  rig.rootHistory.save(root.motion);
  root.originShift = rig.frame.originShift;
  return changetype<usize>(root);
}

export function resumeRigRoot(rig: RigSim): void {
  rig.rootHistory.resume(root.motion);
  rig.smoothedRootVelocity = rig.rootHistory.velocity;
  rig.frame.originShift = root.originShift;
  rig.rootFilter.restart();
}

/** Returns the address of a `BodyState` that holds an anchor's pose and velocity, and that `resumeAnchor` takes. */
export function anchorMotionAddress(rig: RigSim, anchor: i32): usize {
  rig.anchors[anchor].save(motion);
  return changetype<usize>(motion);
}

export function resumeAnchor(rig: RigSim, anchor: i32): void {
  rig.anchors[anchor].resume(motion);
}

/**
 * Starts the corrections of the solver's input afresh, in the middle of a motion.
 *
 * @param frameLength That of the last frame (s).
 * @param wasPredicted The last step started after the last frame.
 */
export function restartRigInput(input: RigInputSim, frameLength: f32, wasPredicted: bool): void {
  const rig = input.rig;
  rig.frame.elapsed = frameLength;
  rig.frame.lastElapsed = 0;
  rig.frame.finish();
  rig.isSpinLimited = false;
  input.wasPredicted = wasPredicted;
  wakeRig(input);
  resetTunnelRecovery(input);
}

/** Starts the corrections of the picture afresh, in the middle of a motion. Resume the anchors first. */
export function restartRigDisplay(display: RigDisplaySim): void {
  const rig = display.rig;
  display.projectionTime = 0;
  display.picture = Picture.None;
  resetFilter(display);
  for (let i = 0; i < rig.anchors.length; i++)
    if (!rig.anchors[i].isNearlyStill(rig.tolerances)) display.anchors[i].filterWeight = 0;
}
