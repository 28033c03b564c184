// A garment ties a cloth in a rig's world to the model's skin, from the main thread's side of the channel.
import { TargetBlock } from "../protocol/clothRecords";
import { ParticleBlock, Points, blocksFor } from "../math/Particles";
import { ObstacleSet } from "../geometry/particles/ObstacleSet";
import { Archive } from "../protocol/Archive";
import { List, Records, newList, newRecords, zeroedRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Mat4 } from "../math/Mat4";
import { Transform } from "../math/Transform";
import { PoseHistory } from "../rig/PoseHistory";
import { Rig } from "../rig/Rig";
import { History } from "./History";
import { SkinnedPoint } from "./Skin";
import { Surface } from "./Surface";

@unmanaged
export class Garment {
  /** The rig's root in the last frame. */
  lastRoot: Transform;
  rig: Rig;
  cloth: i32;
  /** The bone that the cloth mostly hangs from, and its track: a jump of that bone carries the cloth. */
  carrierBone: i32;
  carrier: PoseHistory;

  particles: Records<SkinnedPoint>;
  /** For each particle, how firmly it is drawn with the skin: 1 at a pin, and 0 far from any. */
  grips: List<f32>;
  /** Its limits against the skinned pose, in world units. */
  maxDistances: List<f32>;
  backstops: List<f32>;
  /** The skinned pose in the world, in the last frame and in this one. */
  previousTargets: Records<TargetBlock>;
  targets: Records<TargetBlock>;
  /** The solver has been told of `targets`, so they are what the next frame moves on from. */
  isSampled: bool;
  skinning: Records<Mat4>;
  history: History;

  /** The particles on screen, and the obstacles there. An obstacle's `body` is its index in the rig. */
  shown: Records<ParticleBlock>;
  points: Points;
  normals: Points;
  /** The particles as the solver left them. */
  known: Points;
  surroundings: ObstacleSet;
  surface: Surface;

  static create(rig: Rig, cloth: i32, particleCount: i32, carrierBone: i32): Garment {
    const garment = Memory.allocate<Garment>();
    const blocks = blocksFor(particleCount);
    garment.rig = rig;
    garment.cloth = cloth;
    garment.carrierBone = carrierBone;
    garment.carrier = Memory.allocate<PoseHistory>();
    garment.particles = zeroedRecords<SkinnedPoint>(particleCount);
    garment.grips = newList<f32>();
    garment.grips.zero(4 * blocks);
    garment.maxDistances = newList<f32>();
    garment.maxDistances.zero(4 * blocks);
    garment.backstops = newList<f32>();
    garment.backstops.zero(4 * blocks);
    garment.previousTargets = zeroedRecords<TargetBlock>(blocks);
    garment.targets = zeroedRecords<TargetBlock>(blocks);
    garment.skinning = newRecords<Mat4>();
    garment.skinning.resize(rig.skeleton.bones.length);
    garment.history = History.create();
    garment.shown = zeroedRecords<ParticleBlock>(blocks);
    garment.points = Points.create(blocks);
    garment.known = Points.create(blocks);
    garment.normals = Points.create(blocks);
    garment.surroundings = ObstacleSet.create();
    garment.surface = Surface.create();
    return garment;
  }

  /** Where an obstacle is on screen, in the world. */
  obstaclePose(index: i32): Transform {
    return this.rig.drawnPose(this.rig.bodies[this.surroundings.obstacles[index].body]);
  }

  /** @param batch The one that saves or loads the cloth in the solver. */
  serialize(archive: Archive, batch: f64): void {
    archive.transform(this.lastRoot);
    this.carrier.serialize(archive);
    if (archive.isLoading) this.isSampled = false;
    const sampled = this.isSampled ? this.targets : this.previousTargets;
    for (let i = 0; i < sampled.length; i++) archive.lanes(sampled[i].position);
    this.history.serialize(archive, batch, this.surroundings.obstacles.length);
  }

  release(): void {
    this.history.release();
    Memory.release(this.carrier);
    this.particles.release();
    this.grips.release();
    this.maxDistances.release();
    this.backstops.release();
    this.known.release();
    this.previousTargets.release();
    this.targets.release();
    this.skinning.release();
    this.shown.release();
    this.points.release();
    this.normals.release();
    this.surroundings.release();
    this.surface.release();
    Memory.release(this);
  }
}
