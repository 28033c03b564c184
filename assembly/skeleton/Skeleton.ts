import { List, Records, newList, newRecords, zeroedList } from "../base/Buffer";
import { Memory } from "../base/memory";
import { one, zero } from "../math/floats";
import { Mat4 } from "../math/Mat4";
import { Quat, identityQuat } from "../math/quat";
import { Vec3 } from "../math/vec3";
import { IkChain } from "./IkChain";

export const NO_BONE = -1;

/** The features that a bone may have, as bit flags. A plain bone has none, and takes the fast path. */
export enum BoneTrait {
  AppendsRotation = 1 << 0,
  AppendsPosition = 1 << 1,
  Appends = AppendsRotation | AppendsPosition,
  /** The bone appends its source's motion in model space, and not relative to the source's parent. */
  AppendsInModelSpace = 1 << 2,
  FixedAxis = 1 << 3,
  Morphed = 1 << 4,
  Scaled = 1 << 5,
  IkLink = 1 << 6,
}

/** The part of a bone that every evaluation reads. */
@unmanaged
export class Bone {
  /** The bone's position relative to its parent, in the rest pose. */
  restOffset: Vec3;
  /** The bone's position in model space, in the rest pose. */
  restPosition: Vec3;
  parent: i32;
  /** The bone's `BoneTrait` flags. */
  traits: i32;
  /** The IK chain whose goal this bone is, if any. */
  chain: IkChain | null;
  /** Whether something that the bone depends on has changed since it was last solved. */
  isStale: bool;
  /** Whether something uses the bone before its own turn has come, and so finds it as `resetBone` leaves it. */
  isUsedEarly: bool;
  /** Whether the bone may differ between the two layers. Scripts set it before they call `amendPose`. */
  hangsOnPhysics: bool;
}

/** The part of a bone that is read only if it has traits. */
@unmanaged
export class BoneExtras {
  fixedAxis: Vec3;
  morphRotation: Quat;
  morphPosition: Vec3;
  scaling: Vec3;
  /** The bone whose motion this one appends. */
  appendSource: i32;
  /** The share of the source's motion that this bone appends. */
  appendRatio: f32;
}

/** A bone's motion relative to its parent. */
@unmanaged
export class LocalPose {
  /** The rotation with morphs and appends, but without IK. */
  rotation: Quat;
  /** The translation from the rest offset. */
  shift: Vec3;
  /** The rotation that IK adds. It is applied after `rotation`. */
  ikRotation: Quat;
}

/** One solved pose of a skeleton. */
@unmanaged
export class PoseLayer {
  locals: Records<LocalPose>;
  /** Each bone's matrix in model space. */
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

/** The inputs of a pose: each bone's rotation and position relative to its parent, before morphs, appends and IK. */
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
  /** The factor on the morph's weight that a group morph gives this part. */
  ratio: f32;
}

/** The order in which a pose is solved: see schedulePose.ts. */
@unmanaged
export class PoseSchedule {
  /** The bones whose `isUsedEarly` is set. */
  earlyBones: List<i32>;
  /** The stages, one after another. Even ones list bones to evaluate, and odd ones the goals of chains to solve. */
  steps: List<i32>;
  /** Where in `steps` each stage ends. */
  stageEnds: List<i32>;

  static create(): PoseSchedule {
    const schedule = Memory.allocate<PoseSchedule>();
    schedule.earlyBones = newList<i32>();
    schedule.steps = newList<i32>();
    schedule.stageEnds = newList<i32>();
    return schedule;
  }

  release(): void {
    this.earlyBones.release();
    this.steps.release();
    this.stageEnds.release();
    Memory.release(this);
  }
}

/** A model's bones, with the inputs and the solved poses of the present frame. */
@unmanaged
export class Skeleton {
  bones: Records<Bone>;
  extras: Records<BoneExtras>;
  /** The bones that are solved before physics, and those that are solved after it, each in transform order. */
  beforePhysics: List<i32>;
  afterPhysics: List<i32>;
  /** The order in which the animated layer is solved. It is empty until the first pose. */
  schedule: PoseSchedule;
  /**
   * The bones that depend on each bone. Those of bone i run from `dependentStarts[i]` up to `dependentStarts[i + 1]`.
   */
  dependents: List<i32>;
  dependentStarts: List<i32>;
  /**
   * The bones to evaluate again, in order, once physics has placed the simulated ones. An entry `~bone` stands for a
   * simulated bone that one of them appends from.
   */
  followers: List<i32>;
  /** Whether to skip the IK chains whose links are all simulated, since physics overwrites their result. */
  skipsSimulatedChains: bool;

  boneMorphs: Records<BoneMorph>;
  morphWeights: List<f32>;

  /** The inputs that motions and the app have written. They last from frame to frame. */
  input: BoneInputs;
  /** This frame's copy of `input`, which hooks may override. */
  posed: BoneInputs;
  /** The pose without physics, which kinematic bodies follow. */
  animated: PoseLayer;
  /** The pose on screen. */
  shown: PoseLayer;

  /** A count that rises whenever the animated layer may have changed. */
  version: i32;
  /** Whether nothing has been solved in this frame yet. */
  isUnsolved: bool;
  /** The bones whose `isStale` is set. */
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
    skeleton.schedule = PoseSchedule.create();
    skeleton.dependents = newList<i32>();
    skeleton.dependentStarts = newList<i32>();
    skeleton.followers = newList<i32>();
    skeleton.boneMorphs = newRecords<BoneMorph>();
    skeleton.morphWeights = zeroedList<f32>(morphCount);
    skeleton.input = BoneInputs.create(boneCount);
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
    this.schedule.release();
    this.dependents.release();
    this.dependentStarts.release();
    this.followers.release();
    this.boneMorphs.release();
    this.morphWeights.release();
    this.input.release();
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
