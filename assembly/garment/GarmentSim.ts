import { TargetBlock } from "../protocol/clothRecords";
import { ParticleBlock, Points, blocksFor } from "../math/Particles";
import { ObstacleSet } from "../geometry/particles/ObstacleSet";
import { Archive } from "../protocol/Archive";
import { List, Records, newList, newRecords, zeroedRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Mat4 } from "../math/Mat4";
import { Transform } from "../math/Transform";
import { Teleport } from "../rig/deadZone";
import { PoseHistory } from "../rig/PoseHistory";
import { RigSim } from "../rig/RigSim";
import { BatchHistory } from "./BatchHistory";
import { SkinnedPoint } from "./skinning";
import { MeshDeformer } from "./MeshDeformer";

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
  /** For each particle, the share of it that is drawn with the skin: 1 at a pin, and 0 far from any. */
  skinShares: List<f32>;
  /** Each particle's limits against the skinned pose, in world units. */
  maxDistances: List<f32>;
  backstops: List<f32>;
  /** The skinned pose in the world, in the last frame and in this one. */
  previousTargets: Records<TargetBlock>;
  targets: Records<TargetBlock>;
  /** The solver has been told of `targets`, so they are what the next frame moves on from. */
  isSampled: bool;
  /** The bones' skinning matrices in this frame, in model space. */
  skinning: Records<Mat4>;
  history: BatchHistory;

  /** The particles on screen, in the world. */
  shown: Records<ParticleBlock>;
  /** Scratch: a vector and a normal for each particle. */
  points: Points;
  normals: Points;
  /** The particles as the solver left them. */
  solved: Points;
  /** The obstacles on screen. An obstacle's `body` is its index in the rig. */
  obstacleSet: ObstacleSet;
  deformer: MeshDeformer;

  static create(rig: RigSim, cloth: i32, particleCount: i32, anchorBone: i32): GarmentSim {
    const garment = Memory.allocate<GarmentSim>();
    const blocks = blocksFor(particleCount);
    garment.rig = rig;
    garment.cloth = cloth;
    garment.anchorBone = garment.followedBone = anchorBone;
    garment.anchor = Memory.allocate<PoseHistory>();
    garment.particles = zeroedRecords<SkinnedPoint>(particleCount);
    garment.skinShares = newList<f32>();
    garment.skinShares.zero(4 * blocks);
    garment.maxDistances = newList<f32>();
    garment.maxDistances.zero(4 * blocks);
    garment.backstops = newList<f32>();
    garment.backstops.zero(4 * blocks);
    garment.previousTargets = zeroedRecords<TargetBlock>(blocks);
    garment.targets = zeroedRecords<TargetBlock>(blocks);
    garment.skinning = newRecords<Mat4>();
    garment.skinning.resize(rig.skeleton.bones.length);
    garment.history = BatchHistory.create();
    garment.shown = zeroedRecords<ParticleBlock>(blocks);
    garment.points = Points.create(blocks);
    garment.solved = Points.create(blocks);
    garment.normals = Points.create(blocks);
    garment.obstacleSet = ObstacleSet.create();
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
    this.history.serialize(archive, batch, this.obstacleSet.obstacles.length);
  }

  release(): void {
    this.history.release();
    Memory.release(this.anchor);
    this.particles.release();
    this.skinShares.release();
    this.maxDistances.release();
    this.backstops.release();
    this.solved.release();
    this.previousTargets.release();
    this.targets.release();
    this.skinning.release();
    this.shown.release();
    this.points.release();
    this.normals.release();
    this.obstacleSet.release();
    this.deformer.release();
    Memory.release(this);
  }
}
