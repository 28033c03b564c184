// A coarse sheet that stands in for a dense one: evenly spread seeds, joined where their territories meet.
// src/cloth/mesh/Sheet.ts and layers.ts describe the lists. `tied` is each point's neighbours, through layers too.
import { List } from "../../base/Buffer";
import { scratchList } from "../../base/scratch";
import { sortInts } from "../../base/sortInts";
import { Geodesics } from "../../mesh/Geodesics";
import { Groups } from "../../mesh/Groups";
import { Positions } from "../../mesh/Positions";
import { addTriangle } from "../../mesh/triangles";

/**
 * Fills `candidates` with the points that may be seeds, in the order in which they are tried. The line of pins and the
 * borders come first, so that the outline is kept.
 */
export function rankCandidates(
  neighbours: Groups,
  ends: List<i32>,
  wings: Groups,
  pieces: Groups,
  isCarried: List<bool>,
  isPinned: List<bool>,
  candidates: List<i32>,
): void {
  const isBorder = scratchList<bool>(neighbours.count);
  for (let i = 0; i < ends.length; i++) if (wings.size(i >> 1) == 1) isBorder[ends[i]] = true;
  const first = pieces.start(0);
  for (let i = first; i < pieces.length; i++)
    if (isOnPinLine(neighbours, isPinned, pieces[i])) candidates.push(pieces[i]);
  for (let i = first; i < pieces.length; i++)
    if (!isCarried[pieces[i]] && isBorder[pieces[i]]) candidates.push(pieces[i]);
  for (let i = first; i < pieces.length; i++) if (!isCarried[pieces[i]]) candidates.push(pieces[i]);
}

function isOnPinLine(neighbours: Groups, isPinned: List<bool>, point: i32): bool {
  if (!isPinned[point]) return false;
  for (let i = neighbours.start(point); i < neighbours.end(point); i++) if (!isPinned[neighbours[i]]) return true;
  return false;
}

/** Poisson-disc sampling along the cloth. The seeds come out in ascending order. */
export function spreadSeeds(
  positions: Positions,
  tied: Groups,
  candidates: List<i32>,
  spacing: f64,
  seeds: List<i32>,
): void {
  const territories = Geodesics.create(positions, tied);
  for (let i = 0; i < candidates.length; i++) {
    const point = candidates[i];
    if (territories.distances[point] < spacing) continue;
    territories.add(point, point);
    territories.spread(spacing);
    seeds.push(point);
  }
  sortInts(seeds);
}

/**
 * Fills `owners` with each point's nearest seed along the cloth, by its place among `seeds`. `corners` gets the seeds
 * whose territories meet in a triangle that nothing else carries.
 */
export function joinSeeds(
  positions: Positions,
  tied: Groups,
  triangles: List<i32>,
  isCarried: List<bool>,
  seeds: List<i32>,
  owners: List<i32>,
  corners: List<i32>,
): void {
  const territories = Geodesics.create(positions, tied);
  for (let i = 0; i < seeds.length; i++) territories.add(seeds[i], i);
  territories.spread(Infinity);
  owners.copyFrom(territories.nearest);
  for (let i = 0; i < triangles.length; i += 3) {
    const a = triangles[i];
    const b = triangles[i + 1];
    const c = triangles[i + 2];
    const isMeeting = owners[a] != owners[b] && owners[b] != owners[c] && owners[c] != owners[a];
    if (isMeeting && !(isCarried[a] && isCarried[b] && isCarried[c]))
      addTriangle(corners, owners[a], owners[b], owners[c]);
  }
}
