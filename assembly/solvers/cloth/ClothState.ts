import { List, Records } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { BodySim } from "../../body/BodySim";
import { ObstacleSet } from "../../geometry/particles/ObstacleSet";
import { splat, zero } from "../../math/floats";
import { Mat3x4 } from "../../math/Mat3x4";
import { Mat4 } from "../../math/Mat4";
import { ParticleBlock, fillSpareLanes } from "../../math/Particles";
import { Quat, identityQuat } from "../../math/quat";
import { TaperedCapsule } from "../../math/TaperedCapsule";
import { Transform } from "../../math/Transform";
import { Vec3, lengthSquared } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { Archive } from "../../protocol/Archive";
import { ObstacleDef, ResultBlock, TargetBlock } from "../../protocol/clothRecords";
import { CapsuleCollision } from "./CapsuleCollision";
import { ClothOrigin } from "./ClothOrigin";
import { MotionConstraint } from "./MotionConstraint";
import { BodyCollision } from "./world/BodyCollision";
import { WornSheet } from "./world/WornSheet";

/** What a cloth keeps from one step to the next, and the ways in which a client sets, moves and reads that. */
@unmanaged
export class ClothState {
  /** The local origin, to which every position in the cloth is relative. */
  protected origin: ClothOrigin;
  /**
   * The particles, four to a block. Constraints pick them by index, so each substep copies them to `points` and back.
   */
  blocks: Records<ParticleBlock>;
  protected particleCount: i32;
  protected motionConstraints: Records<MotionConstraint>;
  /** Only a garment has these two. */
  sheet: WornSheet | null;
  bodyCollision: BodyCollision | null;
  protected obstacleSet: ObstacleSet;
  protected capsuleCollision: CapsuleCollision;
  /**
   * The length (s) of the last substep. A particle's velocity is its move from `previous` to `position` in that time.
   */
  protected substep: f32;

  /** Replaces the obstacles. Their bodies must exist for as long as the cloth uses them. */
  setObstacles(first: ObstacleDef, count: i32, bodies: List<BodySim>): void {
    const obstacles = this.obstacleSet.obstacles;
    obstacles.resize(count);
    for (let i = 0; i < count; i++) {
      const def = Memory.after(first, i);
      obstacles[i].size = def.core.withW(splat(def.radius));
      obstacles[i].body = def.body;
    }
    this.restartObstacles(bodies);
  }

  /** Sets the positions and normals that the targets reach at the end of the next step. @noinline */
  setTargets(first: TargetBlock): void {
    const shift = this.origin.moveNear(first.position.lane(0));
    if (lengthSquared(shift) > 0) this.transformBy(identityQuat(), -shift);
    const origin = Vec3x4.repeat(this.origin.position);
    for (let i = 0; i < this.motionConstraints.length; i++) {
      const target = Memory.after(first, i);
      this.motionConstraints[i].target.position = target.position - origin;
      this.motionConstraints[i].target.normal = target.normal;
    }
    this.fillSpareTargets();
    const capsules = changetype<TaperedCapsule>(Memory.after(first, this.blocks.length));
    this.capsuleCollision.setTargets(capsules, this.origin.position, this.motionConstraints);
  }

  /** Puts the particles on their targets, at rest. */
  snapToTargets(): void {
    for (let i = 0; i < this.blocks.length; i++) {
      const constraint = this.motionConstraints[i];
      constraint.start = constraint.target.position;
      this.blocks[i].position = constraint.start;
      this.blocks[i].previous = constraint.start;
    }
    this.capsuleCollision.finishStep();
    if (this.bodyCollision) this.bodyCollision!.planes.clear();
  }

  scaleVelocities(factor: f32): void {
    for (let i = 0; i < this.blocks.length; i++) {
      const block = this.blocks[i];
      block.previous = block.position - (block.position - block.previous) * splat(factor);
    }
  }

  /** Forgets where the obstacles were, so that the next step sweeps them from where their bodies are now. */
  restartObstacles(bodies: List<BodySim>): void {
    const obstacles = this.obstacleSet.obstacles;
    for (let i = 0; i < obstacles.length; i++) obstacles[i].start = this.poseOf(bodies[obstacles[i].body]);
  }

  /** Moves the cloth rigidly, with its last targets and obstacle poses, so that it feels nothing of that motion. */
  teleport(motion: Transform): void {
    const origin = this.origin.position;
    this.transformBy(motion.rotation, motion.point(origin) - origin);
  }

  /** Sets the particles' positions, velocities and targets from blocks that `writeResults` has written. */
  resume(first: ResultBlock): void {
    this.origin.moveNear(first.target.lane(0));
    const origin = Vec3x4.repeat(this.origin.position);
    for (let i = 0; i < this.blocks.length; i++) {
      const result = Memory.after(first, i);
      const block = this.blocks[i];
      const constraint = this.motionConstraints[i];
      block.position = result.position - origin;
      block.previous = block.position - result.velocity * splat(this.substep);
      constraint.start = result.target - origin;
      constraint.target.position = constraint.start;
    }
    this.fillSpareTargets();
    this.capsuleCollision.forgetPoses();
  }

  writeResults(first: ResultBlock): void {
    const origin = Vec3x4.repeat(this.origin.position);
    for (let i = 0; i < this.blocks.length; i++) {
      const result = Memory.after(first, i);
      result.position = this.blocks[i].position + origin;
      result.velocity = this.velocityOf(this.blocks[i]);
      result.target = this.motionConstraints[i].start + origin;
    }
  }

  serialize(archive: Archive): void {
    this.origin.position = archive.three(this.origin.position);
    this.substep = archive.float(this.substep);
    for (let i = 0; i < this.blocks.length; i++) {
      const block = this.blocks[i];
      const constraint = this.motionConstraints[i];
      archive.lanes(block.position);
      archive.lanes(block.previous);
      archive.lanes(constraint.start);
      archive.lanes(constraint.target.position);
      archive.lanes(constraint.target.normal);
    }
    const obstacles = this.obstacleSet.obstacles;
    for (let i = 0; i < obstacles.length; i++) archive.transform(obstacles[i].start);
    this.capsuleCollision.serialize(archive);
    if (this.bodyCollision) this.bodyCollision!.serialize(archive);
  }

  /** Spare lanes follow their targets as pins do, so this keeps them with the cloth, whatever was sent for them. */
  protected fillSpareTargets(): void {
    fillSpareLanes(this.motionConstraints[this.blocks.length - 1].target.position, this.particleCount);
  }

  /** Whether all its particles are finite. */
  protected isValid(): bool {
    let sum = zero();
    for (let i = 0; i < this.blocks.length; i++) sum += this.blocks[i].position.lengthSquared();
    return (sum < splat(Infinity)).bits() == 0b1111;
  }

  /** @cold */
  private transformBy(rotation: Quat, translation: Vec3): void {
    const motion = Transform.of(translation, rotation);
    const turn = Mat3x4.repeat(Mat4.compose(motion.rotation, motion.position));
    const shift = Vec3x4.repeat(motion.position);
    for (let i = 0; i < this.blocks.length; i++) {
      const constraint = this.motionConstraints[i];
      this.blocks[i].position = turn * this.blocks[i].position + shift;
      this.blocks[i].previous = turn * this.blocks[i].previous + shift;
      constraint.start = turn * constraint.start + shift;
      constraint.target.position = turn * constraint.target.position + shift;
    }
    const obstacles = this.obstacleSet.obstacles;
    for (let i = 0; i < obstacles.length; i++) obstacles[i].start = motion * obstacles[i].start;
    this.capsuleCollision.transformBy(motion);
  }

  /** Rescales each particle's `previous`, so that it keeps its velocity under a new length of substep. */
  protected changeSubstep(substep: f32): void {
    for (let i = 0; i < this.blocks.length; i++) {
      const block = this.blocks[i];
      block.previous = block.position - this.velocityOf(block) * splat(substep);
    }
    this.substep = substep;
  }

  protected velocityOf(block: ParticleBlock): Vec3x4 {
    return (block.position - block.previous) * splat(1 / this.substep);
  }

  protected poseOf(body: BodySim): Transform {
    return Transform.of(body.state.pose.position - this.origin.position, body.state.pose.rotation);
  }
}
