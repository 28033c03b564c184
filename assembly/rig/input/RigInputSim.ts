// The state of the corrections that change what the solver is given. They judge the animated pose and the solver's
// own results, and never the picture.
import { Records, newRecords, zeroedRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Transform } from "../../math/Transform";
import { Vec3 } from "../../math/vec3";
import { Archive } from "../../protocol/Archive";
import { Teleport } from "../deadZone";
import { RigSim } from "../RigSim";

@unmanaged
export class InputBody {
  /** Where the solver had the body when `RigInputSim.stillTime` began. */
  sleepPose: Transform;
  /** Where the body's last tunnel recovery began, in the frame of its animated pose. */
  recoveryStart: Transform;
}

/** What keeps the chains of an anchor from their place. A later member overrules an earlier one. */
export enum Hold {
  Nothing,
  /** They are out of place, but a load such as wind or a fall would hold them there without a leg. */
  Load,
  Leg,
}

/** How tunnel recovery stands for the chains of one anchor. */
@unmanaged
export class TunnelState {
  /** Where the anchor was at the last check, and its mean velocity since the one before. */
  position: Vec3;
  velocity: Vec3;
  /** Scratch: the change of that velocity per second, the strongest external load on the chains, and what was found. */
  acceleration: Vec3;
  load: Vec3;
  isJoined: bool;
  hold: Hold;
  /** The share of a recovery that is still to be made. */
  recoveryLeft: f32;
  /** In how many checks on end the chains were caught, and in how many they were free. */
  caughtChecks: i32;
  freeChecks: i32;
  /** How many recoveries on end have not freed them. */
  failures: i32;
}

/** A simulated body, and a leg that may tunnel through it. The leg is a capsule. */
@unmanaged
export class TunnelPair {
  /** The direction from the leg's axis to the body in the bind pose, in the leg's frame. */
  side: Vec3;
  /** The body's index in the rig, and the leg's among the anchors. */
  body: i32;
  leg: i32;
  /** Half the leg's whole length. */
  halfLength: f32;
  /** How far from the leg's axis the body's centre is at most while the body lies on the leg. */
  reach: f32;
  /** The rate (1/s) of the strongest damping on the body's anchor. It is against the scene, so motion acts as a wind. */
  drag: f32;
}

@unmanaged
export class RigInputSim {
  rig: RigSim;
  /** One for each of the rig's bodies. */
  bodies: Records<InputBody>;
  /** Scratch: the teleport that each of the rig's anchors needs. */
  teleports: Records<Teleport>;
  /** One for each of the rig's anchors. */
  tunnels: Records<TunnelState>;
  tunnelPairs: Records<TunnelPair>;
  /** Seconds since the tunnel pairs were last checked. */
  sinceTunnelCheck: f32;
  /** Seconds for which neither the anchors nor the chains have moved. */
  stillTime: f32;
  /** The last step started after its frame, so the anchors' poses in it were predicted. */
  wasPredicted: bool;
}

/** The rig must have all its bodies. */
export function createRigInput(rig: RigSim): RigInputSim {
  const input = Memory.allocate<RigInputSim>();
  input.rig = rig;
  input.bodies = zeroedRecords<InputBody>(rig.bodies.length);
  input.teleports = newRecords<Teleport>();
  input.tunnels = newRecords<TunnelState>();
  input.tunnelPairs = newRecords<TunnelPair>();
  return input;
}

export function releaseRigInput(input: RigInputSim): void {
  input.bodies.release();
  input.teleports.release();
  input.tunnels.release();
  input.tunnelPairs.release();
  Memory.release(input);
}

/** Follows a change of the rig's roles, in which its first `keptAnchors` anchors stayed. It drops the tunnel pairs. */
export function fitInputToRoles(input: RigInputSim, keptAnchors: i32): void {
  input.teleports.resize(input.rig.anchors.length);
  input.tunnels.resize(min(input.tunnels.length, keptAnchors));
  while (input.tunnels.length < input.rig.anchors.length) input.tunnels.appendZeroed();
  input.tunnelPairs.clear();
}

export function serializeRigInput(input: RigInputSim, archive: Archive): void {
  input.sinceTunnelCheck = archive.duration(input.sinceTunnelCheck);
  input.stillTime = archive.duration(input.stillTime);
  input.wasPredicted = archive.flag(input.wasPredicted);
  for (let i = 0; i < input.bodies.length; i++) {
    archive.transform(input.bodies[i].sleepPose);
    archive.transform(input.bodies[i].recoveryStart);
  }
  for (let i = 0; i < input.tunnels.length; i++) {
    const tunnel = input.tunnels[i];
    tunnel.position = archive.coordinates(tunnel.position);
    tunnel.velocity = archive.coordinates(tunnel.velocity);
    tunnel.recoveryLeft = archive.share(tunnel.recoveryLeft);
    tunnel.caughtChecks = archive.int(tunnel.caughtChecks);
    tunnel.freeChecks = archive.int(tunnel.freeChecks);
    tunnel.failures = archive.int(tunnel.failures);
  }
}
