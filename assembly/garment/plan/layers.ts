// Real clothes are stacks of sheets a few millimetres apart, with loose trimmings on top. This finds what lies on what,
// and ties it together, so that one coarse sheet can carry it all.
import { List, Records } from "../../base/Buffer";
import { scratch, scratchList, scratchRecord } from "../../base/scratch";
import { sortInts } from "../../base/sortInts";
import { splat, zero } from "../../math/floats";
import { Mat4 } from "../../math/Mat4";
import { Vec3, cross, dot, vec4 } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { Groups, Memberships } from "../../mesh/Groups";
import { NONE } from "../../mesh/HashChains";
import { findPieces } from "../../mesh/pieces";
import { PointTree } from "../../mesh/PointTree";
import { Positions } from "../../mesh/Positions";
import { SkinnedPoint } from "../skinning";

/** Sheets this near to each other (model units, 5 cm) are layers of one cloth, */
const LAYER_GAP: f32 = 0.6;

/** if they have this much of their weight on the same bones. Otherwise their author meant them to move apart. */
const MIN_SHARED_WEIGHT: f32 = 0.15;

/** A point lies on a triangle if none of its barycentric weights is below this. It lets hems that coincide match. */
const MIN_WEIGHT: f32 = -0.15;

/**
 * Fills the lists of `Layers` in src/cloth/mesh/layers.ts, and returns the area that nothing carries.
 *
 * @param skins One for each point.
 */
export function findLayers(
  positions: Positions,
  triangles: List<i32>,
  neighbours: Groups,
  skins: Records<SkinnedPoint>,
  tied: Groups,
  isCarried: List<bool>,
  pieces: Groups,
): f64 {
  const ranks = rankPieces(positions, triangles, neighbours, pieces);
  const search = CarrierSearch.create(positions, neighbours, skins, ranks);
  for (let i = 0; i < triangles.length; i += 3) search.offer(i, triangles[i], triangles[i + 1], triangles[i + 2]);
  const carriers = search.carriers;

  const ties = scratch<Memberships>();
  for (let point = 0; point < neighbours.count; point++)
    for (let i = neighbours.start(point); i < neighbours.end(point); i++) ties.add(point, neighbours[i]);
  isCarried.zero(carriers.length);
  for (let point = 0; point < carriers.length; point++) {
    const first = carriers[point];
    if (first == NONE) continue;
    isCarried[point] = ranks[triangles[first]] < ranks[point];
    for (let i = first; i < first + 3; i++) {
      ties.add(point, triangles[i]);
      ties.add(triangles[i], point);
    }
  }
  tied.collect(carriers.length, ties);

  let area: f64 = 0;
  for (let i = 0; i < triangles.length; i += 3) {
    const third = positions.area(triangles[i], triangles[i + 1], triangles[i + 2]) / 3;
    for (let corner = i; corner < i + 3; corner++) if (!isCarried[triangles[corner]]) area += third;
  }
  return area;
}

/** Fills `ranked` with the sheet's pieces, the largest by area first, and returns for each point its piece's place. */
function rankPieces(positions: Positions, triangles: List<i32>, neighbours: Groups, ranked: Groups): List<i32> {
  const pointAreas = scratchList<f64>(positions.count);
  for (let i = 0; i < triangles.length; i += 3)
    pointAreas[triangles[i]] += positions.area(triangles[i], triangles[i + 1], triangles[i + 2]);
  const pieces = scratch<Groups>();
  findPieces(neighbours, pieces);
  // Positive floats sort as their bits do. A key holds those, negated, above its piece's number.
  const keys = scratchList<i64>(pieces.count);
  for (let piece = 0; piece < pieces.count; piece++) {
    let area: f64 = 0;
    for (let i = pieces.start(piece); i < pieces.end(piece); i++) area += pointAreas[pieces[i]];
    keys[piece] = ((<i64>-reinterpret<i32>(<f32>area)) << 32) | piece;
  }
  sortInts(keys);

  const ranks = scratchList<i32>(positions.count);
  const memberships = scratch<Memberships>();
  for (let rank = 0; rank < keys.length; rank++) {
    const piece = <i32>keys[rank];
    for (let i = pieces.start(piece); i < pieces.end(piece); i++) {
      ranks[pieces[i]] = rank;
      memberships.add(rank, pieces[i]);
    }
  }
  ranked.collect(keys.length, memberships);
  return ranks;
}

/** Finds the triangle that each point lies on. A larger piece is always the better carrier, and among equals the nearer triangle is. */
@unmanaged
class CarrierSearch {
  /** For each point, where the corners of that triangle begin, or NONE. */
  carriers: List<i32>;
  private costs: List<f32>;
  private tree: PointTree;
  private positions: Positions;
  private neighbours: Groups;
  private skins: Records<SkinnedPoint>;
  private ranks: List<i32>;

  static create(
    positions: Positions,
    neighbours: Groups,
    skins: Records<SkinnedPoint>,
    ranks: List<i32>,
  ): CarrierSearch {
    const search = scratchRecord<CarrierSearch>();
    search.carriers = scratch<List<i32>>();
    search.carriers.fill(positions.count, NONE);
    search.costs = scratch<List<f32>>();
    search.costs.fill(positions.count, Infinity);
    search.tree = PointTree.create(positions);
    search.positions = positions;
    search.neighbours = neighbours;
    search.skins = skins;
    search.ranks = ranks;
    return search;
  }

  /** Offers a triangle to the points that lie over it, on its own piece and on smaller ones. */
  offer(first: i32, a: i32, b: i32, c: i32): void {
    const positions = this.positions;
    const skins = this.skins;
    const found = this.tree.found;
    const map = ontoTriangle(positions.at(a), positions.at(b), positions.at(c));
    const lower = splat(MIN_WEIGHT).withW(splat(-LAYER_GAP));
    const upper = splat(1 - 2 * MIN_WEIGHT).withW(splat(LAYER_GAP));
    this.tree.search(map, lower, upper);
    for (let i = 0; i < found.length; i++) {
      const point = found[i];
      if (point == a || point == b || point == c || this.ranks[point] < this.ranks[a]) continue;
      const cost = <f32>this.ranks[a] + abs(map.point(positions.at(point)).w()) / LAYER_GAP;
      if (!(cost < this.costs[point]) || this.neighbours.has(point, a)) continue;
      if (!(canTie(skins, point, a) || canTie(skins, point, b) || canTie(skins, point, c))) continue;
      this.costs[point] = cost;
      this.carriers[point] = first;
    }
  }
}

/** The map from a point to its three barycentric weights on a triangle, and its height over that. */
function ontoTriangle(a: Vec3, b: Vec3, c: Vec3): Mat4 {
  const normal = cross(b - a, c - a);
  const squared = dot(normal, normal);
  const toB = cross(c - a, normal) / squared;
  const toC = cross(normal, b - a) / squared;
  const gradients = Vec3x4.gather(-(toB + toC), toB, toC, normal / squared.sqrt());
  const map = Mat4.of(gradients.x, gradients.y, gradients.z, zero());
  map.origin = vec4(1, 0, 0, 0) - map.direction(a);
  return map;
}

function canTie(skins: Records<SkinnedPoint>, a: i32, b: i32): bool {
  const ours = skins[a].bones;
  const theirs = skins[b].bones;
  let shared = zero();
  for (let slot = 0; slot < 4; slot++)
    shared += ours.weights.min(splat(theirs.weight(slot))) & i32x4.eq(ours.indices, i32x4.splat(theirs.index(slot)));
  return shared.sum().x() >= MIN_SHARED_WEIGHT;
}
