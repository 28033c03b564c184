// From skin to cloth: the commands that make a cloth follow the final pose of a frame.
import { CommandKind } from "../protocol/commands";
import { enqueueTargets, enqueueTransform } from "../protocol/enqueue";
import { MAX_ANCHOR_DEPTH } from "../geometry/tolerances";
import { Packet } from "../protocol/Packet";
import { Memory } from "../base/memory";
import { splat } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Mat4 } from "../math/Mat4";
import { fillSpareLanes } from "../math/Particles";
import { TaperedCapsule } from "../math/TaperedCapsule";
import { Transform } from "../math/Transform";
import { Vec4, cross, normalize } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { isDisplaced } from "../rig/deadZone";
import { followPose } from "../rig/input/teleport";
import { findSkinningMatrices } from "../skeleton/skinningMatrices";
import { GarmentSim } from "./GarmentSim";

/** Skins the particles' targets and the capsules to the pose on screen. Call it once in each frame, first. */
export function skinGarment(garment: GarmentSim): void {
  const rig = garment.rig;
  const skeleton = rig.skeleton;
  findSkinningMatrices(skeleton, skeleton.shown.matrices, garment.skinning);
  const toWorld = Mat4.compose(rig.root.rotation, rig.root.position);
  for (let i = 0; i < garment.particles.length; i++) {
    const particle = garment.particles[i];
    const skin = particle.bones.blend(garment.skinning);
    garment.skinned[i] = skin.point(particle.position);
    garment.points[i] = toWorld.point(garment.skinned[i] * splat(rig.scale));
    garment.normals[i] = toWorld.direction(normalize(skin.direction(particle.normal)));
  }

  if (garment.isSampled) garment.previousCapsules.copyFrom(garment.capsules);
  for (let i = 0; i < garment.capsules.length; i++) {
    const def = garment.capsuleDefs[i];
    const skin = garment.skinning[def.bone];
    garment.capsules[i].a = skinSphere(def.rest.a, skin, toWorld, rig.scale);
    garment.capsules[i].b = skinSphere(def.rest.b, skin, toWorld, rig.scale);
    garment.capsules[i].side = toWorld.direction(normalize(skin.direction(def.rest.side)));
  }
  if (garment.areCapsulesUnknown) garment.previousCapsules.copyFrom(garment.capsules);
  garment.areCapsulesUnknown = false;

  const targets = garment.isSampled ? garment.previousTargets : garment.targets;
  if (garment.isSampled) garment.previousTargets = garment.targets;
  garment.targets = targets;
  garment.isSampled = false;
  for (let i = 0; i < targets.length; i++) {
    targets[i].position = garment.points.block(i);
    targets[i].normal = garment.normals.block(i);
  }
  fillSpareLanes(targets[targets.length - 1].position, garment.particles.length);
}

/** Takes a sphere at rest in world units. */
function skinSphere(rest: Vec4, skin: Mat4, toWorld: Mat4, scale: f32): Vec4 {
  return toWorld.point(skin.direction(rest) + skin.origin * splat(scale)).withW(rest);
}

/** Whether a leap has displaced the bone that the cloth hangs from, in a frame of this length (s). @cold */
export function isGarmentDisplaced(garment: GarmentSim, elapsed: f32): bool {
  const rig = garment.rig;
  return isDisplaced(
    garment.anchor,
    rig.bonePose(garment.followedBone, rig.skeleton.animated),
    elapsed,
    rig.tolerances,
  );
}

/** Puts the cloth on the skin, at rest. @cold */
export function resetGarment(garment: GarmentSim, queue: Packet): void {
  const rig = garment.rig;
  garment.lastRoot = rig.root;
  garment.anchor.restart(rig.bonePose(garment.anchorBone, rig.skeleton.animated));
  garment.followedBone = garment.anchorBone;
  garment.previousTargets.copyFrom(garment.targets);
  garment.previousCapsules.copyFrom(garment.capsules);
  queueTargets(garment, queue, CommandKind.PlaceCloth, 1);
}

/**
 * Teleports the cloth through the motion of this frame that it should not feel, and says whether there was any.
 *
 * @param rootShare How much of the root's motion the cloth feels, from 0 to 1.
 *
 * @cold
 */
export function teleportGarment(garment: GarmentSim, queue: Packet, rootShare: f32): bool {
  const rig = garment.rig;
  const anchor = garment.anchor;
  const motion = Transform.identity();
  garment.lastRoot.position += rig.frame.submittedOriginShift;
  if (rootShare < 1) motion.set(garment.lastRoot.towards(rig.root, 1 - rootShare) * garment.lastRoot.inverse());
  motion.position = motion.point(rig.frame.submittedOriginShift);
  garment.lastRoot = rig.root;
  garment.isSampled = true;
  anchor.current = motion * anchor.current;
  const teleport = garment.teleport;
  followPose(rig, anchor, rig.bonePose(garment.followedBone, rig.skeleton.animated), teleport);
  if (garment.followedBone != garment.anchorBone) returnToAnchorBone(garment);
  if (teleport.isNeeded) motion.set(teleport.motion * motion);
  else if (rootShare >= 1 && !rig.frame.submittedOriginShift.any()) return false;

  garment.history.teleport(motion);
  enqueueTransform(queue, CommandKind.TeleportCloth, rig.world, garment.cloth, motion);
  const turn = Mat3x4.repeat(Mat4.compose(motion.rotation, motion.position));
  for (let i = 0; i < garment.previousTargets.length; i++) {
    const target = garment.previousTargets[i];
    target.position = turn * target.position + Vec3x4.repeat(motion.position);
  }
  const capsules = garment.previousCapsules;
  for (let i = 0; i < capsules.length; i++) capsules[i].set(capsules[i].moved(motion));
  return true;
}

/** Whether the cloth hangs from so far beneath a floor that the floor must let it through. Ask after `teleportGarment`. */
export function isGarmentSunk(garment: GarmentSim, ground: f32, meter: f32): bool {
  return garment.anchor.current.position.y() < ground - MAX_ANCHOR_DEPTH * meter;
}

/**
 * Notes that a batch's results will be those of this frame. Call it after any teleport, if the frame changes the cloth.
 *
 * @cold
 */
export function recordGarment(garment: GarmentSim, batch: f64): void {
  const frame = garment.history.record(batch);
  frame.capsules.copyFrom(garment.capsules);
  const poses = frame.obstacles;
  poses.resize(garment.obstacleSet.obstacles.length);
  for (let i = 0; i < poses.length; i++) poses[i].set(garment.obstaclePose(i));
}

/** Within a step, moves the targets to where they were this far between the last frame and this one. */
export function moveGarment(garment: GarmentSim, queue: Packet, fraction: f32): void {
  queueTargets(garment, queue, CommandKind.MoveCloth, fraction);
}

/** Moves the anchor's history from the followed bone to the garment's own, as if the two were one rigid body. @cold */
function returnToAnchorBone(garment: GarmentSim): void {
  const anchor = garment.anchor;
  const pose = garment.rig.bonePose(garment.anchorBone, garment.rig.skeleton.animated);
  anchor.velocity.linear += cross(anchor.velocity.angular, pose.position - anchor.current.position);
  anchor.current = pose;
  garment.followedBone = garment.anchorBone;
}

function queueTargets(garment: GarmentSim, queue: Packet, kind: CommandKind, fraction: f32): void {
  const first = enqueueTargets(
    queue,
    kind,
    garment.rig.world,
    garment.cloth,
    garment.targets.length,
    garment.capsules.length,
  );
  for (let i = 0; i < garment.targets.length; i++) {
    const now = garment.targets[i];
    const target = Memory.after(first, i);
    target.position = now.position + (garment.previousTargets[i].position - now.position) * splat(1 - fraction);
    target.normal = now.normal;
  }
  const capsules = changetype<TaperedCapsule>(Memory.after(first, garment.targets.length));
  for (let i = 0; i < garment.capsules.length; i++)
    Memory.after(capsules, i).set(garment.capsules[i].towards(garment.previousCapsules[i], splat(1 - fraction)));
}
