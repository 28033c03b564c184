import { List, Records, newList, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { one, zero } from "../math/floats";
import { Mat4 } from "../math/Mat4";
import { Quat, identityQuat } from "../math/quat";
import { Vec3 } from "../math/vec3";
import { IkChain } from "./IkChain";

export const NO_BONE = -1;

/** What sets a bone apart from a plain one, which has none of these bits. */
export enum BoneTrait {
  AppendsRotation = 1 << 0,
  AppendsPosition = 1 << 1,
  /** Appends its source's motion in model space, not relative to the source's parent. */
  AppendsInModelSpace = 1 << 2,
  FixedAxis = 1 << 3,
  Morphed = 1 << 4,
  Scaled = 1 << 5,
  IkLink = 1 << 6,
}

/** What every evaluation of a bone reads. */
@unmanaged
export class Bone {
  /** From the parent, in the rest pose. */
  restOffset: Vec3;
  parent: i32;
  traits: i32;
  /** The chain whose goal this bone is. */
  chain: IkChain | null;
  /** Something that it depends on has changed since it was last solved. */
  isStale: bool;
}

/** What only bones with traits need. */
@unmanaged
export class BoneExtras {
  restPosition: Vec3;
  fixedAxis: Vec3;
  morphRotation: Quat;
  morphPosition: Vec3;
  scaling: Vec3;
  appendSource: i32;
  appendRatio: f32;
}

/** A bone's motion relative to its parent. */
@unmanaged
export class LocalPose {
  /** With morphs and appends, without IK. */
  rotation: Quat;
  /** From the rest offset. */
  shift: Vec3;
  /** Applied after `rotation`. */
  ikRotation: Quat;
}

/** One solved pose of a skeleton. */
@unmanaged
export class PoseLayer {
  locals: Records<LocalPose>;
  /** In model space. */
  matrices: Records<Mat4>;

  static create(count: i32): PoseLayer {
    const layer = Memory.allocate<PoseLayer>();
    layer.locals = newRecords<LocalPose>();
    layer.matrices = newRecords<Mat4>();
    layer.locals.resize(count);
    layer.matrices.resize(count);
    return layer;
  }

  release(): void {
    this.locals.release();
    this.matrices.release();
    Memory.release(this);
  }
}

/** Local rotations and positions, as a Babylon bone holds them. */
@unmanaged
export class BoneInputs {
  rotations: List<Quat>;
  positions: List<Vec3>;

  static create(count: i32): BoneInputs {
    const inputs = Memory.allocate<BoneInputs>();
    inputs.rotations = newList<Quat>();
    inputs.positions = newList<Vec3>();
    for (let i = 0; i < count; i++) inputs.rotations.push(identityQuat());
    inputs.positions.zero(count);
    return inputs;
  }

  release(): void {
    this.rotations.release();
    this.positions.release();
    Memory.release(this);
  }
}

/** One bone's part in a bone morph, or in a group morph that holds one. */
@unmanaged
export class BoneMorph {
  rotation: Quat;
  position: Vec3;
  bone: i32;
  morph: i32;
  ratio: f32;
}

@unmanaged
export class Skeleton {
  bones: Records<Bone>;
  extras: Records<BoneExtras>;
  /** The bones in transform order, on either side of physics. */
  beforePhysics: List<i32>;
  afterPhysics: List<i32>;
  /** Bone i's dependents are those from `dependentStarts[i]` up to `dependentStarts[i + 1]`. */
  dependents: List<i32>;
  dependentStarts: List<i32>;
  /** Bones that follow simulated ones on screen, in order; `~bone` for a simulated bone that one appends from. */
  followers: List<i32>;
  /** Physics overwrites the chains that are all simulated, so they need not be solved. */
  skipsSimulatedChains: bool;

  boneMorphs: Records<BoneMorph>;
  morphWeights: List<f32>;

  /** What tracks and the app have put in the linked bones. It lasts from frame to frame. */
  linked: BoneInputs;
  /** This frame's copy of that, which hooks override. */
  posed: BoneInputs;
  /** The pose without physics, which kinematic bodies follow. */
  animated: PoseLayer;
  /** The pose on screen. */
  shown: PoseLayer;

  /** Nothing has been solved in this frame yet. */
  isUnsolved: bool;
  staleBones: List<i32>;

  static create(boneCount: i32, morphCount: i32): Skeleton {
    const skeleton = Memory.allocate<Skeleton>();
    skeleton.bones = newRecords<Bone>();
    skeleton.extras = newRecords<BoneExtras>();
    for (let i = 0; i < boneCount; i++) {
      skeleton.bones.appendZeroed();
      const extras = skeleton.extras.appendZeroed();
      extras.scaling = one();
      extras.morphRotation = identityQuat();
      extras.morphPosition = zero();
    }
    skeleton.beforePhysics = newList<i32>();
    skeleton.afterPhysics = newList<i32>();
    skeleton.dependents = newList<i32>();
    skeleton.dependentStarts = newList<i32>();
    skeleton.followers = newList<i32>();
    skeleton.boneMorphs = newRecords<BoneMorph>();
    skeleton.morphWeights = newList<f32>();
    skeleton.morphWeights.zero(morphCount);
    skeleton.linked = BoneInputs.create(boneCount);
    skeleton.posed = BoneInputs.create(boneCount);
    skeleton.animated = PoseLayer.create(boneCount);
    skeleton.shown = PoseLayer.create(boneCount);
    skeleton.staleBones = newList<i32>();
    return skeleton;
  }

  release(): void {
    for (let i = 0; i < this.bones.length; i++) {
      const chain = this.bones[i].chain;
      if (chain) chain.release();
    }
    this.bones.release();
    this.extras.release();
    this.beforePhysics.release();
    this.afterPhysics.release();
    this.dependents.release();
    this.dependentStarts.release();
    this.followers.release();
    this.boneMorphs.release();
    this.morphWeights.release();
    this.linked.release();
    this.posed.release();
    this.animated.release();
    this.shown.release();
    this.staleBones.release();
    Memory.release(this);
  }

  layer(shown: bool): PoseLayer {
    return shown ? this.shown : this.animated;
  }

  setTrait(bone: i32, trait: BoneTrait, present: bool): void {
    const traits = this.bones[bone].traits;
    this.bones[bone].traits = present ? traits | trait : traits & ~trait;
  }
}
