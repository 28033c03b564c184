// What the runtime reads of a PMX or PMD file, typed by shape. Axes are MMD's, angles are in radians, and no number or
// index need be sound: the `describe` functions repair them.
import type { Vec3 } from "../support/tuples.js";

export interface PmxModel {
  readonly bones: readonly PmxBone[];
  readonly morphs: readonly PmxMorph[];
  readonly rigidBodies: readonly PmxRigidBody[];
  readonly joints: readonly PmxJoint[];
}

export interface PmxBone {
  readonly name: string;
  readonly englishName: string;
  readonly parentBoneIndex: number;
  readonly transformOrder: number;
  /** The bits of `BoneFlag`. */
  readonly flag: number;
  readonly appendTransform?: { readonly parentIndex: number; readonly ratio: number };
  /** The bone's fixed axis. */
  readonly axisLimit?: Vec3;
  readonly ik?: PmxIk;
}

export interface PmxIk {
  /** The effector: the bone that the chain brings to its goal. */
  readonly target: number;
  readonly iteration: number;
  /** The most that the first link turns in one iteration. */
  readonly rotationConstraint: number;
  readonly links: readonly {
    readonly target: number;
    readonly limitation?: { readonly minimumAngle: Vec3; readonly maximumAngle: Vec3 };
  }[];
}

export interface PmxMorph {
  readonly name: string;
  /** One of `MorphType`, or another kind that only a renderer reads. */
  readonly type: number;
  /** A group's or a flip's morphs, a bone morph's bones, or an impulse morph's bodies. */
  readonly indices?: ArrayLike<number>;
  /** For each of a group's morphs, the share of the group's weight that it takes; for a flip's, its weight. */
  readonly ratios?: ArrayLike<number>;
  /** For each of a bone morph's bones, three numbers. */
  readonly positions?: ArrayLike<number>;
  /** For each of a bone morph's bones, a quaternion. */
  readonly rotations?: ArrayLike<number>;
  /** For each of an impulse morph's bodies: whether it is pushed in its own axes, and three numbers twice. */
  readonly isLocals?: ArrayLike<boolean>;
  readonly velocities?: ArrayLike<number>;
  readonly torques?: ArrayLike<number>;
}

export interface PmxRigidBody {
  readonly name: string;
  readonly englishName?: string;
  readonly boneIndex: number;
  readonly collisionGroup: number;
  readonly collisionMask: number;
  /** One of `ShapeType`. */
  readonly shapeType: number;
  readonly shapeSize: Vec3;
  /** The body's place in model space, at rest. */
  readonly shapePosition: Vec3;
  readonly shapeRotation: Vec3;
  readonly mass: number;
  readonly linearDamping: number;
  readonly angularDamping: number;
  /** The body's restitution. */
  readonly repulsion: number;
  readonly friction: number;
  /** One of `BodyMode`. */
  readonly physicsMode: number;
}

export interface PmxJoint {
  readonly name: string;
  /** One of `JointType`, which decides what the six vectors at the end mean. A joint of any other is ignored. */
  readonly type: number;
  readonly rigidbodyIndexA: number;
  readonly rigidbodyIndexB: number;
  /** The joint's place in model space, at rest. */
  readonly position: Vec3;
  readonly rotation: Vec3;
  readonly positionMin: Vec3;
  readonly positionMax: Vec3;
  readonly rotationMin: Vec3;
  readonly rotationMax: Vec3;
  readonly springPosition: Vec3;
  readonly springRotation: Vec3;
}
