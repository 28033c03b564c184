// PMX bodies and joints, read as they are read for Bullet, since that is what authors see as they tune.
import type { PmxJoint, PmxModel, PmxRigidBody } from "./PmxModel.js";
import type { Remarks } from "../support/Log.js";
import { DEFAULT_PROFILE, PROFILES } from "../solver/profiles.js";
import { fromEulerAngles } from "../support/algebra.js";
import { quote } from "../support/text.js";
import type { Vec3 } from "../support/tuples.js";
import { describeJointMotion } from "./jointTypes.js";
import { BodyMode, JointType, ShapeType } from "./pmx.js";
import { finite, finiteVec3, scaled } from "../support/repair.js";
import { NO_BONE } from "../core/skeleton/SkeletonDef.js";
import { BODY, JOINT, NO_SHAPE, RigTable } from "../core/rig/RigTable.js";
import { Shape } from "../wasm/records.generated.js";

const JOINT_TYPES: readonly number[] = Object.values(JointType);

/** Returns each body's bone, or `NO_BONE`. A body with a bad bone index goes to the bone with its name, if there is one. */
export function bonesOfBodies({ rigidBodies, bones }: Pick<PmxModel, "rigidBodies" | "bones">): number[] {
  let byName: ReadonlyMap<string, number> | undefined;
  return rigidBodies.map(({ boneIndex, name }) => {
    if (bones[boneIndex]) return boneIndex;
    byName ??= new Map(bones.map((bone, index) => [bone.name, index]));
    return byName.get(name) ?? NO_BONE;
  });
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
  profile = PROFILES[DEFAULT_PROFILE],
): RigTable {
  const { rigidBodies } = pmx;
  const bones = bonesOfBodies(pmx);
  const joints = pmx.joints.filter((joint) => isUsable(joint, rigidBodies, log));
  const table = new RigTable(rigidBodies.length, joints.length, scale, usesFrameOffset && profile.hasFrameOffset);
  for (let i = 0; i < rigidBodies.length; i++) {
    let body = rigidBodies[i];
    if (!Number.isFinite(sum(body.shapeSize) + sum(body.shapePosition) + sum(body.shapeRotation) + body.mass)) {
      log.warn(`Rigid body ${quote(body.name)} holds numbers that are not finite; they count as 0.`);
      body = repaired(body, scale);
    } else if (scale !== 1) body = repaired(body, scale);
    describeBody(table, i, body, bones[i], profile.capsuleMargin * scale);
  }
  if (rigidBodies.some(({ physicsMode }) => physicsMode === BodyMode.simulatedRotation))
    releasePositions(table, pmx, joints);

  // Nearly every joint is used just as its file has it. A number that is not finite shows in the rows.
  if (scale === 1) for (let i = 0; i < joints.length; i++) copyJoint(table, i, joints[i]);
  const isSound = scale === 1 && ![NaN, Infinity, -Infinity].some((bad) => table.jointRows.includes(bad));
  for (let i = 0; i < joints.length; i++)
    if (!isSound || joints[i].type !== JointType.sixAxisSpring) describeJoint(table, i, joints[i], scale);
  return table;
}

/** Whether a joint has anything to hold. One that is faulty is logged. */
export function isUsable(joint: PmxJoint, bodies: readonly PmxRigidBody[], log: Remarks): boolean {
  const a = bodies[joint.rigidbodyIndexA];
  const b = bodies[joint.rigidbodyIndexB];
  let problem: string;
  if (!JOINT_TYPES.includes(joint.type)) problem = `PMX has no joint of type ${joint.type}`;
  else if (!a || !b) problem = "it names a rigid body that does not exist";
  else if (a === b) problem = "it joins a rigid body to itself";
  else return isSimulated(a) || isSimulated(b);
  log.warn(`Joint ${quote(joint.name)} is ignored: ${problem}.`);
  return false;
}

/** Returns a body whose lengths are multiplied by `scale`, and whose place, size and mass are finite. */
function repaired(body: PmxRigidBody, scale: number): PmxRigidBody {
  return {
    ...body,
    shapeSize: scaled(body.shapeSize, scale),
    shapePosition: scaled(body.shapePosition, scale),
    shapeRotation: finiteVec3(body.shapeRotation),
    mass: finite(body.mass),
  };
}

/** Fills in a body's row, as `RigTable.setBody` would without the objects. A file's Euler angles turn about Z, X and Y. */
function describeBody(table: RigTable, index: number, body: PmxRigidBody, bone: number, capsuleMargin: number): void {
  const rows = table.bodyRows;
  const at = index * BODY.length;
  const isAnchor = !isSimulated(body);
  const mass = isAnchor ? 0 : Math.max(0, body.mass);
  table.names[index] = body.name;
  table.englishNames[index] = body.englishName;
  rows.set(body.shapePosition, at + BODY.position);
  rows.set(fromEulerAngles(body.shapeRotation), at + BODY.rotation);
  rows[at + BODY.mass] = mass;
  rows[at + BODY.linearDamping] = share(body.linearDamping);
  rows[at + BODY.angularDamping] = share(body.angularDamping);
  rows[at + BODY.bone] = bone;
  if (isAnchor) rows[at + BODY.isAnchor] = rows[at + BODY.followsBone] = 1;
  if (body.physicsMode === BodyMode.simulatedRotation) rows[at + BODY.keepsBonePosition] = 1;
  rows[at + BODY.friction] = Math.max(0, finite(body.friction));
  rows[at + BODY.restitution] = finite(body.repulsion);
  rows[at + BODY.groups] = 1 << body.collisionGroup;
  rows[at + BODY.mask] = body.collisionMask | 0;

  const size = body.shapeSize;
  const radius = size[0];
  let shape: number = NO_SHAPE;
  if (body.shapeType === ShapeType.box) {
    if (size[0] > 0 && size[1] > 0 && size[2] > 0) shape = Shape.Box;
    rows.set(size, at + BODY.core);
    setBoxInertia(rows, at + BODY.inertia, mass, size[0], size[1], size[2]);
  } else if (body.shapeType === ShapeType.capsule) {
    if (radius > 0 && size[1] > 0) shape = Shape.Capsule;
    rows[at + BODY.core + 1] = size[1] / 2;
    rows[at + BODY.radius] = radius;
    // Bullet gives a capsule the inertia of the box around it and its margin.
    const across = radius + capsuleMargin;
    setBoxInertia(rows, at + BODY.inertia, mass, across, radius + size[1] / 2 + capsuleMargin, across);
  } else {
    if (radius > 0) shape = Shape.Sphere;
    rows[at + BODY.radius] = radius;
    rows.fill(0.4 * mass * radius ** 2, at + BODY.inertia, at + BODY.inertia + 3);
  }
  rows[at + BODY.shape] = shape;
  if (shape !== NO_SHAPE) table.colliderCount++;
}

/** Writes the principal moments of a box with these half extents. */
function setBoxInertia(rows: Float64Array, at: number, mass: number, x: number, y: number, z: number): void {
  rows[at] = (mass * (y * y + z * z)) / 3;
  rows[at + 1] = (mass * (z * z + x * x)) / 3;
  rows[at + 2] = (mass * (x * x + y * y)) / 3;
}

/** Takes the bodies that hang from a simulated body on their parent bone from mode 2 to mode 1. */
function releasePositions({ bodyRows: rows }: RigTable, pmx: PmxModel, joints: readonly PmxJoint[]): void {
  for (let i = 0; i < joints.length; i++) {
    const a = joints[i].rigidbodyIndexA * BODY.length;
    const b = joints[i].rigidbodyIndexB * BODY.length;
    const isB = rows[b + BODY.keepsBonePosition] && !rows[a + BODY.isAnchor];
    const child = isB ? b : a;
    const parent = isB ? a : b;
    if (!rows[child + BODY.keepsBonePosition] || rows[parent + BODY.isAnchor]) continue;
    const above = rows[parent + BODY.bone];
    if (above !== NO_BONE && pmx.bones[rows[child + BODY.bone]]?.parentBoneIndex === above)
      rows[child + BODY.keepsBonePosition] = 0;
  }
}

/** Fills in a joint's row, for one of type 0 whose numbers need no repair and no scaling. */
function copyJoint(table: RigTable, index: number, joint: PmxJoint): void {
  const rows = table.jointRows;
  const at = index * JOINT.length;
  table.placeJoint(
    index,
    joint.rigidbodyIndexA,
    joint.rigidbodyIndexB,
    joint.position,
    fromEulerAngles(joint.rotation),
  );
  rows.set(joint.positionMin, at + JOINT.linearLower);
  rows.set(joint.positionMax, at + JOINT.linearUpper);
  rows.set(joint.springPosition, at + JOINT.linearStiffness);
  rows.set(joint.rotationMin, at + JOINT.angularLower);
  rows.set(joint.rotationMax, at + JOINT.angularUpper);
  rows.set(joint.springRotation, at + JOINT.angularStiffness);
}

/** Fills in any joint's row. */
function describeJoint(table: RigTable, index: number, joint: PmxJoint, scale: number): void {
  const rotation = fromEulerAngles(finiteVec3(joint.rotation));
  table.placeJoint(index, joint.rigidbodyIndexA, joint.rigidbodyIndexB, scaled(joint.position, scale), rotation);
  table.setJointMotion(index, describeJointMotion(joint, scale));
  table.jointRows[index * JOINT.length + JOINT.isOfPmx21] = +(joint.type !== JointType.sixAxisSpring);
}

function share(value: number): number {
  return Math.min(Math.max(finite(value), 0), 1);
}

function sum(values: Vec3): number {
  return values[0] + values[1] + values[2];
}
