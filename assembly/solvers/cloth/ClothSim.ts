// Cloth by extended position-based dynamics (XPBD) in small substeps, each with one pass over the constraints.
import { BodySim } from "../../body/BodySim";
import { List, Records, newRecords, zeroedRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { ReportKind, report } from "../../protocol/reports";
import { splat } from "../../math/floats";
import { Vec3 } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { addAirForces } from "./air";
import { ClothDef, ClothSettings, Face, ParticleDef } from "../../protocol/clothRecords";
import { EdgeBatch, batchEdges, smoothVelocities, solveEdges } from "./edges";
import { MotionConstraint } from "./MotionConstraint";
import { HingeBatch, batchHinges, solveHinges } from "./hinges";
import { ClothState } from "./ClothState";
import { ParticleBlock, Points, blocksFor } from "../../math/Particles";
import { CapsuleCollision } from "./CapsuleCollision";
import { ShapeKeeper } from "./ShapeKeeper";
import { SelfCollision } from "./SelfCollision";
import { ObstacleSet } from "../../geometry/particles/ObstacleSet";
import { TetherBlock, solveTethers } from "./tethers";

/** The substeps for each pass over the hinges. Bending is softer than stretching, and a pass costs twice as much. */
const SUBSTEPS_PER_BEND = 4;

/** The substeps between two searches for self-collision pairs. A search costs far more than solving the pairs. */
const SUBSTEPS_PER_SEARCH = 4;

/** One cloth: its particles, its constraints, and the obstacles that it keeps out of. It moves no rigid body. */
@unmanaged
export class ClothSim extends ClothState {
  settings: ClothSettings;
  private tethers: Records<TetherBlock>;
  /** Each particle's acceleration by gravity and the air, for this step. */
  private accelerations: Records<Vec3x4>;
  private points: Points;
  private velocities: Points;
  private forces: Points;
  private edges: Records<EdgeBatch>;
  private hinges: Records<HingeBatch>;
  private faces: Records<Face>;
  private selfCollision: SelfCollision;
  private shapeKeeper: ShapeKeeper | null;
  /** The fabric's mass per unit of area. */
  private massPerArea: f32;
  private tag: i32;
  /** Whether any free particle has a tether. */
  private hasTethers: bool;
  /** Whether any free particle has a maximum distance or a backstop. */
  private hasLimits: bool;

  /** Creates a cloth at rest, whose targets are its rest pose. */
  static create(def: ClothDef): ClothSim {
    const cloth = Memory.allocate<ClothSim>();
    const count = blocksFor(def.particleCount);
    // The block after the last holds the spare particle that unused lanes of constraints work on.
    const spare = 4 * count;
    const rest = Points.create(count + 1);
    cloth.particleCount = def.particleCount;
    cloth.blocks = zeroedRecords<ParticleBlock>(count);
    cloth.motionConstraints = zeroedRecords<MotionConstraint>(count);
    cloth.tethers = zeroedRecords<TetherBlock>(count);
    cloth.accelerations = zeroedRecords<Vec3x4>(count);
    cloth.points = Points.create(count + 1);
    cloth.velocities = Points.create(count + 1);
    cloth.forces = Points.create(count);
    for (let i = 0; i < def.particleCount; i++) cloth.defineParticle(i, Memory.after(def.particles, i), rest);
    cloth.capsuleCollision = CapsuleCollision.create(def);
    for (let i = 0; i < count; i++) cloth.motionConstraints[i].target.position = rest.block(i);
    cloth.fillSpareTargets();
    cloth.snapToTargets();
    cloth.origin.setSpacingFor(rest, def.particleCount);
    cloth.substep = 1;

    cloth.edges = batchEdges(def.edges, def.edgeCount, def.particles, spare);
    cloth.hinges = batchHinges(def.hinges, def.hingeCount, def.particles, rest, spare);
    cloth.faces = newRecords<Face>();
    for (let i = 0; i < def.faceCount; i++) Memory.copy(cloth.faces.append(), Memory.after(def.faces, i));
    cloth.obstacleSet = ObstacleSet.create();
    cloth.selfCollision = SelfCollision.create(rest, def.particleCount);
    cloth.shapeKeeper = ShapeKeeper.create(def, cloth.edges, cloth.hinges, cloth.tethers);
    cloth.massPerArea = def.massPerArea;
    cloth.tag = def.tag;
    return cloth;
  }

  release(): void {
    this.blocks.release();
    this.motionConstraints.release();
    this.tethers.release();
    this.accelerations.release();
    this.points.release();
    this.velocities.release();
    this.forces.release();
    this.edges.release();
    this.hinges.release();
    this.faces.release();
    this.obstacleSet.release();
    this.capsuleCollision.release();
    this.selfCollision.release();
    if (this.shapeKeeper) this.shapeKeeper!.release();
    Memory.release(this);
  }

  /**
   * Brings the cloth up to the moment at which the bodies have their present poses.
   *
   * @param air The world's wind, to which the cloth adds its own.
   */
  step(timeStep: f32, gravity: Vec3, air: Vec3, bodies: List<BodySim>): void {
    const settings = this.settings;
    const substep = timeStep / <f32>settings.substeps;
    const obstacles = this.obstacleSet.obstacles;
    const bends = max(1, (settings.substeps + SUBSTEPS_PER_BEND / 2) / SUBSTEPS_PER_BEND);
    const ground = settings.ground - this.origin.position.y();
    if (substep != this.substep) this.changeSubstep(substep);
    if (settings.viscosity > 0) this.applyViscosity(timeStep);
    this.updateAccelerations(gravity, settings.wind + air, timeStep);
    for (let i = 0; i < obstacles.length; i++) obstacles[i].placeAt(obstacles[i].start);
    const keeper = this.shapeKeeper;
    if (keeper) {
      for (let i = 0; i < this.blocks.length; i++) this.points.setBlock(i, this.motionConstraints[i].target.position);
      keeper.blendRestShape(this.points, this.edges, this.hinges, this.tethers);
    }

    for (let done = 0; done < settings.substeps; done++) {
      const fraction = <f32>(done + 1) / <f32>settings.substeps;
      // Damping acts once, halfway. A substep's share of it would be lost to rounding, and slow swings would never end.
      this.predict(done == settings.substeps >> 1 ? settings.damping * timeStep : 0, fraction);
      if (keeper) keeper.pull(this.points, this.blocks, this.motionConstraints, substep, fraction, substep / timeStep);
      if ((done * bends) % settings.substeps < bends)
        solveHinges(this.hinges, this.points.view, substep, <f32>settings.substeps / <f32>bends);
      solveEdges(this.edges, this.points.view, substep);
      if (settings.selfDistance > 0) {
        if (done % SUBSTEPS_PER_SEARCH == 0) this.selfCollision.findPairs(this.points.view, settings.selfDistance);
        this.selfCollision.solve(this.points.view);
      }
      this.applyLimits(fraction);
      // Obstacles come last, so that whatever else is violated, no particle ends inside one.
      for (let i = 0; i < obstacles.length; i++) {
        const obstacle = obstacles[i];
        obstacle.sweepTo(obstacle.start.towards(this.poseOf(bodies[obstacle.body]), fraction), settings.thickness);
      }
      this.obstacleSet.collide(this.blocks, settings.thickness, settings.friction, ground);
      this.capsuleCollision.collide(this.blocks, done, settings.substeps, substep, settings.friction);
    }
    this.capsuleCollision.finishStep();

    for (let i = 0; i < this.motionConstraints.length; i++)
      this.motionConstraints[i].start = this.motionConstraints[i].target.position;
    this.restartObstacles(bodies);
    if (this.isValid()) return;
    this.snapToTargets();
    report(ReportKind.Rescue, this.tag);
  }

  private defineParticle(index: i32, def: ParticleDef, rest: Points): void {
    const block = this.blocks[index >> 2];
    const constraint = this.motionConstraints[index >> 2];
    const tethers = this.tethers[index >> 2];
    const lane = index & 3;
    rest[index] = def.position.withW(splat(def.inverseMass));
    block.inverseMass = block.inverseMass.withLane(lane, def.inverseMass);
    tethers.pins.setLane(lane, def.tetherPin);
    tethers.length = tethers.length.withLane(lane, def.tetherLength);
    constraint.maxDistance = constraint.maxDistance.withLane(lane, def.maxDistance);
    constraint.backstop = constraint.backstop.withLane(lane, def.backstop);
    if (def.inverseMass == 0) return;
    if (def.tetherLength < Infinity) this.hasTethers = true;
    if (min(def.maxDistance, def.backstop) < Infinity) this.hasLimits = true;
  }

  /** Damps the differences in velocity along the edges, once for the whole step. */
  private applyViscosity(timeStep: f32): void {
    for (let i = 0; i < this.blocks.length; i++) this.velocities.setBlock(i, this.velocityOf(this.blocks[i]));
    smoothVelocities(this.edges, this.velocities.view, min<f32>(1, this.settings.viscosity * timeStep));
    for (let i = 0; i < this.blocks.length; i++) {
      this.blocks[i].previous = this.blocks[i].position - this.velocities.block(i) * splat(this.substep);
    }
  }

  private updateAccelerations(gravity: Vec3, wind: Vec3, timeStep: f32): void {
    const settings = this.settings;
    this.forces.zero(this.forces.length);
    if (settings.drag > 0 || settings.lift > 0) {
      for (let i = 0; i < this.blocks.length; i++) {
        this.points.setBlock(i, this.blocks[i].position);
        this.velocities.setBlock(i, this.velocityOf(this.blocks[i]));
      }
      addAirForces(
        this.faces,
        this.points.view,
        this.velocities.view,
        this.forces.view,
        wind,
        settings,
        this.massPerArea,
        timeStep,
      );
    }
    for (let i = 0; i < this.blocks.length; i++) {
      this.accelerations[i].set(Vec3x4.repeat(gravity) + this.forces.block(i) * this.blocks[i].inverseMass);
    }
  }

  /**
   * Integrates one substep into `points`: free particles move by their velocities, and pins go to their targets.
   *
   * @param decay The damping exponent. Velocities shrink by a factor of about e to this power.
   * @param fraction The share of the step that is done when this substep ends.
   */
  private predict(decay: f32, fraction: f32): void {
    const kept = splat(1 / (1 + decay * (1 + decay / 2)));
    // Half of the substep's acceleration comes before the damping, and half after.
    const timeSquared = splat((this.substep * this.substep * (1 + kept.x())) / 2);
    for (let i = 0; i < this.blocks.length; i++) {
      const block = this.blocks[i];
      const next = block.position + ((block.position - block.previous) * kept + this.accelerations[i] * timeSquared);
      if (block.isFree.bits() != 0b1111)
        next.set(Vec3x4.choose(block.isFree, next, this.motionConstraints[i].targetAt(splat(fraction))));
      block.previous = block.position;
      this.points.setBlock(i, next);
    }
  }

  /** Applies the tethers and the motion constraints, and copies `points` back into the blocks. */
  private applyLimits(fraction: f32): void {
    for (let i = 0; i < this.blocks.length; i++) {
      const block = this.blocks[i];
      const position = this.points.block(i);
      if (this.hasTethers)
        solveTethers(position, block, this.points.pick(this.tethers[i].pins), this.tethers[i].length);
      if (this.hasLimits) this.motionConstraints[i].applyLimits(position, splat(fraction), block.isFree);
      block.position = position;
    }
  }
}
