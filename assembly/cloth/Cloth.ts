// Cloth by XPBD in small substeps, each with one pass over the constraints.
import { Body } from "../bodies/Body";
import { List, Records, newRecords } from "../core/Buffer";
import { Memory } from "../core/memory";
import { one, splat } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Mat4 } from "../math/Mat4";
import { Transform } from "../math/Transform";
import { Vec3 } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { addAirForces } from "./air";
import {
  ClothSettings,
  EdgeDef,
  Face,
  HingeDef,
  ObstacleDef,
  ParticleDef,
  ResultBlock,
  TargetBlock,
} from "./definitions";
import { EdgeBatch, batchEdges, solveEdges } from "./edges";
import { Guide } from "./Guide";
import { HingeBatch, batchHinges, solveHinges } from "./hinges";
import { ParticleBlock, Points, blocksFor, zeroedRecords } from "./Particles";
import { SelfCollision } from "./SelfCollision";
import { Surroundings } from "./Surroundings";

/** Bending is soft beside stretching and costs twice as much, so one pass does the work of this many substeps. */
const SUBSTEPS_PER_BEND = 2;

/** Self-collision looks for new pairs after this many substeps. */
const SUBSTEPS_PER_SEARCH = 4;

/** The head of a cloth's description. Its particles, edges, hinges and faces follow it, in that order. */
@value
export class ClothDef {
  particleCount: i32;
  edgeCount: i32;
  hingeCount: i32;
  faceCount: i32;
  massPerArea: f32;

  get particles(): ParticleDef {
    return changetype<ParticleDef>(Memory.after<ClothDef>(this, 1));
  }

  get edges(): EdgeDef {
    return changetype<EdgeDef>(Memory.after(this.particles, this.particleCount));
  }

  get hinges(): HingeDef {
    return changetype<HingeDef>(Memory.after(this.edges, this.edgeCount));
  }

  get faces(): Face {
    return changetype<Face>(Memory.after(this.hinges, this.hingeCount));
  }
}

@unmanaged
export class Cloth {
  settings: ClothSettings;
  /** The particles in lanes. Constraints pick them by index, so each substep copies them to `points` and back. */
  blocks: Records<ParticleBlock>;
  private guides: Records<Guide>;
  private points: Points;
  private velocities: Points;
  private forces: Points;
  private edges: Records<EdgeBatch>;
  private hinges: Records<HingeBatch>;
  private faces: Records<Face>;
  private surroundings: Surroundings;
  private selfCollision: SelfCollision;
  private massPerArea: f32;
  private hasTethers: bool;
  private hasLimits: bool;

  /** The cloth starts at rest, with its rest pose for a target. */
  static create(def: ClothDef): Cloth {
    const cloth = Memory.allocate<Cloth>();
    const count = blocksFor(def.particleCount);
    // The block after the last holds the spare particle that unused lanes of constraints work on.
    const spare = 4 * count;
    const rest = Points.create(count + 1);
    cloth.blocks = zeroedRecords<ParticleBlock>(count);
    cloth.guides = zeroedRecords<Guide>(count);
    cloth.points = Points.create(count + 1);
    cloth.velocities = Points.create(count);
    cloth.forces = Points.create(count);
    for (let i = 0; i < def.particleCount; i++) cloth.defineParticle(i, Memory.after(def.particles, i), rest);
    for (let i = 0; i < count; i++) cloth.guides[i].target.position = rest.block(i);
    cloth.snapToTargets();

    cloth.edges = batchEdges(def.edges, def.edgeCount, def.particles, spare);
    cloth.hinges = batchHinges(def.hinges, def.hingeCount, def.particles, rest, spare);
    cloth.faces = newRecords<Face>();
    for (let i = 0; i < def.faceCount; i++) Memory.copy(cloth.faces.append(), Memory.after(def.faces, i));
    cloth.surroundings = Surroundings.create();
    cloth.selfCollision = SelfCollision.create(rest, def.particleCount);
    cloth.massPerArea = def.massPerArea;
    return cloth;
  }

  release(): void {
    this.blocks.release();
    this.guides.release();
    this.points.release();
    this.velocities.release();
    this.forces.release();
    this.edges.release();
    this.hinges.release();
    this.faces.release();
    this.surroundings.release();
    this.selfCollision.release();
    Memory.release(this);
  }

  /** Their bodies must outlast them. */
  setObstacles(first: ObstacleDef, count: i32, bodies: List<Body>): void {
    const obstacles = this.surroundings.obstacles;
    obstacles.resize(count);
    for (let i = 0; i < count; i++) {
      obstacles[i].size = Memory.after(first, i).size;
      obstacles[i].body = Memory.after(first, i).body;
    }
    this.restartObstacles(bodies);
  }

  /** The targets reach these poses at the end of the next step. */
  setTargets(first: TargetBlock): void {
    for (let i = 0; i < this.guides.length; i++) {
      const target = Memory.after(first, i);
      this.guides[i].target = target;
    }
  }

  /** Puts the particles on their targets, at rest. */
  snapToTargets(): void {
    for (let i = 0; i < this.blocks.length; i++) {
      const guide = this.guides[i];
      guide.start = guide.target.position;
      guide.velocity = Vec3x4.zero();
      this.blocks[i].position = guide.start;
    }
  }

  /** Forgets where the obstacles were, so that the next step sweeps them from where their bodies are now. */
  restartObstacles(bodies: List<Body>): void {
    const obstacles = this.surroundings.obstacles;
    for (let i = 0; i < obstacles.length; i++) obstacles[i].start = bodies[obstacles[i].body].state.pose;
  }

  /** Moves the cloth rigidly, with its memory of targets and obstacles, so that it feels nothing of that motion. */
  carry(motion: Transform): void {
    const turn = Mat3x4.repeat(Mat4.compose(motion.rotation, motion.position));
    const shift = Vec3x4.repeat(motion.position);
    for (let i = 0; i < this.blocks.length; i++) {
      const guide = this.guides[i];
      this.blocks[i].position = turn * this.blocks[i].position + shift;
      guide.velocity = turn * guide.velocity;
      guide.start = turn * guide.start + shift;
      guide.target.position = turn * guide.target.position + shift;
    }
    const obstacles = this.surroundings.obstacles;
    for (let i = 0; i < obstacles.length; i++) obstacles[i].start = motion * obstacles[i].start;
  }

  /** Brings the cloth up to the moment at which the bodies have their present poses. */
  step(timeStep: f32, gravity: Vec3, bodies: List<Body>): void {
    const settings = this.settings;
    const substep = timeStep / <f32>settings.substeps;
    const obstacles = this.surroundings.obstacles;
    this.accelerate(gravity, timeStep);
    for (let i = 0; i < obstacles.length; i++) obstacles[i].placeAt(obstacles[i].start);

    for (let done = 0; done < settings.substeps; done++) {
      const fraction = <f32>(done + 1) / <f32>settings.substeps;
      this.predict(substep, fraction);
      if (done % SUBSTEPS_PER_BEND == 0) {
        solveHinges(this.hinges, this.points.view, substep, min(SUBSTEPS_PER_BEND, settings.substeps - done));
      }
      solveEdges(this.edges, this.points.view, substep);
      if (settings.selfDistance > 0) {
        if (done % SUBSTEPS_PER_SEARCH == 0) this.selfCollision.findPairs(this.points.view, settings.selfDistance);
        this.selfCollision.solve(this.points.view);
      }
      this.limit(fraction);
      // Obstacles come last, so that whatever else is violated, no particle ends inside one.
      for (let i = 0; i < obstacles.length; i++) {
        const obstacle = obstacles[i];
        obstacle.sweepTo(obstacle.start.towards(bodies[obstacle.body].state.pose, fraction), settings.thickness);
      }
      this.surroundings.collide(this.blocks, settings.thickness, settings.friction, settings.ground);
      this.deriveVelocities(substep);
    }

    for (let i = 0; i < this.guides.length; i++) this.guides[i].start = this.guides[i].target.position;
    this.restartObstacles(bodies);
  }

  writeResults(first: ResultBlock): void {
    for (let i = 0; i < this.blocks.length; i++) {
      const result = Memory.after(first, i);
      result.position = this.blocks[i].position;
      result.velocity = this.guides[i].velocity;
      result.target = this.guides[i].start;
    }
  }

  private defineParticle(index: i32, def: ParticleDef, rest: Points): void {
    const block = this.blocks[index >> 2];
    const guide = this.guides[index >> 2];
    const lane = index & 3;
    rest[index] = def.position.withW(splat(def.inverseMass));
    block.inverseMass = block.inverseMass.withLane(lane, def.inverseMass);
    guide.tetherPins.setLane(lane, def.tetherPin);
    guide.tetherLength = guide.tetherLength.withLane(lane, def.tetherLength);
    guide.maxDistance = guide.maxDistance.withLane(lane, def.maxDistance);
    guide.backstop = guide.backstop.withLane(lane, def.backstop);
    if (def.inverseMass == 0) return;
    if (def.tetherLength < Infinity) this.hasTethers = true;
    if (min(def.maxDistance, def.backstop) < Infinity) this.hasLimits = true;
  }

  private accelerate(gravity: Vec3, timeStep: f32): void {
    const settings = this.settings;
    this.forces.zero(this.forces.length);
    if (settings.drag > 0 || settings.lift > 0) {
      for (let i = 0; i < this.blocks.length; i++) {
        this.points.setBlock(i, this.blocks[i].position);
        this.velocities.setBlock(i, this.guides[i].velocity);
      }
      addAirForces(
        this.faces,
        this.points.view,
        this.velocities.view,
        this.forces.view,
        settings,
        this.massPerArea,
        timeStep,
      );
    }
    for (let i = 0; i < this.blocks.length; i++) {
      this.guides[i].acceleration = Vec3x4.repeat(gravity) + this.forces.block(i) * this.blocks[i].inverseMass;
    }
  }

  private predict(substep: f32, fraction: f32): void {
    const time = splat(substep);
    const kept = one() / splat(1 + this.settings.damping * substep);
    for (let i = 0; i < this.blocks.length; i++) {
      const block = this.blocks[i];
      const guide = this.guides[i];
      const coasted = block.position + (guide.velocity + guide.acceleration * time) * (kept * time);
      block.previous = block.position;
      this.points.setBlock(i, Vec3x4.choose(block.isFree, coasted, guide.targetAt(splat(fraction))));
    }
  }

  private limit(fraction: f32): void {
    for (let i = 0; i < this.blocks.length; i++) {
      const block = this.blocks[i];
      const position = this.points.block(i);
      if (this.hasTethers) this.guides[i].tether(position, this.points, block.isFree);
      if (this.hasLimits) this.guides[i].limit(position, splat(fraction), block.isFree);
      block.position = position;
    }
  }

  private deriveVelocities(substep: f32): void {
    const rate = splat(1 / substep);
    for (let i = 0; i < this.blocks.length; i++)
      this.guides[i].velocity = (this.blocks[i].position - this.blocks[i].previous) * rate;
  }
}
