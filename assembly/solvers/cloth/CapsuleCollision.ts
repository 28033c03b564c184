// Sweeps a cloth's capsules through the substeps of a step, from their last poses to those that came with its targets.
import { Records, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { CapsuleSet } from "../../geometry/particles/CapsuleSet";
import { splat } from "../../math/floats";
import { ParticleBlock } from "../../math/Particles";
import { TaperedCapsule } from "../../math/TaperedCapsule";
import { Transform } from "../../math/Transform";
import { Vec3, lengthSquared } from "../../math/vec3";
import { Archive } from "../../protocol/Archive";
import { ClothDef } from "../../protocol/clothRecords";
import { MotionConstraint } from "./MotionConstraint";

/** The substeps from one search for contacts to the next. A search costs about as much as solving them twice. */
const SUBSTEPS_PER_SEARCH = 5;

/** The substeps for each pass over the edges and faces. The last substep always has one. */
const SUBSTEPS_PER_SURFACE_PASS = 2;

/** A capsule is calm below this many radii a second, which for a thigh is a slow walk. */
const CALM_RATE = <f32>10;

/** A capsule's poses at the start and at the end of a step. */
@unmanaged
class CapsulePath {
  start: TaperedCapsule;
  end: TaperedCapsule;

  /** How far the faster end moves, in its own radii. */
  radiiTravelled(): f32 {
    const ofA = sqrt(lengthSquared(this.end.a - this.start.a)) / this.end.a.w();
    return max(ofA, sqrt(lengthSquared(this.end.b - this.start.b)) / this.end.b.w());
  }
}

@unmanaged
export class CapsuleCollision {
  private set: CapsuleSet;
  private paths: Records<CapsulePath>;
  /** The cloth has been given a state that says nothing of the capsules, so the next step does not sweep them. */
  private arePosesUnknown: bool;

  static create(def: ClothDef): CapsuleCollision {
    const collision = Memory.allocate<CapsuleCollision>();
    collision.set = CapsuleSet.create(def);
    collision.paths = newRecords<CapsulePath>();
    for (let i = 0; i < def.capsuleCount; i++) collision.paths.appendZeroed().end = Memory.after(def.capsules, i).rest;
    return collision;
  }

  release(): void {
    this.set.release();
    this.paths.release();
    Memory.release(this);
  }

  /** Takes the capsules' poses in the world at the end of the next step, and the particles' targets about `origin`. */
  setTargets(first: TaperedCapsule, origin: Vec3, constraints: Records<MotionConstraint>): void {
    if (this.paths.length == 0) return;
    for (let i = 0; i < this.paths.length; i++) this.paths[i].end = Memory.after(first, i).shifted(-origin);
    for (let i = 0; i < constraints.length; i++) this.set.setTargets(i, constraints[i].target);
    if (this.arePosesUnknown) this.finishStep();
    this.arePosesUnknown = false;
  }

  /** Keeps the cloth out of the capsules in the substep that follows `done` others. */
  collide(blocks: Records<ParticleBlock>, done: i32, substeps: i32, substep: f32, friction: f32): void {
    if (this.paths.length == 0) return;
    const set = this.set;
    const fraction = splat(<f32>(done + 1) / <f32>substeps);
    for (let i = 0; i < this.paths.length; i++) {
      const path = this.paths[i];
      if (done == 0) {
        set.capsules[i].after = path.start;
        set.capsules[i].isCalm = path.radiiTravelled() < CALM_RATE * substep * <f32>substeps;
      }
      set.capsules[i].sweepTo(path.start.towards(path.end, fraction));
    }
    if (done % SUBSTEPS_PER_SEARCH == 0) set.findContacts(blocks, <f32>(min(SUBSTEPS_PER_SEARCH, substeps - done) - 1));
    set.solveParticles(blocks, friction, substep);
    if ((substeps - 1 - done) % SUBSTEPS_PER_SURFACE_PASS == 0) set.solveSurfaces(blocks, substep);
  }

  finishStep(): void {
    for (let i = 0; i < this.paths.length; i++) this.paths[i].start = this.paths[i].end;
  }

  forgetPoses(): void {
    this.arePosesUnknown = true;
  }

  transformBy(motion: Transform): void {
    for (let i = 0; i < this.paths.length; i++) {
      const path = this.paths[i];
      path.start = path.start.moved(motion);
      path.end = path.end.moved(motion);
    }
  }

  /** Call it between steps. */
  serialize(archive: Archive): void {
    this.arePosesUnknown = archive.flag(this.arePosesUnknown);
    for (let i = 0; i < this.paths.length; i++) archive.capsule(this.paths[i].end);
    this.finishStep();
  }
}
