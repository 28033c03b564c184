// What the app has set on a rig's parts, body by body. A rig that was never tuned has none of this.
import { List, Records, newList, zeroedRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Transform } from "../../math/Transform";
import { RigSim } from "../RigSim";
import { Carrier } from "./Carrier";

/** One body's settings in this frame. Scripts write them. */
@shared
@unmanaged
class BodyTuning {
  weight: f32;
  /** As in DriveDef. */
  springRate: f32;
  dampingRate: f32;
  gravityScale: f32;
  windScale: f32;
  /** The share of the root's motion that the body does not feel. */
  carriedShare: f32;
}

@unmanaged
export class TunedBody extends BodyTuning {
  /** Scratch: the pose of the body's bone in the model, before its weight is applied and after. */
  simulated: Transform;
  blended: Transform;
  /** The body on whose bone this one's rides, or null. */
  parent: TunedBody | null;
  index: i32;
  /** A weight has moved the bone in this frame: its own, or one above it. */
  isBlended: bool;

  get isDriven(): bool {
    return this.springRate + this.dampingRate + this.carriedShare > 0 || this.gravityScale != 1 || this.windScale != 1;
  }
}

@unmanaged
export class TuningSim {
  rig: RigSim;
  /** One of each for each of the rig's bodies. Only anchors use their carriers. */
  bodies: Records<TunedBody>;
  carriers: Records<Carrier>;
  /** The bodies that place bones. Parents come before their children. */
  writers: List<TunedBody>;
  /** See DriveDef. */
  maxPullSpeed: f32;
  /** Whether the carriers have followed their anchors up to the last frame. */
  isCarrying: bool;
  /** The last step started after its frame. */
  wasPredicted: bool;
}

/** Fill in each body's BodyTuning before any other use. */
export function createTuning(rig: RigSim, maxPullSpeed: f32): TuningSim {
  const tuning = Memory.allocate<TuningSim>();
  tuning.rig = rig;
  tuning.bodies = zeroedRecords<TunedBody>(rig.bodies.length);
  tuning.carriers = zeroedRecords<Carrier>(rig.bodies.length);
  tuning.writers = newList<TunedBody>();
  tuning.maxPullSpeed = maxPullSpeed;
  return tuning;
}

export function releaseTuning(tuning: TuningSim): void {
  tuning.bodies.release();
  tuning.carriers.release();
  tuning.writers.release();
  Memory.release(tuning);
}

/** The address of a body's BodyTuning, which never moves. */
export function bodyTuningAddress(tuning: TuningSim, body: i32): usize {
  return changetype<usize>(tuning.bodies[body]);
}

/** @param parent An earlier writer, or −1. */
export function addBoneWriter(tuning: TuningSim, body: i32, parent: i32): void {
  const writer = tuning.bodies[body];
  writer.index = body;
  if (parent >= 0) writer.parent = tuning.bodies[parent];
  tuning.writers.push(writer);
}
