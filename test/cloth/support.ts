import { onTestFinished } from "vitest";
import { grid } from "../../scenes/cloth.js";
import { ClothWorld } from "../../src/entries/cloth.js";

export const G = 9.81;
export const STEP = 1 / 60;
export const NO_AIR = { drag: 0, lift: 0 };
/** Nothing but its own threads holds this fabric back. */
export const LOSSLESS = { ...NO_AIR, damping: 0, friction: 0 };

export const xyz = (x, y, z) => ({ x, y, z });
export const WEIGHTLESS = { gravity: xyz(0, 0, 0) };
export const aboutZ = (angle) => ({ x: 0, y: 0, z: Math.sin(angle / 2), w: Math.cos(angle / 2) });

/** A world that ends with the test. */
export async function openWorld(options = {}) {
  const world = await ClothWorld.create({ threading: "inline", ...options });
  onTestFinished(() => world.dispose());
  return world;
}

/** `before` takes the number of the step, from 1. */
export async function run(world, steps, before?) {
  for (let step = 1; step <= steps; step++) {
    before?.(step);
    await world.step();
  }
}

/** Hangs from the X axis and faces +Z. */
export const upright = (columns, rows, width = 1, height = 1) =>
  grid(columns, rows, (across, down) => [width * (across - 0.5), -height * down, 0]);

/** Centred on the Y axis, and faces +Y. */
export const level = (side, size = 1, y = 0) =>
  grid(side, side, (across, down) => [size * (across - 0.5), y, size * (down - 0.5)]);

export const pointsOf = (flat) =>
  Array.from({ length: flat.length / 3 }, (_, i) => [flat[3 * i], flat[3 * i + 1], flat[3 * i + 2]]);
export const mapPoints = (flat, change) => Float32Array.from(pointsOf(flat).flatMap(change));
export const shifted = (flat, by) => mapPoints(flat, (point) => point.map((value, axis) => value + by[axis]));
export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const centreOf = (flat) => [0, 1, 2].map((axis) => mean(pointsOf(flat).map((point) => point[axis])));
export const bitsOf = (floats) => Buffer.from(floats.slice().buffer).toString("base64");

/** How far each vertex is from its place in `from`. */
export function movesOf(from, to) {
  const ends = pointsOf(to);
  return pointsOf(from).map((point, i) => distance(point, ends[i]));
}

/** The cloth's mean velocity over one more step. */
export async function velocityOf(world, cloth) {
  const before = centreOf(cloth.positions);
  await world.step();
  return centreOf(cloth.positions).map((value, axis) => (value - before[axis]) / STEP);
}

/** Several meshes as one. */
export function joined(...meshes) {
  const [positions, indices] = [[], []];
  for (const mesh of meshes) {
    indices.push(...Array.from(mesh.indices, (vertex) => vertex + positions.length / 3));
    positions.push(...mesh.positions);
  }
  return { positions, indices };
}
