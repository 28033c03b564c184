// @cold-all
// How scripts describe a garment to the kernel. Positions are in model space, at rest.
import { Memory } from "../base/memory";
import { splat } from "../math/floats";
import { ClothDef, ObstacleDef, ParticleDef } from "../protocol/clothRecords";
import { RigSim } from "../rig/RigSim";
import { GarmentSim } from "./GarmentSim";
import { DrawnVertex, Spoke } from "./MeshDeformer";
import { SkinnedPoint } from "./skinning";

/** The head of a garment's description. Its particles, spokes, vertices and obstacles follow it, and then its ClothDef. */
@shared
@unmanaged
class GarmentDef {
  /** The id of the cloth in the rig's world. */
  cloth: i32;
  anchorBone: i32;
  particleCount: i32;
  spokeCount: i32;
  vertexCount: i32;
  /** An obstacle names its body by its index in the rig, and has its size in world units. */
  obstacleCount: i32;
}

@shared
@unmanaged
class GarmentParticleDef {
  skin: SkinnedPoint;
  /** How much the particle is drawn with the skin: 1 at a pin, and 0 far from any. */
  skinShare: f32;
  /** How much that skin is its own (1), and not its pin's (0). */
  followShare: f32;
  /** How much of the bones' deformation shows in the mesh around it. */
  detailShare: f32;
}

/** Creates a garment from the GarmentDef at an address, which the caller may free afterwards. */
export function createGarment(rig: RigSim, address: usize): GarmentSim {
  const def = changetype<GarmentDef>(address);
  const particles = changetype<GarmentParticleDef>(Memory.after(def, 1));
  const spokes = changetype<Spoke>(Memory.after(particles, def.particleCount));
  const vertices = changetype<DrawnVertex>(Memory.after(spokes, def.spokeCount));
  const obstacles = changetype<ObstacleDef>(Memory.after(vertices, def.vertexCount));
  const cloth = changetype<ClothDef>(Memory.after(obstacles, def.obstacleCount));

  const garment = GarmentSim.create(rig, def.cloth, cloth, def.anchorBone);
  for (let i = 0; i < def.particleCount; i++)
    defineParticle(garment, i, Memory.after(particles, i), Memory.after(cloth.particles, i));
  for (let i = 0; i < def.spokeCount; i++) garment.deformer.addSpoke(Memory.after(spokes, i));
  for (let i = 0; i < def.vertexCount; i++) Memory.copy(garment.deformer.vertices.append(), Memory.after(vertices, i));
  for (let i = 0; i < def.obstacleCount; i++) addObstacle(garment, Memory.after(obstacles, i));
  bindGarment(garment);
  return garment;
}

export function releaseGarment(garment: GarmentSim): void {
  garment.release();
}

/** Takes the particles' rest pose. Call it again whenever their rest positions have been written to. */
export function bindGarment(garment: GarmentSim): void {
  for (let i = 0; i < garment.particles.length; i++) garment.points[i] = garment.particles[i].position;
  garment.deformer.bind(garment.points, garment.particles.length);
}

/** The address of a SkinnedPoint for each particle. */
export function garmentParticlesAddress(garment: GarmentSim): usize {
  return garment.particles.data;
}

/** The address of a DrawnVertex for each vertex. */
export function garmentVerticesAddress(garment: GarmentSim): usize {
  return garment.deformer.vertices.data;
}

/** The address of three floats for each vertex, in model space. */
export function garmentOutputAddress(garment: GarmentSim, normals: bool): usize {
  return (normals ? garment.deformer.normals : garment.deformer.positions).data;
}

/** The address of four floats for each particle: where it is drawn in the world, at this weight of the cloth. */
export function drawnParticlesAddress(garment: GarmentSim, weight: f32): usize {
  for (let i = 0; i < garment.shown.length; i++) {
    const skin = garment.targets[i].position;
    garment.points.setBlock(i, skin + (garment.shown[i].position - skin) * splat(weight));
  }
  return garment.points.data;
}

function defineParticle(garment: GarmentSim, index: i32, def: GarmentParticleDef, simulated: ParticleDef): void {
  const block = garment.shown[index >> 2];
  block.inverseMass = block.inverseMass.withLane(index & 3, f32(simulated.inverseMass > 0));
  Memory.copy(garment.particles[index], def.skin);
  garment.skinShares[index] = def.skinShare;
  garment.maxDistances[index] = simulated.maxDistance;
  garment.backstops[index] = simulated.backstop;
  garment.followShares[index] = def.followShare;
  garment.pins[index >> 2].setLane(index & 3, simulated.tetherPin);
  garment.deformer.detailShares.push(def.detailShare);
}

function addObstacle(garment: GarmentSim, def: ObstacleDef): void {
  const obstacle = garment.obstacleSet.obstacles.appendZeroed();
  obstacle.body = def.body;
  obstacle.size = def.core.withW(splat(def.radius));
}
