/** Points in space, each with the points that it is joined to. */
export interface Graph {
  readonly positions: Float32Array;
  readonly neighbours: readonly (readonly number[])[];
}

/** The sets of points that hang together. */
export function piecesOf({ neighbours }: Graph): number[][] {
  const isReached = new Uint8Array(neighbours.length);
  const pieces = [];
  for (let start = 0; start < neighbours.length; start++) {
    if (isReached[start]) continue;
    isReached[start] = 1;
    const piece = [start];
    for (const point of piece) {
      for (const next of neighbours[point]) {
        if (!isReached[next]) piece.push(next);
        isReached[next] = 1;
      }
    }
    pieces.push(piece);
  }
  return pieces;
}
