// Where cloth is held: at the seams that join it to the rest of the model, and where its author has it not swing.
import { List, Records } from "../../base/Buffer";
import { scratchList } from "../../base/scratch";
import { splat } from "../../math/floats";
import { Groups } from "../../mesh/Groups";
import { NONE } from "../../mesh/HashChains";
import { PointSet } from "../../mesh/PointSet";
import { Positions } from "../../mesh/Positions";
import { addTriangle, isMarked } from "../../mesh/triangles";
import { SkinnedMesh, Triangles } from "./SkinnedMesh";

/** Vertices this near (model units, about 0.1 mm) are sewn together. */
const SEAM_TOLERANCE: f64 = 1e-3;

/** With less of its weight on simulated bones, the author meant a vertex to stay put; with over half, to swing. */
const STILL_WEIGHT: f64 = 0.05;
const SWINGING_WEIGHT: f64 = 0.5;

/** A piece that nothing else holds hangs from its top: from this share of its height. */
const TOP_SHARE: f64 = 0.04;

/** The places of those of a surface's vertices that the marked bones swing. */
export function findSwungPoints(surface: Records<Triangles>, isSwungBone: List<bool>): PointSet {
  let cornerCount = 0;
  for (let i = 0; i < surface.length; i++) cornerCount += surface[i].corners.length;
  const points = PointSet.create(SEAM_TOLERANCE, cornerCount / 3);
  for (let i = 0; i < surface.length; i++) {
    const mesh = surface[i].mesh;
    const isUsed = markUsed(surface[i]);
    for (let vertex = 0; vertex < isUsed.length; vertex++)
      if (isUsed[vertex] && isSwung(mesh, vertex, isSwungBone)) points.include(mesh.positions.precise(vertex));
  }
  return points;
}

/**
 * Fills `joins` with the triangles that join swung cloth to the figure, and, if there are any, `others` with the
 * rest. A join has still corners and corners among the cloth's swung points, and none that another garment has.
 */
export function sortJoins(
  mesh: SkinnedMesh,
  corners: List<i32>,
  swungPoints: PointSet,
  isSwungBone: List<bool>,
  isClaimed: List<bool>,
  joins: List<i32>,
  others: List<i32>,
): void {
  const swings = scratchList<bool>(mesh.vertexCount);
  let swingsAtAll = false;
  for (let vertex = 0; vertex < swings.length; vertex++) {
    swings[vertex] = isSwung(mesh, vertex, isSwungBone);
    if (swings[vertex]) swingsAtAll = true;
  }
  if (!swingsAtAll) return;
  for (let first = 0; first < corners.length; first += 3) {
    const a = corners[first];
    const b = corners[first + 1];
    const c = corners[first + 2];
    let isJoin = mesh.hasAll(a, b, c) && (swings[a] != swings[b] || swings[b] != swings[c]);
    for (let i = first; isJoin && i < first + 3; i++) {
      const vertex = corners[i];
      isJoin =
        !isMarked(isClaimed, vertex) && (!swings[vertex] || swungPoints.find(mesh.positions.precise(vertex)) != NONE);
    }
    addTriangle(isJoin ? joins : others, a, b, c);
  }
}

function isSwung(mesh: SkinnedMesh, vertex: i32, isSwungBone: List<bool>): bool {
  return mesh.weightOn(vertex, isSwungBone) >= STILL_WEIGHT;
}

/**
 * Marks the points that are sewn on, or still in a piece that swings. A piece that has neither is pinned along its top.
 *
 * @param others The triangles of the model that are not cloth.
 * @param swing For each point, its weight on simulated bones.
 */
export function findPins(
  positions: Positions,
  pieces: Groups,
  others: Records<Triangles>,
  swing: List<f32>,
  isPinned: List<bool>,
): void {
  markSewn(positions, others, isPinned);
  for (let piece = 0; piece < pieces.count; piece++) {
    let swings = false;
    for (let i = pieces.start(piece); i < pieces.end(piece); i++) if (swing[pieces[i]] > SWINGING_WEIGHT) swings = true;
    let isHeld = false;
    for (let i = pieces.start(piece); i < pieces.end(piece); i++) {
      const point = pieces[i];
      if (swings && swing[point] < STILL_WEIGHT) isPinned[point] = true;
      if (isPinned[point]) isHeld = true;
    }
    if (!isHeld) markTop(positions, pieces, piece, isPinned);
  }
}

function markSewn(positions: Positions, others: Records<Triangles>, isSewn: List<bool>): void {
  const seams = PointSet.create(SEAM_TOLERANCE, positions.count);
  const placeOf = scratchList<i32>(positions.count);
  for (let point = 0; point < placeOf.length; point++) placeOf[point] = seams.include(positions.precise(point));
  const isShared = scratchList<bool>(seams.count);
  const around = positions.bounds().grown(splat(<f32>(2 * SEAM_TOLERANCE)));
  for (let i = 0; i < others.length; i++) {
    const theirs = others[i].mesh.positions;
    const isUsed = markUsed(others[i]);
    for (let vertex = 0; vertex < isUsed.length; vertex++) {
      const place = isUsed[vertex] && around.holds(theirs.at(vertex)) ? seams.find(theirs.precise(vertex)) : NONE;
      if (place != NONE) isShared[place] = true;
    }
  }
  isSewn.resize(placeOf.length);
  for (let point = 0; point < placeOf.length; point++) isSewn[point] = isShared[placeOf[point]];
}

function markTop(positions: Positions, pieces: Groups, piece: i32, marks: List<bool>): void {
  let top = -Infinity;
  let bottom = Infinity;
  for (let i = pieces.start(piece); i < pieces.end(piece); i++) {
    top = max(top, positions.precise(pieces[i]).y);
    bottom = min(bottom, positions.precise(pieces[i]).y);
  }
  for (let i = pieces.start(piece); i < pieces.end(piece); i++)
    marks[pieces[i]] = positions.precise(pieces[i]).y >= top - TOP_SHARE * (top - bottom);
}

/** For each of a mesh's vertices, whether one of these triangles has it. */
function markUsed(triangles: Triangles): List<bool> {
  const mesh = triangles.mesh;
  const corners = triangles.corners;
  const isUsed = scratchList<bool>(mesh.vertexCount);
  for (let i = 0; i < corners.length; i++) if (mesh.has(corners[i])) isUsed[corners[i]] = true;
  return isUsed;
}
