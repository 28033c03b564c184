// Ties a dense cloth to the particles of its coarse sheet.
import { List, Records } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { scratch } from "../../base/scratch";
import { shiftedDown, splat } from "../../math/floats";
import { dot, lengthSquared } from "../../math/vec3";
import { Groups } from "../../mesh/Groups";
import { NONE } from "../../mesh/HashChains";
import { Positions } from "../../mesh/Positions";
import { DrawnVertex } from "../MeshDeformer";
import { Influences, SkinnedPoint } from "../skinning";
import { ClothPoint } from "./body/measure";

/** Weights go by inverse distance, with this share of the spacing added. Steeper ones would stretch the mesh's short edges. */
const SOFTENING: f32 = 0.5;

/** A particle answers for the depth of the vertices that have at least this much of their weight on it. */
const CARRYING_WEIGHT: f32 = 0.3;

/**
 * Fills `influences` with the particles that each dense point follows. One that has no owner gets no weights.
 *
 * @param neighbours The particles', as `pointNeighbours` are the points'.
 */
export function findInfluences(
  points: Positions,
  pointNeighbours: Groups,
  owners: List<i32>,
  particles: Positions,
  neighbours: Groups,
  spacing: f32,
  influences: Records<Influences>,
): void {
  const near = scratch<List<i32>>();
  const distances = scratch<List<f32>>();
  for (let point = 0; point < owners.length; point++) {
    const blend = influences.appendZeroed();
    if (owners[point] == NONE) continue;
    const position = points.at(point);
    // Where the sheet leaves nothing out, there is nothing to blend.
    let isWhole = isParticle(points, particles, owners, point);
    for (let i = pointNeighbours.start(point); isWhole && i < pointNeighbours.end(point); i++)
      isWhole = isParticle(points, particles, owners, pointNeighbours[i]);
    if (isWhole) {
      blend.offer(owners[point], 1);
      continue;
    }
    // The way along the cloth may lead through a tie between layers, and so past a nearer particle.
    let nearest = owners[point];
    do {
      near.clear();
      near.push(nearest);
      for (let i = neighbours.start(nearest); i < neighbours.end(nearest); i++) near.push(neighbours[i]);
      distances.clear();
      for (let i = 0, best = 0; i < near.length; i++) {
        distances.push(sqrt(lengthSquared(particles.at(near[i]) - position)));
        if (distances[i] < distances[best]) best = i;
        nearest = near[best];
      }
    } while (nearest != near[0]);
    const horizon = horizonOf(distances);
    for (let i = 0; i < near.length; i++)
      blend.offer(near[i], (1 - distances[i] / horizon) / (distances[i] + SOFTENING * spacing));
    blend.normalize();
  }
}

function isParticle(points: Positions, particles: Positions, owners: List<i32>, point: i32): bool {
  return lengthSquared(particles.at(owners[point]) - points.at(point)) == 0;
}

/** A weight fades to nothing as its particle becomes the fifth nearest, so that the surface has no steps. */
function horizonOf(distances: List<f32>): f32 {
  let nearestFour = splat(Infinity);
  let fifth = <f32>Infinity;
  let farthest: f32 = 0;
  for (let i = 0; i < distances.length; i++) {
    const distance = distances[i];
    fifth = min(fifth, max(distance, nearestFour.w()));
    nearestFour = nearestFour.min(shiftedDown(nearestFour).max(splat(distance)));
    farthest = max(farthest, distance);
  }
  return <f32>1.001 * (distances.length > 4 ? fifth : <f32>1.5 * farthest);
}

/** Fills `depths` with how far under each particle the deepest pleat or layer that it carries lies. */
export function measureDepths(
  points: Positions,
  isPinned: List<bool>,
  influences: Records<Influences>,
  cloth: Records<ClothPoint>,
  depths: List<f32>,
): void {
  depths.zero(cloth.length);
  for (let point = 0; point < influences.length; point++) {
    if (isPinned[point]) continue;
    const blend = influences[point];
    let offset = -points.at(point);
    for (let slot = 0; slot < 4; slot++) offset += cloth[blend.index(slot)].position * splat(blend.weight(slot));
    for (let slot = 0; slot < 4; slot++) {
      const particle = blend.index(slot);
      if (blend.weight(slot) > CARRYING_WEIGHT)
        depths[particle] = max(depths[particle], dot(offset, cloth[particle].outward).x());
    }
  }
}

/**
 * Adds a record to `drawn` for each of a mesh's vertices that the particles move, and its index to `indices`. The three
 * lists after `pointOf` are by point.
 *
 * @param vertices The indices of the mesh's vertices, which are the region's from `first` on.
 */
export function bindVertices(
  vertices: List<i32>,
  first: i32,
  skins: Records<SkinnedPoint>,
  pointOf: List<i32>,
  influences: Records<Influences>,
  pinDistances: List<f64>,
  swing: List<f32>,
  spacing: f32,
  drawn: Records<DrawnVertex>,
  indices: List<i32>,
): void {
  for (let vertex = first; vertex < first + vertices.length; vertex++) {
    const point = pointOf[vertex];
    const blend = influences[point];
    if (pinDistances[point] == 0 || blend.weight(0) == 0) continue;
    // The pins between particles stay skinned, so the cloth beside them fades into the skin, unless a rig swings that.
    const share =
      blend.weight(0) == 1 ? <f32>1 : min<f32>(1, max(<f32>pinDistances[point] / spacing, 2 * swing[point]));
    const record = drawn.appendZeroed();
    Memory.copy(record.skin, skins[vertex]);
    record.particles.indices = blend.indices;
    record.particles.weights = blend.weights * splat(share);
    indices.push(vertices[vertex - first]);
  }
}
