// Sheets of cloth and what moves them, in metres.

export type Point = readonly [number, number, number];

export interface Grid {
  readonly columns: number;
  readonly rows: number;
  /** The vertices, row by row. */
  readonly positions: Float32Array;
  /** The triangles, anticlockwise where columns run to the right and rows run down. */
  readonly indices: Uint32Array;
  readonly firstRow: readonly number[];
}

/** Quads of two triangles each. `place` takes the way across and the way down, from 0 to 1. */
export function grid(columns: number, rows: number, place: (across: number, down: number) => Point): Grid {
  const positions = new Float32Array(3 * columns * rows);
  const indices = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const at = row * columns + column;
      positions.set(place(column / (columns - 1), row / (rows - 1)), 3 * at);
      if (row && column) indices.push(at - columns - 1, at - 1, at, at - columns - 1, at, at - columns);
    }
  }
  return { columns, rows, positions, indices: Uint32Array.from(indices), firstRow: [...Array(columns).keys()] };
}

/** How much longer than at rest the threads of a grid are, as shares: on average, and at worst. */
export function stretchOf({ columns, positions: rest }: Grid, now: ArrayLike<number>): { mean: number; worst: number } {
  const span = (x: ArrayLike<number>, a: number, b: number): number =>
    Math.sqrt((x[a] - x[b]) ** 2 + (x[a + 1] - x[b + 1]) ** 2 + (x[a + 2] - x[b + 2]) ** 2);
  let [sum, count, worst] = [0, 0, 0];
  const add = (a: number, b: number): void => {
    const stretch = Math.max(0, span(now, 3 * a, 3 * b) / span(rest, 3 * a, 3 * b) - 1);
    sum += stretch;
    count++;
    worst = Math.max(worst, stretch);
  };
  for (let vertex = 0; vertex < rest.length / 3; vertex++) {
    if (vertex % columns) add(vertex, vertex - 1);
    if (vertex >= columns) add(vertex, vertex - columns);
  }
  return { mean: sum / count, worst };
}

export interface CapsulePose {
  readonly position: { x: number; y: number; z: number };
  readonly rotation: { x: number; y: number; z: number; w: number };
}

/** A square curtain that hangs from its first row, and capsules that keep pushing into it from behind. */
export const curtain = {
  timeStep: 1 / 60,
  gravity: 9.81,
  thickness: 0.01,
  friction: 0.3,
  damping: 0.5,
  capsuleCount: 8,
  capsule: { radius: 0.1, length: 0.3 },

  sheet: (side: number): Grid => grid(side, side, (across, down) => [2 * across - 1, -2 * down, 0]),

  /** The capsules are in two rows of four. Each starts clear of the cloth, rocks, and swings 0.5 m at its own pace. */
  poseAt(capsule: number, time: number): CapsulePose {
    const phase = (2 + 0.25 * capsule) * time;
    const halfTilt = 0.3 * Math.sin(phase + capsule);
    return {
      position: { x: 0.45 * (capsule % 4) - 0.675, y: capsule < 4 ? -0.7 : -1.4, z: 0.1 - 0.25 * Math.cos(phase) },
      rotation: { x: 0, y: 0, z: Math.sin(halfTilt), w: Math.cos(halfTilt) },
    };
  },
} as const;
