import { scratch, scratchList } from "../base/scratch";
import { Groups, Memberships } from "./Groups";

/** Fills `pieces` with the sets of points that hang together, each in the order of a breadth-first search. */
export function findPieces(neighbours: Groups, pieces: Groups): void {
  const isReached = scratchList<bool>(neighbours.count);
  // These are the search's queue too.
  const reached = scratch<Memberships>();
  let count = 0;
  for (let start = 0; start < neighbours.count; start++) {
    if (isReached[start]) continue;
    isReached[start] = true;
    reached.add(count, start);
    for (let next = reached.length - 1; next < reached.length; next += 2) {
      const point = reached[next];
      for (let i = neighbours.start(point); i < neighbours.end(point); i++) {
        if (!isReached[neighbours[i]]) reached.add(count, neighbours[i]);
        isReached[neighbours[i]] = true;
      }
    }
    count++;
  }
  pieces.collect(count, reached);
}
