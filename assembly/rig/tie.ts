// Joints give, and a sudden change of speed opens them for a few steps. On screen that would tear a strand from its
// root, so each body is drawn no farther from the one that it hangs from than their joint allows, and a little more.
// The solver knows nothing of it. An ordinary dance is left alone, since the pull adds shake.
import { splat, zero } from "../math/floats";
import { lengthSquared } from "../math/vec3";
import { isStill } from "./calm";
import { hasMoved } from "./carry";
import { Rig } from "./Rig";

/** Model units: 2 cm. */
const WIDEST_GAP = <f32>0.25;

/** Seconds for which chains stay tied after an upset. */
const TIED_TIME = <f32>1;

/** A frame of more steps than this is a long one. */
const LONG_FRAME = <f32>2.25;

/** So is one that is this many times as long as the last, and as half a step: the anchors were guessed from too little. */
const UNEVEN_RATIO = <f32>1.8;

/** A dance seldom takes an anchor this many dead zones in one frame from a standstill. */
const STARTLING_ZONES = <f32>0.2;

/** Whether this frame is long, has moved the root, or has jerked an anchor that stood still. */
export function isUpsetting(rig: Rig, elapsed: f32, timeStep: f32): bool {
  const longest = min(LONG_FRAME * timeStep, UNEVEN_RATIO * max(rig.lastElapsed, timeStep / 2));
  if (elapsed > longest || !rig.root.isSame(rig.lastRoot)) return true;
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    if (isStill(anchor) && hasMoved(rig, anchor, STARTLING_ZONES)) return true;
  }
  return false;
}

/** Whether a chain hangs from a joint below this height. A floor there would prise the joint open. */
export function hangsBelow(rig: Rig, height: f32): bool {
  for (let i = 0; i < rig.links.length; i++) {
    const link = rig.links[i];
    const anchor = rig.anchors[link.body.carrier];
    if (link.parent == anchor.body && anchor.current.point(link.jointInParent).y() < height) return true;
  }
  return false;
}

/** Ties the chains for a while. */
export function upsetRig(rig: Rig): void {
  rig.tiedTime = TIED_TIME;
}

/** Pulls the `shown` poses together, from the anchors down. */
export function tieChains(rig: Rig): void {
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    anchor.body.pull = zero();
    if (anchor.carriesBodies) anchor.body.shown = anchor.shown;
  }
  for (let i = 0; i < rig.links.length; i++) {
    const link = rig.links[i];
    const body = link.body;
    const parent = link.parent;
    const allowed = link.play + WIDEST_GAP * rig.scale;
    let gap = parent.shown.point(link.jointInParent) - body.shown.point(link.joint) - parent.pull;
    if (parent.keepsBonePosition && parent.writesBone) {
      const bone = rig.root.point(rig.skeleton.animated.matrices[parent.bone].origin * splat(rig.scale));
      gap += bone - parent.shown.point(parent.boneInBody.position);
    }
    const squared = lengthSquared(gap);
    body.pull = parent.pull;
    if (squared > allowed * allowed && squared < Infinity) body.pull += gap * splat(1 - allowed / sqrt(squared));
    body.shown.position += body.pull;
  }
}
