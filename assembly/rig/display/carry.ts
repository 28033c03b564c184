// A frame that has nothing new to show draws the last picture again, with each chain carried along by its anchor. That
// is so in a frame of no length, and from a reset until its results are in. The picture itself is left as it is, so any
// number of such frames gives the same.
import { Transform } from "../../math/Transform";
import { NO_ANCHOR, RigBodySim } from "../RigSim";
import { Picture, RigDisplaySim } from "./RigDisplaySim";
import { writeBone } from "./writeBone";

/** Writes the simulated bones of the last picture, if there is one, into the skeleton's shown layer. */
export function carryRig(display: RigDisplaySim): void {
  const rig = display.rig;
  if (display.picture == Picture.None) return;
  const toModel = rig.root.inverse();
  for (let i = 0; i < rig.simulated.length; i++)
    writeBone(rig, rig.simulated[i], toModel * carriedPose(display, rig.simulated[i]));
}

/** Whether the picture shows the latest results that are wanted. */
export function isPictureCurrent(display: RigDisplaySim): bool {
  return display.picture == Picture.Current;
}

/** Notes that the picture is to be replaced once results are in. Until then it is carried along, or else dropped. */
export function outdatePicture(display: RigDisplaySim, isDropped: bool): void {
  if (display.picture != Picture.None) display.picture = isDropped ? Picture.None : Picture.Outdated;
}

/**
 * Moves the picture to the present pose. Call it before bodies change their roles, and with them their anchors.
 *
 * @cold
 */
export function rebasePicture(display: RigDisplaySim): void {
  const rig = display.rig;
  for (let i = 0; i < rig.simulated.length && display.picture != Picture.None; i++)
    display.of(rig.simulated[i]).pose = carriedPose(display, rig.simulated[i]);
  for (let i = 0; i < rig.anchors.length; i++)
    display.of(rig.anchors[i].body).pose = rig.animatedPose(rig.anchors[i].body);
  display.root = rig.root;
}

/** The address of a Transform that holds a body's pose on screen, in the world. @cold */
export function shownBodyPose(display: RigDisplaySim, index: i32, isSimulated: bool): usize {
  const rig = display.rig;
  const body = rig.bodies[index];
  const pose = display.shownPose;
  if (isSimulated && display.picture != Picture.None) pose.set(carriedPose(display, body));
  else pose.set(rig.drawnPose(body));
  // The model is drawn at the root that the app has given, and not at the one that its rig feels.
  if (!rig.root.isSame(rig.rootFilter.given)) pose.set(rig.rootFilter.given * (rig.root.inverse() * pose));
  return changetype<usize>(pose);
}

/** Where a simulated body is, if it has kept its place on its anchor since the picture was made. */
function carriedPose(display: RigDisplaySim, body: RigBodySim): Transform {
  carry(display, body);
  return display.shownPose;
}

/** The work of `carriedPose`, kept apart so that it is not inlined. */
function carry(display: RigDisplaySim, body: RigBodySim): void {
  const rig = display.rig;
  const then = Transform.of(display.root.position, display.root.rotation);
  const now = Transform.of(rig.root.position, rig.root.rotation);
  if (body.anchor != NO_ANCHOR) {
    const anchor = rig.anchors[body.anchor].body;
    then.set(display.of(anchor).pose);
    now.set(rig.animatedPose(anchor));
  }
  display.shownPose = display.of(body).pose;
  if (!now.isSame(then)) display.shownPose = now * (then.inverse() * display.shownPose);
}
