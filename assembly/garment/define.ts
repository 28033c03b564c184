// How scripts describe a garment to the kernel. Positions are in model space, at rest.
import { vec3, vec4 } from "../math/vec3";
import { Rig } from "../rig/Rig";
import { GarmentSim } from "./GarmentSim";
import { Influences, SkinnedPoint } from "./skinning";

export function createGarment(rig: Rig, cloth: i32, particleCount: i32, anchorBone: i32): GarmentSim {
  return GarmentSim.create(rig, cloth, particleCount, anchorBone);
}

export function releaseGarment(garment: GarmentSim): void {
  garment.release();
}

export function defineGarmentParticle(
  garment: GarmentSim,
  index: i32,
  isPinned: bool,
  skinShare: f32,
  maxDistance: f32,
  backstop: f32,
): void {
  const block = garment.shown[index >> 2];
  block.inverseMass = block.inverseMass.withLane(index & 3, isPinned ? 0 : 1);
  garment.skinShares[index] = skinShare;
  garment.maxDistances[index] = maxDistance;
  garment.backstops[index] = backstop;
}

export function garmentParticle(garment: GarmentSim, index: i32): SkinnedPoint {
  return garment.particles[index];
}

export function addGarmentSpoke(
  garment: GarmentSim,
  particle: i32,
  neighbour: i32,
  alongFirst: f32,
  alongSecond: f32,
): void {
  garment.deformer.addSpoke(particle, neighbour, alongFirst, alongSecond);
}

/** Returns the particles that the new vertex follows, for `setInfluences`. */
export function addGarmentVertex(garment: GarmentSim): Influences {
  return garment.deformer.vertices.appendZeroed().particles;
}

export function garmentVertex(garment: GarmentSim, index: i32): SkinnedPoint {
  return garment.deformer.vertices[index].skin;
}

/** Takes the index of the body in the rig, and the size in world units. */
export function addGarmentObstacle(
  garment: GarmentSim,
  body: i32,
  radius: f32,
  halfX: f32,
  halfY: f32,
  halfZ: f32,
): void {
  const obstacle = garment.obstacleSet.obstacles.appendZeroed();
  obstacle.body = body;
  obstacle.size = vec4(halfX, halfY, halfZ, radius);
}

/** Call it once the particles, spokes and vertices are defined, and again when their rest positions change. */
export function bindGarment(garment: GarmentSim): void {
  for (let i = 0; i < garment.particles.length; i++) garment.points[i] = garment.particles[i].position;
  garment.deformer.bind(garment.points, garment.particles.length);
}

export function setRestPosition(point: SkinnedPoint, x: f32, y: f32, z: f32): void {
  point.position = vec3(x, y, z);
}

export function setRestNormal(point: SkinnedPoint, x: f32, y: f32, z: f32): void {
  point.normal = vec3(x, y, z);
}

export function bonesOf(point: SkinnedPoint): Influences {
  return point.bones;
}

/** The weights sum to 1, and the heaviest comes first. */
export function setInfluences(
  influences: Influences,
  a: i32,
  b: i32,
  c: i32,
  d: i32,
  weightA: f32,
  weightB: f32,
  weightC: f32,
  weightD: f32,
): void {
  influences.set(a, b, c, d, weightA, weightB, weightC, weightD);
}

/** Three floats for each vertex, in model space. */
export function garmentOutputAddress(garment: GarmentSim, normals: bool): usize {
  return (normals ? garment.deformer.normals : garment.deformer.positions).data;
}
