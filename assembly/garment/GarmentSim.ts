import { CapsuleSet } from "../geometry/particles/CapsuleSet";
import { TaperedCapsule } from "../math/TaperedCapsule";
import { CapsuleDef, ClothDef, TargetBlock } from "../protocol/clothRecords";
import { IndexQuad, ParticleBlock, Points, blocksFor } from "../math/Particles";
import { ObstacleSet } from "../geometry/particles/ObstacleSet";
import { Archive } from "../protocol/Archive";
import { List, Records, newRecords, zeroedRecords, zeroedList } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Mat4 } from "../math/Mat4";
import { Quat } from "../math/quat";
import { Vec3x4 } from "../math/Vec3x4";
import { Transform } from "../math/Transform";
import { Teleport } from "../rig/deadZone";
import { PoseHistory } from "../rig/PoseHistory";
import { RigSim } from "../rig/RigSim";
import { BatchHistory } from "./BatchHistory";
import { SkinnedPoint } from "./skinning";
import { MeshDeformer } from "./MeshDeformer";

/** Four particles as they were drawn, and their skinned places at that time, in the world. */
@unmanaged
export class PictureBlock {
  position: Vec3x4;
  skin: Vec3x4;
}

/** A garment in the main thread's kernel. It ties a cloth in a rig's world to the model's skin. */
@unmanaged
export class GarmentSim {
  /** The rig's root in the last frame. */
  lastRoot: Transform;
  rig: RigSim;
  /** The cloth's id in the rig's world. */
  cloth: i32;
  /** The bone that the cloth mostly hangs from, and its history. A jump of that bone teleports the cloth. */
  anchorBone: i32;
  anchor: PoseHistory;
  /** The bone whose poses `anchor` holds. It is another for one frame after a snapshot with other pins is restored. */
  followedBone: i32;
  /** How much of this frame's motion of that bone the cloth does not feel. */
  teleport: Teleport;

  particles: Records<SkinnedPoint>;
  /** For each particle, the share of it that is drawn with the skin: 1 at a pin, or where it keeps its shape. */
  skinShares: List<f32>;
  /** For each particle, the nearest pin, and how much it follows its own skin (1) and not that pin's (0). */
  pins: Records<IndexQuad>;
  followShares: List<f32>;
  /** Each particle's limits against the skinned pose, in world units. */
  maxDistances: List<f32>;
  backstops: List<f32>;
  /** The skinned pose in the world, in the last frame and in this one. */
  previousTargets: Records<TargetBlock>;
  targets: Records<TargetBlock>;
  /** The capsules at rest, and in the world in those two frames. */
  capsuleDefs: Records<CapsuleDef>;
  previousCapsules: Records<TaperedCapsule>;
  capsules: Records<TaperedCapsule>;
  /** `previousCapsules` is out of date, so the next frame does not move on from it. */
  areCapsulesUnknown: bool;
  /** The particles' skinned positions in this frame, in model space. */
  skinned: Points;
  /** The solver has been told of `targets`, so they are what the next frame moves on from. */
  isSampled: bool;
  /** The bones' skinning matrices in this frame, in model space. */
  skinning: Records<Mat4>;
  history: BatchHistory;

  /** The particles on screen, in the world. */
  shown: Records<ParticleBlock>;
  /** Those particles as they were last worked out from results, if `hasPicture`, and the anchor bone's rotation then. */
  picture: Records<PictureBlock>;
  pictureRotation: Quat;
  hasPicture: bool;
  /** Scratch: a vector and a normal for each particle. */
  points: Points;
  normals: Points;
  /** The particles as the solver left them. */
  solved: Points;
  /** The obstacles on screen. An obstacle's `body` is its index in the rig. */
  obstacleSet: ObstacleSet;
  capsuleSet: CapsuleSet;
  deformer: MeshDeformer;

  static create(rig: RigSim, cloth: i32, def: ClothDef, anchorBone: i32): GarmentSim {
    const particleCount = def.particleCount;
    const garment = Memory.allocate<GarmentSim>();
    const blocks = blocksFor(particleCount);
    garment.rig = rig;
    garment.cloth = cloth;
    garment.anchorBone = garment.followedBone = anchorBone;
    garment.anchor = Memory.allocate<PoseHistory>();
    garment.particles = zeroedRecords<SkinnedPoint>(particleCount);
    garment.skinShares = zeroedList<f32>(4 * blocks);
    garment.pins = zeroedRecords<IndexQuad>(blocks);
    garment.followShares = zeroedList<f32>(4 * blocks);
    garment.maxDistances = zeroedList<f32>(4 * blocks);
    garment.backstops = zeroedList<f32>(4 * blocks);
    garment.previousTargets = zeroedRecords<TargetBlock>(blocks);
    garment.targets = zeroedRecords<TargetBlock>(blocks);
    garment.capsuleDefs = newRecords<CapsuleDef>();
    for (let i = 0; i < def.capsuleCount; i++) Memory.copy(garment.capsuleDefs.append(), Memory.after(def.capsules, i));
    garment.previousCapsules = zeroedRecords<TaperedCapsule>(def.capsuleCount);
    garment.capsules = zeroedRecords<TaperedCapsule>(def.capsuleCount);
    garment.skinned = Points.create(blocks);
    garment.skinning = newRecords<Mat4>();
    garment.skinning.resize(rig.skeleton.bones.length);
    garment.history = BatchHistory.create();
    garment.shown = zeroedRecords<ParticleBlock>(blocks);
    garment.picture = zeroedRecords<PictureBlock>(blocks);
    garment.points = Points.create(blocks);
    garment.solved = Points.create(blocks);
    garment.normals = Points.create(blocks);
    garment.obstacleSet = ObstacleSet.create();
    garment.capsuleSet = CapsuleSet.create(def);
    garment.deformer = MeshDeformer.create();
    return garment;
  }

  /** Returns where an obstacle is on screen, in the world. */
  obstaclePose(index: i32): Transform {
    return this.rig.drawnPose(this.rig.bodies[this.obstacleSet.obstacles[index].body]);
  }

  /** Saves or loads the garment's history. `batch` is the one that saves or loads its cloth in the solver. */
  serialize(archive: Archive, batch: f64): void {
    archive.transform(this.lastRoot);
    this.anchor.serialize(archive);
    const bone = archive.int(this.followedBone);
    this.followedBone = <u32>bone < <u32>this.skinning.length ? bone : this.anchorBone;
    if (archive.isLoading) this.isSampled = false;
    const sampled = this.isSampled ? this.targets : this.previousTargets;
    for (let i = 0; i < sampled.length; i++) archive.lanes(sampled[i].position);
    this.areCapsulesUnknown = archive.flag(this.areCapsulesUnknown);
    const capsules = this.isSampled ? this.capsules : this.previousCapsules;
    for (let i = 0; i < capsules.length; i++) archive.capsule(capsules[i]);
    this.hasPicture = archive.flag(this.hasPicture);
    this.pictureRotation = archive.four(this.pictureRotation);
    for (let i = 0; i < this.picture.length; i++) {
      archive.lanes(this.picture[i].position);
      archive.lanes(this.picture[i].skin);
    }
    this.history.serialize(archive, batch, this.obstacleSet.obstacles.length, capsules.length);
  }

  release(): void {
    this.history.release();
    Memory.release(this.anchor);
    this.particles.release();
    this.skinShares.release();
    this.pins.release();
    this.followShares.release();
    this.maxDistances.release();
    this.backstops.release();
    this.solved.release();
    this.previousTargets.release();
    this.targets.release();
    this.skinning.release();
    this.shown.release();
    this.picture.release();
    this.points.release();
    this.normals.release();
    this.obstacleSet.release();
    this.capsuleDefs.release();
    this.previousCapsules.release();
    this.capsules.release();
    this.skinned.release();
    this.capsuleSet.release();
    this.deformer.release();
    Memory.release(this);
  }
}
