// Cloth by extended position-based dynamics (XPBD) in small substeps, each with one pass over the constraints.
import { BodySim } from "../../body/BodySim";
import { Collider } from "../../body/Collider";
import { StepSettings } from "../../body/StepSettings";
import { List, Records, newRecords, zeroedRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { ReportKind, report } from "../../protocol/reports";
import { splat } from "../../math/floats";
import { Vec3 } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { addAirForces } from "./air";
import { ClothDef, ClothSettings, Face, ParticleDef, WearerDef } from "../../protocol/clothRecords";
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
import { leadParticle } from "./grip";
import { BodyCollision } from "./world/BodyCollision";
import { WornSheet } from "./world/WornSheet";

/** The substeps for each pass over the hinges. Bending is softer than stretching, and a pass costs twice as much. */
const SUBSTEPS_PER_BEND = 4;

/** The substeps between two searches for self-collision pairs. A search costs far more than solving the pairs. */
const SUBSTEPS_PER_SEARCH = 4;

/** One cloth: its particles, its constraints, and the obstacles that it keeps out of. */
@unmanaged
export class ClothSim extends ClothState {
  settings: ClothSettings;
  private tethers: Records<TetherBlock>;
  /** Each particle's acceleration by gravity and the air, for this step. */
  private accelerations: Records<Vec3x4>;
  /** The rest positions, with the inverse mass in the fourth lane. `selfCollision` owns it. */
  private rest: Points;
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
  /** The number of substeps in the present step. */
  private substeps: i32;
  /** Whether the present step may have contacts with the world, which work on the sheet. */
  private hasCompany: bool;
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
    cloth.rest = rest;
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
    if (this.sheet) this.sheet!.release();
    if (this.bodyCollision) this.bodyCollision!.release();
    Memory.release(this);
  }

  /** Makes the cloth a garment. */
  wear(def: WearerDef): void {
    const sheet = WornSheet.create(def, this.faces, this.rest, this.points);
    this.sheet = sheet;
    this.bodyCollision = BodyCollision.create(sheet);
  }

  /** For a garment, before its step: finds its bounds, and the bodies within them that are not marked as `replaced`. */
  findBodies(colliders: List<Collider | null>, replaced: List<i32>, world: StepSettings): void {
    const sheet = this.sheet!;
    sheet.thickness = this.settings.thickness;
    sheet.friction = this.settings.friction;
    sheet.locate(this.blocks, this.origin.position, (2 * world.timeStep) / this.substep, world.meter);
    this.bodyCollision!.search.findBodies(colliders, replaced, world);
  }

  /**
   * Opens a step. The caller then begins and finishes each substep, and finishes the step.
   *
   * @param air The world's wind, to which the cloth adds its own.
   * @param isInGroup Whether other garments move its sheet in the middle of each substep.
   */
  beginStep(world: StepSettings, substeps: i32, air: Vec3, isInGroup: bool): void {
    const settings = this.settings;
    const substep = world.timeStep / <f32>substeps;
    const obstacles = this.obstacleSet.obstacles;
    this.substeps = substeps;
    this.hasCompany = isInGroup || this.isNearBodies;
    if (substep != this.substep) this.changeSubstep(substep);
    if (settings.viscosity > 0) this.applyViscosity(world.timeStep);
    this.updateAccelerations(world.gravity, settings.wind + air, world.timeStep);
    for (let i = 0; i < obstacles.length; i++) obstacles[i].placeAt(obstacles[i].start);
    const keeper = this.shapeKeeper;
    if (!keeper) return;
    // The velocities have served for this step.
    const targets = this.velocities;
    for (let i = 0; i < this.blocks.length; i++) {
      targets.setBlock(i, this.motionConstraints[i].target.position);
      this.points.setBlock(i, this.blocks[i].position);
    }
    keeper.blendRestShape(targets, this.points, this.edges, this.hinges, this.tethers);
  }

  /** Moves the particles through the substep that follows `done` others, under the cloth's own constraints. */
  beginSubstep(done: i32, world: StepSettings): void {
    const settings = this.settings;
    const substeps = this.substeps;
    const substep = this.substep;
    const fraction = <f32>(done + 1) / <f32>substeps;
    const bends = max(1, (substeps + SUBSTEPS_PER_BEND / 2) / SUBSTEPS_PER_BEND);
    const keeper = this.shapeKeeper;
    // Damping acts once, halfway. A substep's share of it would be lost to rounding, and slow swings would never end.
    this.predict(done == substeps >> 1 ? settings.damping * world.timeStep : 0, fraction);
    if (keeper)
      keeper.pull(this.points, this.blocks, this.motionConstraints, substep, fraction, substep / world.timeStep);
    if ((done * bends) % substeps < bends)
      solveHinges(this.hinges, this.points.view, substep, <f32>substeps / <f32>bends);
    solveEdges(this.edges, this.points.view, substep);
    if (settings.selfDistance > 0) {
      if (done % SUBSTEPS_PER_SEARCH == 0) this.selfCollision.findPairs(this.points.view, settings.selfDistance);
      this.selfCollision.solve(this.points.view);
    }
    if (settings.held >= 0) this.followHand(substeps - done, world.meter);
    if (this.hasCompany) this.sheet!.readPrevious(this.blocks);
  }

  /**
   * Applies what overrules the cloth's own constraints, the strongest last. A body that the cloth cannot move comes before
   * the limits, so that it passes through rather than drag the cloth away. One that it pushes comes after, and feels them.
   */
  finishSubstep(done: i32, world: StepSettings, bodies: List<BodySim>): void {
    const settings = this.settings;
    const fraction = <f32>(done + 1) / <f32>this.substeps;
    const obstacles = this.obstacleSet.obstacles;
    if (this.isNearBodies) {
      this.bodyCollision!.advance(done, this.substeps, this.substep);
      this.bodyCollision!.solve(false, this.substep, world.meter);
    }
    if (this.hasCompany) this.sheet!.writePrevious(this.blocks);
    this.applyLimits(fraction);
    if (this.isNearBodies && this.sheet!.pushesBodies) {
      this.gatherPositions();
      this.sheet!.readPrevious(this.blocks);
      this.bodyCollision!.solve(true, this.substep, world.meter);
      this.sheet!.writePrevious(this.blocks);
      for (let i = 0; i < this.blocks.length; i++) this.blocks[i].position = this.points.block(i);
    }
    // Obstacles come last, so that whatever else is violated, no particle ends inside one.
    for (let i = 0; i < obstacles.length; i++) {
      const obstacle = obstacles[i];
      obstacle.sweepTo(obstacle.start.towards(this.poseOf(bodies[obstacle.body]), fraction), settings.thickness);
    }
    const ground = settings.ground - this.origin.position.y();
    this.obstacleSet.collide(this.blocks, settings.thickness, settings.friction, ground);
    this.capsuleCollision.collide(this.blocks, done, this.substeps, this.substep, settings.friction);
  }

  /** Returns whether any body has been given a force. */
  finishStep(world: StepSettings, bodies: List<BodySim>): bool {
    this.capsuleCollision.finishStep();
    for (let i = 0; i < this.motionConstraints.length; i++)
      this.motionConstraints[i].start = this.motionConstraints[i].target.position;
    this.restartObstacles(bodies);
    if (!this.isValid()) {
      this.snapToTargets();
      report(ReportKind.Rescue, this.tag);
      return false;
    }
    if (this.isNearBodies) this.gatherPositions();
    return this.bodyCollision != null && this.bodyCollision!.finishStep(this.substep, world.timeStep);
  }

  @inline private get isNearBodies(): bool {
    return this.bodyCollision != null && this.bodyCollision!.isNearAny;
  }

  private gatherPositions(): void {
    for (let i = 0; i < this.blocks.length; i++) this.points.setBlock(i, this.blocks[i].position);
  }

  private followHand(substepsLeft: i32, meter: f32): void {
    const held = this.settings.held;
    const previous = this.blocks[held >> 2].previous.lane(held & 3);
    const goal = this.settings.hand - this.origin.position;
    this.points[held] = leadParticle(previous, this.points[held], goal, substepsLeft, this.substep, meter);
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
