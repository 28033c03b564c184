// From a rig's tuning to the commands that drive its bodies. The solver keeps none of it from step to step.
import { splat } from "../../math/floats";
import { Transform, Velocity } from "../../math/Transform";
import { Archive } from "../../protocol/Archive";
import { CommandKind } from "../../protocol/commands";
import { DriveCommand, DriveDef, WORLD_ANCHOR } from "../../protocol/DriveDef";
import { enqueue } from "../../protocol/enqueue";
import { Packet } from "../../protocol/Packet";
import { NO_ANCHOR, RigBodySim } from "../RigSim";
import { TuningSim } from "./TuningSim";

/** Call it after each submit while any body is carried. If it is not called, call `stopCarriers`. */
export function followCarriers(tuning: TuningSim): void {
  const rig = tuning.rig;
  for (let i = 0; i < rig.anchors.length; i++) {
    const anchor = rig.anchors[i];
    if (!anchor.hasChains) continue;
    if (tuning.isCarrying) tuning.carriers[anchor.body.index].follow(rig, anchor);
    else tuning.carriers[anchor.body.index].start(rig, anchor);
  }
  tuning.isCarrying = true;
}

/** Has the next `followCarriers` start afresh from the anchors' motion. */
export function stopCarriers(tuning: TuningSim): void {
  tuning.isCarrying = tuning.wasPredicted = false;
}

/** Within a step, after `moveAnchors` with the same fraction: drives the tuned bodies. */
export function driveBodies(tuning: TuningSim, queue: Packet, fraction: f32): void {
  const rig = tuning.rig;
  for (let i = 0; i < rig.anchors.length && tuning.isCarrying; i++) {
    const anchor = rig.anchors[i];
    if (anchor.hasChains)
      tuning.carriers[anchor.body.index].step(rig, anchor, fraction, fraction > 1 || tuning.wasPredicted);
  }
  tuning.wasPredicted = tuning.isCarrying && fraction > 1;
  for (let i = 0; i < rig.simulated.length; i++) {
    const body = rig.simulated[i];
    if (body.isSteered || !tuning.bodies[body.index].isDriven) continue;
    const drive = enqueue<DriveCommand>(queue, CommandKind.DriveBody, rig.world, body.id).drive;
    describe(drive, tuning, body);
    if (body.anchor == NO_ANCHOR) continue;
    const anchor = rig.anchors[body.anchor].body;
    drive.anchor = anchor.id;
    if (drive.springRate > 0) drive.target = rig.animatedPose(anchor).inverse() * drive.target;
    const share = tuning.bodies[body.index].carriedShare;
    if (!tuning.isCarrying || share == 0) continue;
    const carrier = tuning.carriers[anchor.index];
    drive.carried = scaled(carrier.carried, share);
    drive.lastCarried = scaled(carrier.lastCarried, share);
    drive.shortfall = scaled(carrier.shortfall, share);
  }
}

/** Within the first step of a pre-roll: drives a body's copy, which has this id in that world, to the end. */
export function drivePreRollBody(tuning: TuningSim, queue: Packet, index: i32, world: i32, id: i32): void {
  if (!tuning.bodies[index].isDriven) return;
  const drive = enqueue<DriveCommand>(queue, CommandKind.DriveBody, world, id).drive;
  describe(drive, tuning, tuning.rig.bodies[index]);
  drive.isLasting = true;
}

/** To load, the bodies must have the roles that they had. */
export function serializeCarriers(tuning: TuningSim, archive: Archive): void {
  const anchors = tuning.rig.anchors;
  tuning.isCarrying = archive.flag(tuning.isCarrying);
  tuning.wasPredicted = archive.flag(tuning.wasPredicted);
  for (let i = 0; i < anchors.length && tuning.isCarrying; i++)
    if (anchors[i].hasChains) tuning.carriers[anchors[i].body.index].serializeAll(archive);
}

/** Describes a drive that holds a body against the world, and does not carry it. */
function describe(drive: DriveDef, tuning: TuningSim, body: RigBodySim): void {
  const tuned = tuning.bodies[body.index];
  memory.fill(changetype<usize>(drive), 0, offsetof<DriveDef>());
  drive.target = Transform.identity();
  if (tuned.springRate > 0) drive.target = tuning.rig.animatedPose(body);
  drive.anchor = WORLD_ANCHOR;
  drive.springRate = tuned.springRate;
  drive.dampingRate = tuned.dampingRate;
  drive.maxPullSpeed = tuning.maxPullSpeed;
  drive.gravityScale = tuned.gravityScale;
  drive.windScale = tuned.windScale;
}

function scaled(velocity: Velocity, share: f32): Velocity {
  return Velocity.of(velocity.linear * splat(share), velocity.angular * splat(share));
}
