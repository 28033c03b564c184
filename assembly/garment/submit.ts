// From skin to cloth: the commands that make a cloth follow the final pose of a frame.
import { CommandKind } from "../protocol/commands";
import { enqueueTargets, enqueueTransform } from "../protocol/enqueue";
import { SUNK_DEPTH } from "../geometry/tolerances";
import { Packet } from "../protocol/Packet";
import { Memory } from "../base/memory";
import { splat } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Mat4 } from "../math/Mat4";
import { Transform } from "../math/Transform";
import { normalize } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { Teleport } from "../rig/deadZone";
import { followPose } from "../rig/input/teleport";
import { Garment } from "./Garment";

/** Skins the particles' targets to the pose on screen. Call it once in each frame, first. */
export function skinGarment(garment: Garment): void {
  const rig = garment.rig;
  const skeleton = rig.skeleton;
  for (let bone = 0; bone < garment.skinning.length; bone++) {
    const matrix = garment.skinning[bone];
    matrix.set(skeleton.shown.matrices[bone]);
    matrix.origin = matrix.point(-skeleton.extras[bone].restPosition);
  }
  const toWorld = Mat4.compose(rig.root.rotation, rig.root.position);
  for (let i = 0; i < garment.particles.length; i++) {
    const particle = garment.particles[i];
    const skin = particle.bones.blend(garment.skinning);
    garment.points[i] = toWorld.point(skin.point(particle.position) * splat(rig.scale));
    garment.normals[i] = toWorld.direction(normalize(skin.direction(particle.normal)));
  }

  const targets = garment.isSampled ? garment.previousTargets : garment.targets;
  if (garment.isSampled) garment.previousTargets = garment.targets;
  garment.targets = targets;
  garment.isSampled = false;
  for (let i = 0; i < targets.length; i++) {
    targets[i].position = garment.points.block(i);
    targets[i].normal = garment.normals.block(i);
  }
}

/** Puts the cloth on the skin, at rest. */
export function resetGarment(garment: Garment, queue: Packet): void {
  const rig = garment.rig;
  garment.lastRoot = rig.root;
  garment.carrier.restart(rig.bonePose(garment.carrierBone, rig.skeleton.animated));
  garment.previousTargets.copyFrom(garment.targets);
  queueTargets(garment, queue, CommandKind.PlaceCloth, 1);
}

/**
 * Carries the cloth through the motion of this frame that it should not feel, and says whether there was any.
 *
 * @param rootShare How much of the root's motion it feels, from 0 to 1.
 */
export function carryGarment(garment: Garment, queue: Packet, rootShare: f32): bool {
  const rig = garment.rig;
  const carrier = garment.carrier;
  const motion = Transform.identity();
  garment.lastRoot.position += rig.frame.submittedOriginShift;
  if (rootShare < 1) motion.set(garment.lastRoot.towards(rig.root, 1 - rootShare) * garment.lastRoot.inverse());
  motion.position = motion.point(rig.frame.submittedOriginShift);
  garment.lastRoot = rig.root;
  garment.isSampled = true;
  carrier.current = motion * carrier.current;
  const teleport = new Teleport();
  followPose(rig, carrier, rig.bonePose(garment.carrierBone, rig.skeleton.animated), teleport);
  if (teleport.isNeeded) motion.set(teleport.motion * motion);
  else if (rootShare >= 1 && !rig.frame.submittedOriginShift.any()) return false;

  garment.history.carry(motion);
  enqueueTransform(queue, CommandKind.TeleportCloth, rig.world, garment.cloth, motion);
  const turn = Mat3x4.repeat(Mat4.compose(motion.rotation, motion.position));
  for (let i = 0; i < garment.previousTargets.length; i++) {
    const target = garment.previousTargets[i];
    target.position = turn * target.position + Vec3x4.repeat(motion.position);
  }
  return true;
}

/** Whether it hangs from so far beneath a floor that the floor must let it through. Ask after `carryGarment`. */
export function isGarmentSunk(garment: Garment, ground: f32, meter: f32): bool {
  return garment.carrier.current.position.y() < ground - SUNK_DEPTH * meter;
}

/** Notes that this batch's results will be those of this frame. Call it after the frame's carry, if the cloth changes in it. */
export function recordGarment(garment: Garment, batch: f64): void {
  const poses = garment.history.record(batch).obstacles;
  poses.resize(garment.surroundings.obstacles.length);
  for (let i = 0; i < poses.length; i++) poses[i].set(garment.obstaclePose(i));
}

/** Within a step, moves the targets to where they were this far between the last frame and this one. */
export function moveGarment(garment: Garment, queue: Packet, fraction: f32): void {
  queueTargets(garment, queue, CommandKind.MoveCloth, fraction);
}

function queueTargets(garment: Garment, queue: Packet, kind: CommandKind, fraction: f32): void {
  const first = enqueueTargets(queue, kind, garment.rig.world, garment.cloth, garment.targets.length);
  for (let i = 0; i < garment.targets.length; i++) {
    const now = garment.targets[i];
    const target = Memory.after(first, i);
    target.position = now.position + (garment.previousTargets[i].position - now.position) * splat(1 - fraction);
    target.normal = now.normal;
  }
}
