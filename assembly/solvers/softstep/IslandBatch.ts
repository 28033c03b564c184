import { BodySim } from "../../body/BodySim";
import { Manifold } from "./collision/Manifold";
import { List, newList } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { JointSim } from "./JointSim";

/** Awake islands that take the same number of substeps, and are solved together to fill the SIMD lanes. */
@unmanaged
export class IslandBatch {
  substeps: i32;
  /** The islands' dynamic bodies, without the foreign ones. */
  bodies: List<BodySim>;
  /** The moving kinematic bodies that the islands' constraints hold. A body may be listed more than once. */
  movingKinematics: List<BodySim>;
  /** The islands' manifolds. Until `addChainedManifolds` is called, it holds only the first of each pair. */
  manifolds: List<Manifold>;
  joints: List<JointSim>;

  static create(): IslandBatch {
    const batch = Memory.allocate<IslandBatch>();
    batch.bodies = newList<BodySim>();
    batch.movingKinematics = newList<BodySim>();
    batch.manifolds = newList<Manifold>();
    batch.joints = newList<JointSim>();
    return batch;
  }

  release(): void {
    this.bodies.release();
    this.movingKinematics.release();
    this.manifolds.release();
    this.joints.release();
    Memory.release(this);
  }

  @inline get isEmpty(): bool {
    return !(this.manifolds.length | this.joints.length | this.bodies.length);
  }

  clear(substeps: i32): void {
    this.substeps = substeps;
    this.bodies.clear();
    this.movingKinematics.clear();
    this.manifolds.clear();
    this.joints.clear();
  }

  /** Adds the further manifolds that pairs with a mesh have. */
  addChainedManifolds(): void {
    for (let i = 0; i < this.manifolds.length; i++) {
      const next = this.manifolds[i].next;
      if (next) this.manifolds.push(next);
    }
  }

  @inline noteMovingKinematics(a: BodySim, b: BodySim): void {
    if (a.isMoving) this.movingKinematics.push(a);
    if (b.isMoving) this.movingKinematics.push(b);
  }
}
