import { List, newList } from "../base/Buffer";
import { Memory, releaseBytes } from "../base/memory";
import { BodySim } from "../body/BodySim";
import { Collider } from "../body/Collider";
import { Geometry } from "../geometry/Geometry";
import { SpringJoint } from "../solvers/bullet/SpringJoint";
import { ClothSim } from "../solvers/cloth/ClothSim";
import { JointSim } from "../solvers/softstep/JointSim";

/** Owns a world's objects. Each list is indexed by the ids that the client chooses, and its free slots hold null. */
@unmanaged
export class Registry {
  bodies: List<BodySim | null>;
  colliders: List<Collider | null>;
  geometries: List<Geometry | null>;
  joints: List<JointSim | null>;
  springJoints: List<SpringJoint | null>;
  cloths: List<ClothSim | null>;
  /** The addresses of removed bodies and colliders, which are freed only once no contact pair points to them. */
  removed: List<usize>;
  /** The immovable body that a joint to the world holds on to. It also fills the unused lanes of constraints. */
  ground: BodySim;

  @inline body(id: i32): BodySim {
    return changetype<BodySim>(this.bodies[id]);
  }

  @inline cloth(id: i32): ClothSim {
    return changetype<ClothSim>(this.cloths[id]);
  }

  /** `bodies` without the null in its type, for a reader that uses only ids that it knows to be taken. */
  @inline get liveBodies(): List<BodySim> {
    return changetype<List<BodySim>>(this.bodies);
  }

  /**
   * Replaces a geometry, or removes it if given null. Colliders that use the old one must be defined again, or removed.
   */
  setGeometry(id: i32, geometry: Geometry | null): void {
    const old = this.geometries.find(id);
    if (old) old.release();
    this.geometries.put(id, geometry);
  }

  /** Frees the bodies and colliders in `removed`. */
  freeRemoved(): void {
    for (let i = 0; i < this.removed.length; i++) releaseBytes(this.removed[i]);
    this.removed.clear();
  }

  protected createLists(): void {
    this.bodies = newList<BodySim | null>();
    this.colliders = newList<Collider | null>();
    this.geometries = newList<Geometry | null>();
    this.joints = newList<JointSim | null>();
    this.springJoints = newList<SpringJoint | null>();
    this.cloths = newList<ClothSim | null>();
    this.removed = newList<usize>();
    this.ground = BodySim.create();
  }

  /** Frees the lists and every object in them. */
  protected releaseLists(): void {
    for (let id = 0; id < this.cloths.length; id++) if (this.cloths[id]) this.cloth(id).release();
    for (let id = 0; id < this.geometries.length; id++) this.setGeometry(id, null);
    this.cloths.release();
    this.geometries.release();
    releaseAll(this.bodies);
    releaseAll(this.colliders);
    releaseAll(this.joints);
    releaseAll(this.springJoints);
    this.freeRemoved();
    this.removed.release();
    Memory.release(this.ground);
  }
}

function releaseAll<T>(slots: List<T>): void {
  for (let i = 0; i < slots.length; i++) Memory.release(slots[i]);
  slots.release();
}
