// PMX bodies and joints, read as they are read for Bullet, since that is what authors see as they tune.
import type { PmxBone, PmxJoint, PmxModel, PmxRigidBody } from "./PmxModel.js";
import type { Remarks } from "../support/Log.js";
import { PROFILES } from "../solver/profiles.js";
import type { PrimitiveDef } from "../solver/shapes.js";
import { fromEulerAngles, relativeTo } from "../support/algebra.js";
import { quote } from "../support/text.js";
import type { Transform, Vec3 } from "../support/tuples.js";
import { describeJointMotion } from "./jointTypes.js";
import { BodyMode, JointType, ShapeType } from "./pmx.js";
import { finite, finiteVec3, scaled } from "../support/repair.js";
import { NO_BONE } from "../core/skeleton/SkeletonDef.js";
import type { RigBodyDef, RigDef, RigJointDef } from "../core/rig/RigDef.js";

const bonesByName = new WeakMap<readonly PmxBone[], ReadonlyMap<string, number>>();

/**
 * Returns a body's bone, or `NO_BONE`. A body with a bad bone index goes to the bone with its name, if there is one.
 */
export function boneOfBody({ boneIndex, name }: PmxRigidBody, bones: readonly PmxBone[]): number {
  if (bones[boneIndex]) return boneIndex;
  const byName = bonesByName.get(bones) ?? new Map(bones.map((bone, index) => [bone.name, index]));
  bonesByName.set(bones, byName);
  return byName.get(name) ?? NO_BONE;
}

/** Whether a body is in mode 1 or 2. */
export function isSimulated({ physicsMode }: PmxRigidBody): boolean {
  return physicsMode === BodyMode.simulated || physicsMode === BodyMode.simulatedRotation;
}

/** Turns a file's bodies and joints into a rig, with every length multiplied by `scale`. */
export function describeRig(
  pmx: PmxModel,
  scale: number,
  usesFrameOffset: boolean,
  log: Remarks,
  profile = PROFILES.default,
): RigDef {
  const { rigidBodies, bones } = pmx;
  const boneOf = rigidBodies.map((body) => boneOfBody(body, bones));
  const joints = pmx.joints.filter((joint) => isUsable(joint, rigidBodies, log));
  const keepsPosition = positionKeepers(
    rigidBodies,
    joints,
    (child, parent) => boneOf[parent] !== NO_BONE && bones[boneOf[child]]?.parentBoneIndex === boneOf[parent],
  );

  const bodies = rigidBodies.map((body, i): RigBodyDef => {
    const shape = shapeOf(body, scale);
    const mass = isSimulated(body) ? Math.max(0, finite(body.mass)) : 0;
    if (!Number.isFinite(sum(body.shapeSize) + sum(body.shapePosition) + sum(body.shapeRotation) + body.mass)) {
      log.warn(`Rigid body ${quote(body.name)} holds numbers that are not finite; they count as 0.`);
    }
    return {
      name: body.name,
      englishName: body.englishName,
      isAnchor: !isSimulated(body),
      bone: boneOf[i],
      keepsBonePosition: keepsPosition[i],
      pose: poseOf(body.shapePosition, body.shapeRotation, scale),
      body: {
        mass,
        inertia: inertiaOf(shape, mass, profile.capsuleMargin * scale),
        linearDamping: share(body.linearDamping),
        angularDamping: share(body.angularDamping),
      },
      collider: hasVolume(shape)
        ? {
            shape,
            friction: Math.max(0, finite(body.friction)),
            restitution: finite(body.repulsion),
            groups: 1 << body.collisionGroup,
            mask: body.collisionMask,
          }
        : undefined,
    };
  });
  const described = joints.map((joint) =>
    describeJoint(joint, bodies, scale, usesFrameOffset && profile.hasFrameOffset),
  );
  return { bodies, joints: described, scale };
}

/** Whether a joint has anything to hold. One that is faulty is logged. */
export function isUsable(joint: PmxJoint, bodies: readonly PmxRigidBody[], log: Remarks): boolean {
  const a = bodies[joint.rigidbodyIndexA];
  const b = bodies[joint.rigidbodyIndexB];
  let problem: string;
  if (!Object.values<number>(JointType).includes(joint.type)) problem = `PMX has no joint of type ${joint.type}`;
  else if (!a || !b) problem = "it names a rigid body that does not exist";
  else if (a === b) problem = "it joins a rigid body to itself";
  else return isSimulated(a) || isSimulated(b);
  log.warn(`Joint ${quote(joint.name)} is ignored: ${problem}.`);
  return false;
}

/**
 * Finds which bodies are still in mode 2, after those that hang from a simulated body on their parent bone become mode
 * 1.
 */
function positionKeepers(
  bodies: readonly PmxRigidBody[],
  joints: readonly PmxJoint[],
  isOnParentBone: (child: number, parent: number) => boolean,
): boolean[] {
  const keeps = bodies.map(({ physicsMode }) => physicsMode === BodyMode.simulatedRotation);
  for (const { rigidbodyIndexA: a, rigidbodyIndexB: b } of joints) {
    if (!keeps[a] && !keeps[b]) continue;
    const [child, parent] = keeps[b] && isSimulated(bodies[a]) ? [b, a] : [a, b];
    if (isSimulated(bodies[parent]) && isOnParentBone(child, parent)) keeps[child] = false;
  }
  return keeps;
}

function describeJoint(
  joint: PmxJoint,
  bodies: readonly RigBodyDef[],
  scale: number,
  usesFrameOffset: boolean,
): RigJointDef {
  const { rigidbodyIndexA: a, rigidbodyIndexB: b } = joint;
  const pose = poseOf(joint.position, joint.rotation, scale);
  return {
    a,
    b,
    isOfPmx21: joint.type !== JointType.sixAxisSpring,
    joint: {
      frameA: relativeTo(bodies[a].pose, pose),
      frameB: relativeTo(bodies[b].pose, pose),
      ...describeJointMotion(joint, scale),
      usesFrameOffset,
    },
  };
}

function shapeOf({ shapeType, shapeSize }: PmxRigidBody, scale: number): PrimitiveDef {
  const size = scaled(shapeSize, scale);
  if (shapeType === ShapeType.box) return { kind: "box", halfExtents: size };
  return shapeType === ShapeType.capsule
    ? { kind: "capsule", radius: size[0], length: size[1] }
    : { kind: "sphere", radius: size[0] };
}

function hasVolume(shape: PrimitiveDef): boolean {
  if (shape.kind === "box") return Math.min(shape.halfExtents[0], shape.halfExtents[1], shape.halfExtents[2]) > 0;
  return shape.radius > 0 && (shape.kind === "sphere" || shape.length > 0);
}

/** Returns a shape's principal moments of inertia. Bullet gives a capsule those of the box around it and its margin. */
function inertiaOf(shape: PrimitiveDef, mass: number, capsuleMargin: number): Vec3 {
  if (shape.kind === "sphere") {
    const moment = 0.4 * mass * shape.radius ** 2;
    return [moment, moment, moment];
  }
  const half =
    shape.kind === "box"
      ? shape.halfExtents
      : [shape.radius, shape.radius + shape.length / 2, shape.radius].map((extent) => extent + capsuleMargin);
  const about = (first: number, second: number): number => (mass * (first * first + second * second)) / 3;
  return [about(half[1], half[2]), about(half[2], half[0]), about(half[0], half[1])];
}

/** Returns a pose from a file, whose Euler angles turn about Z, then X, then Y. */
function poseOf(position: Vec3, angles: Vec3, scale: number): Transform {
  return { position: scaled(position, scale), rotation: fromEulerAngles(finiteVec3(angles)) };
}

function share(value: number): number {
  return Math.min(Math.max(finite(value), 0), 1);
}

function sum(values: Vec3): number {
  return values[0] + values[1] + values[2];
}
