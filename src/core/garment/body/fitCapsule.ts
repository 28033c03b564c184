// Fits a tapered capsule through a cloud of points, by least squares. Its relief then makes the fit close.
import { add, cross, dot, length, scale, subtract } from "../../../support/algebra.js";
import type { Vec3 } from "../../../support/tuples.js";
import type { TaperedCapsule } from "../../../wasm/records.generated.js";

/** The fit looks at about this many points. */
const MAX_SAMPLES = 300;

/** The steepest taper, as radius per length. */
const MAX_TAPER = 0.3;

/** A capsule is at least this long (model units), so that it has an axis, and at least this thick. */
const MIN_LENGTH = 0.1;
const MIN_RADIUS = 0.05;

/** Three numbers for each point. */
export type Cloud = ArrayLike<number>;

export function fitCapsule(cloud: Cloud): TaperedCapsule {
  const samples = thinned(cloud);
  const [axis, side] = principalAxes(samples);
  const third = cross(axis, side);
  const [along, x, y] = [axis, side, third].map((direction) => project(samples, direction));
  // The middle of the bounds, unlike the mean, is not swayed by uneven tessellation.
  const [middleX, middleY] = [middleOf(x), middleOf(y)];
  const across = x.map((_, i) => Math.sqrt((x[i] - middleX) ** 2 + (y[i] - middleY) ** 2));
  const radiusAt = lineThrough(along, across);

  const [first, last] = rangeOf(along);
  const [start, end] = [first + radiusAt(first), last - radiusAt(last)];
  const halfLength = Math.max(end - start, MIN_LENGTH) / 2;
  const origin = add(scale(side, middleX), scale(third, middleY));
  const sphereAt = (place: number): TaperedCapsule["a"] => [...add(origin, scale(axis, place)), radiusAt(place)];
  return { a: sphereAt((start + end) / 2 - halfLength), b: sphereAt((start + end) / 2 + halfLength), side };
}

function thinned(cloud: Cloud): Float64Array {
  const count = cloud.length / 3;
  const stride = Math.ceil(count / MAX_SAMPLES);
  const samples = new Float64Array(3 * Math.ceil(count / stride));
  for (let to = 0, from = 0; to < samples.length; to += 3, from += 3 * stride) {
    samples[to] = cloud[from];
    samples[to + 1] = cloud[from + 1];
    samples[to + 2] = cloud[from + 2];
  }
  return samples;
}

function lineThrough(along: Float64Array, across: Float64Array): (place: number) => number {
  const [middle, radius] = [meanOf(along), meanOf(across)];
  let [spread, trend] = [0, 0];
  for (let i = 0; i < along.length; i++) {
    spread += (along[i] - middle) ** 2;
    trend += (along[i] - middle) * (across[i] - radius);
  }
  const taper = Math.max(-MAX_TAPER, Math.min(trend / spread || 0, MAX_TAPER));
  return (place) => Math.max(MIN_RADIUS, radius + taper * (place - middle));
}

/** The first two, by power iteration. The start is askew, so that it is at right angles to no modelled axis. */
function principalAxes(samples: Float64Array): [Vec3, Vec3] {
  const count = samples.length / 3;
  const mean = [0, 0, 0];
  for (let i = 0; i < samples.length; i++) mean[i % 3] += samples[i] / count;
  let [xx, xy, xz, yy, yz, zz] = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < samples.length; i += 3) {
    const x = samples[i] - mean[0];
    const y = samples[i + 1] - mean[1];
    const z = samples[i + 2] - mean[2];
    xx += x * x;
    xy += x * y;
    xz += x * z;
    yy += y * y;
    yz += y * z;
    zz += z * z;
  }
  // A flat or straight cloud has no spread in some direction, and would leave the iteration nothing to normalise.
  const ridge = 1e-9 * (xx + yy + zz) || 1;
  const spread = (v: Vec3): Vec3 => [
    dot([xx + ridge, xy, xz], v),
    dot([xy, yy + ridge, yz], v),
    dot([xz, yz, zz + ridge], v),
  ];
  let first: Vec3 = [0.31, 0.87, 0.38];
  for (let i = 0; i < 16; i++) first = normalized(spread(first));
  const second = spread([0.83, -0.21, 0.52]);
  return [first, normalized(subtract(second, scale(first, dot(second, first))))];
}

function project(samples: Float64Array, [x, y, z]: Vec3): Float64Array {
  const values = new Float64Array(samples.length / 3);
  for (let i = 0; i < values.length; i++)
    values[i] = samples[3 * i] * x + samples[3 * i + 1] * y + samples[3 * i + 2] * z;
  return values;
}

function rangeOf(values: Float64Array): [least: number, most: number] {
  let [least, most] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    least = Math.min(least, values[i]);
    most = Math.max(most, values[i]);
  }
  return [least, most];
}

function middleOf(values: Float64Array): number {
  const [least, most] = rangeOf(values);
  return (least + most) / 2;
}

function meanOf(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value) / values.length;
}

function normalized(v: Vec3): Vec3 {
  return scale(v, 1 / length(v));
}
