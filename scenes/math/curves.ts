import type { Vec3 } from "../formats/index.js";

/** A curve in space, for t from 0 to 1. */
export type Path = (t: number) => Vec3;

export const TURN = 2 * Math.PI;

export const radians = (degrees: number): number => (degrees * Math.PI) / 180;
export const clamp = (value: number, min: number, max: number): number => Math.min(max, Math.max(min, value));
export const lerp = (a: number, b: number, t: number): number => a + (b - a) * t;
export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

/** Eases from 0 at `from` to 1 at `to`, which may lie either way round. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = clamp((value - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

/**
 * A Catmull-Rom curve through one column of a table, as a function of the first column, which ascends. It holds
 * its end values beyond the table.
 */
export function spline(table: readonly (readonly number[])[], column: number = 1): (at: number) => number {
  const last = table.length - 1;
  const x = (row: number): number => table[clamp(row, 0, last)][0];
  const y = (row: number): number => table[clamp(row, 0, last)][column];
  const slopes = table.map((_, row) => (y(row + 1) - y(row - 1)) / (x(row + 1) - x(row - 1)));
  return (at) => {
    let row = 0;
    while (row < last - 1 && at > x(row + 1)) row++;
    const span = x(row + 1) - x(row);
    const t = clamp((at - x(row)) / span, 0, 1);
    const bow = span * t * (1 - t) * (slopes[row] * (1 - t) - slopes[row + 1] * t);
    return lerp(y(row), y(row + 1), smoothstep(0, 1, t)) + bow;
  };
}

/** A smooth path that meets the points at even steps of t. */
export function pathThrough(...points: Vec3[]): Path {
  const table = points.map((point, index) => [index / (points.length - 1), ...point]);
  const [x, y, z] = [spline(table, 1), spline(table, 2), spline(table, 3)];
  return (t) => [x(t), y(t), z(t)];
}
