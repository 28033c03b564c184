// The state of the picture: where a rig's bodies are drawn. Nothing here is ever sent to the solver.
import { Records, newRecords, zeroedRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Transform, Velocity } from "../../math/Transform";
import { Vec3 } from "../../math/vec3";
import { Archive } from "../../protocol/Archive";
import { Teleport } from "../deadZone";
import { RigSim, RigBodySim } from "../RigSim";

/** What the bodies' poses on screen were last worked out from. */
export enum Picture {
  /** Nothing yet, so the bones stay as animated. */
  None,
  /** Results from before a reset, or too early for their frame. */
  Outdated,
  Current,
}

@unmanaged
export class DisplayBody {
  /** The body's pose in the picture, in the world. A frame without new results carries it along: see carry.ts. */
  pose: Transform;
  /** Scratch for the prediction correction: the small rigid motion that it adds to `pose`. */
  shift: Velocity;
  /** Scratch for joint projection: how far it has moved `pose`. */
  pull: Vec3;
  /** The jitter filter's output in this frame and in the last, in the frame of the body's anchor. */
  filtered: Transform;
  lastFiltered: Transform;
}

@unmanaged
export class DisplayAnchor {
  /** Scratch: what moves the anchor's chains from where the results have the anchor to where it is drawn. */
  reanchoring: Teleport;
  /** The jitter filter's strength: 0 while the anchor moves, and 1 once it has been nearly still for a while. */
  filterWeight: f32;
}

@unmanaged
export class RigDisplaySim {
  /** The rig's root in the picture. */
  root: Transform;
  /** Scratch: the pose that `shownBodyPose` gives. */
  shownPose: Transform;
  picture: Picture;
  rig: RigSim;
  /** One for each of the rig's bodies, and one for each of its anchors. */
  bodies: Records<DisplayBody>;
  anchors: Records<DisplayAnchor>;
  /** Seconds for which joint projection is still to stay on. */
  projectionTime: f32;
  /** Some anchor's `filterWeight` is above 0. */
  isFiltering: bool;

  @inline of(body: RigBodySim): DisplayBody {
    return this.bodies[body.index];
  }
}

/** The rig must have all its bodies. */
export function createRigDisplay(rig: RigSim): RigDisplaySim {
  const display = Memory.allocate<RigDisplaySim>();
  display.rig = rig;
  display.bodies = zeroedRecords<DisplayBody>(rig.bodies.length);
  display.anchors = newRecords<DisplayAnchor>();
  return display;
}

export function releaseRigDisplay(display: RigDisplaySim): void {
  display.bodies.release();
  display.anchors.release();
  Memory.release(display);
}

/** Follows a change of the rig's roles, in which its first `keptAnchors` anchors stayed. */
export function fitDisplayToRoles(display: RigDisplaySim, keptAnchors: i32): void {
  display.anchors.resize(min(display.anchors.length, keptAnchors));
  const anchors = display.rig.anchors;
  while (display.anchors.length < anchors.length) {
    const anchor = anchors[display.anchors.length];
    display.of(anchor.body).pose = anchor.current;
    display.anchors.appendZeroed();
  }
}

export function serializeRigDisplay(display: RigDisplaySim, archive: Archive): void {
  display.projectionTime = archive.duration(display.projectionTime);
  display.isFiltering = archive.flag(display.isFiltering);
  display.picture = archive.int(display.picture);
  archive.transform(display.root);
  for (let i = 0; i < display.bodies.length; i++) {
    archive.transform(display.bodies[i].pose);
    archive.transform(display.bodies[i].filtered);
    archive.transform(display.bodies[i].lastFiltered);
  }
  for (let i = 0; i < display.anchors.length; i++)
    display.anchors[i].filterWeight = archive.share(display.anchors[i].filterWeight);
}
