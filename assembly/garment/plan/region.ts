// The part of a model's meshes that becomes cloth, as one triangle mesh with a skin for each vertex.
import { List, Records } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { scratch } from "../../base/scratch";
import { dot } from "../../math/vec3";
import { NONE } from "../../mesh/HashChains";
import { Positions } from "../../mesh/Positions";
import { SkinnedPoint } from "../skinning";
import { SkinnedMesh } from "./SkinnedMesh";

/** Adds a mesh's triangles to a region's, and lists their vertices in the order of their first use. */
export function addToRegion(
  mesh: SkinnedMesh,
  corners: List<i32>,
  vertices: List<i32>,
  positions: Positions,
  indices: List<i32>,
): void {
  const numbers = scratch<List<i32>>();
  numbers.fill(mesh.vertexCount, NONE);
  for (let i = 0; i < corners.length; i++) {
    const vertex = corners[i];
    if (numbers[vertex] == NONE) {
      numbers[vertex] = positions.count;
      vertices.push(vertex);
      positions.add(mesh.positions.at(vertex));
    }
    indices.push(numbers[vertex]);
  }
}

/** Adds the skins of these vertices. */
export function readSkins(mesh: SkinnedMesh, vertices: List<i32>, boneCount: i32, skins: Records<SkinnedPoint>): void {
  for (let i = 0; i < vertices.length; i++) mesh.readSkin(vertices[i], boneCount, skins.append());
}

/**
 * Finds for each point the vertex on it whose normal looks most away from its bone: the outside of a doubled face.
 *
 * @param pivots For each bone, the place that its skin looks away from.
 */
export function findOutermost(
  skins: Records<SkinnedPoint>,
  pointOf: List<i32>,
  pointCount: i32,
  pivots: Positions,
  outermost: List<i32>,
  pointSkins: Records<SkinnedPoint>,
): void {
  outermost.fill(pointCount, NONE);
  pointSkins.resize(pointCount);
  for (let vertex = 0; vertex < skins.length; vertex++) {
    const point = pointOf[vertex];
    const isOutermost =
      outermost[point] == NONE || outwardness(skins[vertex], pivots) > outwardness(pointSkins[point], pivots);
    if (!isOutermost) continue;
    outermost[point] = vertex;
    Memory.copy(pointSkins[point], skins[vertex]);
  }
}

function outwardness(skin: SkinnedPoint, pivots: Positions): f32 {
  return dot(skin.normal, skin.position - pivots.at(skin.bones.index(0))).x();
}

/** Fills `shares` with each skin's weight on the marked bones. */
export function weighSkins(skins: Records<SkinnedPoint>, marks: List<bool>, shares: List<f32>): void {
  shares.zero(skins.length);
  for (let i = 0; i < skins.length; i++) {
    const bones = skins[i].bones;
    for (let slot = 0; slot < 4; slot++) if (marks[bones.index(slot)]) shares[i] += bones.weight(slot);
  }
}

/** Fills `totals` with each bone's weight in those skins whose mark is `wanted`, and `bones` with those that have any. */
export function sumWeights(
  skins: Records<SkinnedPoint>,
  marks: List<bool>,
  wanted: bool,
  boneCount: i32,
  totals: List<f64>,
  bones: List<i32>,
): void {
  totals.zero(boneCount);
  for (let i = 0; i < skins.length; i++) {
    if (marks[i] != wanted) continue;
    const influences = skins[i].bones;
    for (let slot = 0; slot < 4 && influences.weight(slot) > 0; slot++) {
      if (totals[influences.index(slot)] == 0) bones.push(influences.index(slot));
      totals[influences.index(slot)] += influences.weight(slot);
    }
  }
}
