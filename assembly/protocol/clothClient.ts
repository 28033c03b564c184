// The cloth commands that scripts can queue. A command that ends in a list is followed at once by its items.
import { EdgeDef, Face, HingeDef, ObstacleDef, ParticleDef, ResultBlock } from "./clothRecords";
import { Points, blocksFor } from "../math/Particles";
import { Memory } from "../base/memory";
import { vec3, vec4 } from "../math/vec3";
import { CommandKind, ClothCommand, ClothSettingsCommand, ObstaclesCommand } from "./commands";
import { enqueue, enqueueTargets, queueCommand } from "./enqueue";
import { Packet, vectorsIn } from "./Packet";
import { clothResults } from "./results";

/** Follow it with exactly these numbers of particles, edges, hinges and faces, in that order. */
export function queueAddCloth(
  queue: Packet,
  world: i32,
  id: i32,
  particles: i32,
  edges: i32,
  hinges: i32,
  faces: i32,
  massPerArea: f32,
  tag: i32,
): void {
  const command = enqueue<ClothCommand>(queue, CommandKind.AddCloth, world, id);
  command.vectors +=
    particles * vectorsIn<ParticleDef>() +
    edges * vectorsIn<EdgeDef>() +
    hinges * vectorsIn<HingeDef>() +
    faces * vectorsIn<Face>();
  command.def.particleCount = particles;
  command.def.edgeCount = edges;
  command.def.hingeCount = hinges;
  command.def.faceCount = faces;
  command.def.massPerArea = massPerArea;
  command.def.tag = tag;
}

export function queueParticle(
  queue: Packet,
  x: f32,
  y: f32,
  z: f32,
  inverseMass: f32,
  tetherPin: i32,
  tetherLength: f32,
  maxDistance: f32,
  backstop: f32,
): void {
  const particle = queue.append<ParticleDef>();
  particle.position = vec3(x, y, z);
  particle.inverseMass = inverseMass;
  particle.tetherPin = tetherPin;
  particle.tetherLength = tetherLength;
  particle.maxDistance = maxDistance;
  particle.backstop = backstop;
}

export function queueEdge(queue: Packet, a: i32, b: i32, compliance: f32): void {
  const edge = queue.append<EdgeDef>();
  edge.a = a;
  edge.b = b;
  edge.compliance = compliance;
}

export function queueHinge(
  queue: Packet,
  a: i32,
  b: i32,
  c: i32,
  d: i32,
  weightA: f32,
  weightB: f32,
  weightC: f32,
  weightD: f32,
  compliance: f32,
): void {
  const hinge = queue.append<HingeDef>();
  hinge.particles = i32x4(a, b, c, d);
  hinge.weights = vec4(weightA, weightB, weightC, weightD);
  hinge.compliance = compliance;
}

export function queueFace(queue: Packet, a: i32, b: i32, c: i32): void {
  const face = queue.append<Face>();
  face.a = a;
  face.b = b;
  face.c = c;
}

export function queueConfigureCloth(
  queue: Packet,
  world: i32,
  id: i32,
  substeps: i32,
  damping: f32,
  viscosity: f32,
  thickness: f32,
  friction: f32,
  drag: f32,
  lift: f32,
  selfDistance: f32,
  ground: f32,
  windX: f32,
  windY: f32,
  windZ: f32,
): void {
  const settings = enqueue<ClothSettingsCommand>(queue, CommandKind.ConfigureCloth, world, id).settings;
  settings.substeps = substeps;
  settings.damping = damping;
  settings.viscosity = viscosity;
  settings.thickness = thickness;
  settings.friction = friction;
  settings.drag = drag;
  settings.lift = lift;
  settings.selfDistance = selfDistance;
  settings.ground = ground;
  settings.wind = vec3(windX, windY, windZ);
}

/** Follow it with exactly `count` obstacles. */
export function queueSetObstacles(queue: Packet, world: i32, id: i32, count: i32): void {
  const command = enqueue<ObstaclesCommand>(queue, CommandKind.SetObstacles, world, id);
  command.vectors += count * vectorsIn<ObstacleDef>();
  command.count = count;
}

export function queueObstacle(queue: Packet, body: i32, radius: f32, halfX: f32, halfY: f32, halfZ: f32): void {
  const obstacle = queue.append<ObstacleDef>();
  obstacle.body = body;
  obstacle.size = vec4(halfX, halfY, halfZ, radius);
}

/** Four floats for each particle: how scripts hand over targets and take back results. */
export function createPoints(particles: i32): Points {
  return Points.create(blocksFor(particles));
}

export function releasePoints(points: Points): void {
  points.release();
}

export function pointsAddress(points: Points): usize {
  return points.data;
}

/** @param snaps Put the cloth there at rest, instead of leading its targets there in the next step. */
export function queueClothTargets(
  queue: Packet,
  world: i32,
  id: i32,
  positions: Points,
  normals: Points,
  snaps: bool,
): void {
  const blocks = positions.length >> 2;
  const first = enqueueTargets(queue, snaps ? CommandKind.PlaceCloth : CommandKind.MoveCloth, world, id, blocks);
  for (let i = 0; i < blocks; i++) {
    Memory.after(first, i).position = positions.block(i);
    Memory.after(first, i).normal = normals.block(i);
  }
}

/** Gives a cloth that has been made anew the state that it has in these results. */
export function queueResumeCloth(queue: Packet, results: Packet, world: i32, id: i32, particles: i32): void {
  const bytes = blocksFor(particles) * <i32>Memory.stride<ResultBlock>();
  const payload = queueCommand(queue, CommandKind.ResumeCloth, world, id, bytes);
  memory.copy(payload, changetype<usize>(clothResults(results, world, id)), bytes);
}

export function readClothPositions(results: Packet, world: i32, id: i32, positions: Points): void {
  const first = clothResults(results, world, id);
  for (let i = 0; i < positions.length >> 2; i++) positions.setBlock(i, Memory.after(first, i).position);
}
