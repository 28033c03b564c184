// Fits tapered capsules round a cloud of points. One capsule is tried first. If it lies too loosely on the cloud's
// outside, the cloud is cut in two, along or across, and each half gets its own.
import { add, cross, dot, length, scale } from "../../../support/algebra.js";
import type { Vec3 } from "../../../support/tuples.js";
import type { TaperedCapsule } from "../../../wasm/records.generated.js";

/** A cut must leave no more than this share of the slack to be worth a second capsule. */
const WORTHWHILE_SLACK = 0.85;

/** Fewer points than this do not show a shape. */
const MIN_POINTS = 12;

/** The cells, along the axis and round it, in each of which the outermost point shows how loose a capsule is. */
const SLICES = 4;
const SECTORS = 8;

/** The steepest taper that is tried, as radius per length, and how many tapers are tried on either side of none. */
const MAX_TAPER = 0.6;
const TAPER_STEPS = 12;

/** The halves of a cut share the points within this share of the cloud's width from it, so that no gap opens. */
const CUT_OVERLAP = 0.06;

/** Three numbers for each point. */
type Cloud = readonly number[];

interface Fit {
  readonly cloud: Cloud;
  readonly capsule: TaperedCapsule;
  /** The cloud's principal axes, the longest first. */
  readonly axes: readonly [Vec3, Vec3, Vec3];
  /** How far inside the capsule the cloud's outside lies, on average. */
  readonly slack: number;
}

/**
 * @param tolerance The slack at which a capsule is good enough.
 * @param maxCuts How often a part may be cut again.
 */
export function fitCapsules(cloud: Cloud, tolerance: number, maxCuts: number): TaperedCapsule[] {
  const refine = (fit: Fit, cutsLeft: number): TaperedCapsule[] => {
    if (cutsLeft === 0 || fit.slack <= tolerance) return [fit.capsule];
    const slackOf = (halves: readonly Fit[]): number => (halves[0].slack + halves[1].slack) / 2;
    const [best] = [fit.axes[0], fit.axes[1]]
      .map((axis) => cut(fit.cloud, axis))
      .filter((halves) => halves.every((half) => half.length >= 3 * MIN_POINTS))
      .map((halves) => halves.map(fitOne))
      .sort((a, b) => slackOf(a) - slackOf(b));
    if (!best || slackOf(best) > WORTHWHILE_SLACK * fit.slack) return [fit.capsule];
    return best.flatMap((half) => refine(half, cutsLeft - 1));
  };
  return cloud.length < 3 * MIN_POINTS ? [] : refine(fitOne(cloud), maxCuts);
}

function fitOne(cloud: Cloud): Fit {
  const axes = principalAxes(cloud);
  const [origin, axis] = centreLine(cloud, axes);
  const side = normalized(cross(axis, axes[2]));
  const [along, x, y] = [axis, side, cross(axis, side)].map((direction) =>
    project(cloud, direction, dot(origin, direction)),
  );
  const across = x.map((_, i) => Math.sqrt(x[i] * x[i] + y[i] * y[i]));
  const [first, last] = rangeOf(along);
  const radiusAt = envelope(along, across, (first + last) / 2);

  // Each end sphere is drawn in as far as it still holds the points beyond it.
  let [start, end] = [last, first];
  for (let i = 0; i < along.length; i++) {
    const room = Math.sqrt(Math.max(0, radiusAt(along[i]) ** 2 - across[i] ** 2));
    start = Math.min(start, along[i] + room);
    end = Math.max(end, along[i] - room);
  }
  if (start > end) start = end = (start + end) / 2;
  const radii = [radiusAt(start), radiusAt(end)];
  const depths = new Float64Array(SLICES * SECTORS).fill(Infinity);
  for (let i = 0; i < along.length; i++) {
    const nearest = Math.max(start, Math.min(along[i], end));
    const distance = Math.sqrt((along[i] - nearest) ** 2 + across[i] ** 2);
    if (nearest === start) radii[0] = Math.max(radii[0], distance);
    if (nearest === end) radii[1] = Math.max(radii[1], distance);
    const slice = Math.min(SLICES - 1, Math.floor((SLICES * (along[i] - first)) / (last - first || 1)));
    const sector = Math.floor(SECTORS * (Math.atan2(y[i], x[i]) / (2 * Math.PI) + 1)) % SECTORS;
    depths[slice * SECTORS + sector] = Math.min(depths[slice * SECTORS + sector], radiusAt(nearest) - distance);
  }
  const seen = depths.filter(Number.isFinite);
  return {
    cloud,
    axes,
    capsule: { a: [...add(origin, scale(axis, start)), radii[0]], b: [...add(origin, scale(axis, end)), radii[1]] },
    slack: seen.reduce((sum, depth) => sum + depth, 0) / seen.length,
  };
}

/** Of the straight lines that pass over all the points (along, across), the one that is lowest at `middle`. */
function envelope(along: Float64Array, across: Float64Array, middle: number): (along: number) => number {
  const heightWith = (step: number): number => {
    const slope = (MAX_TAPER * step) / TAPER_STEPS;
    let height = 0;
    for (let i = 0; i < along.length; i++) height = Math.max(height, across[i] - slope * (along[i] - middle));
    return height;
  };
  // The height is convex in the slope, so walking downhill finds the least.
  let [step, height] = [0, heightWith(0)];
  for (const way of [1, -1])
    for (let next; Math.abs(step + way) <= TAPER_STEPS && (next = heightWith(step + way)) < height; step += way)
      height = next;
  return (place) => Math.max(0, height + ((MAX_TAPER * step) / TAPER_STEPS) * (place - middle));
}

/** The line through the middles of the bounds of the cloud's two halves, which uneven tessellation does not sway. */
function centreLine(cloud: Cloud, axes: Fit["axes"]): [origin: Vec3, direction: Vec3] {
  const [from, to] = cut(cloud, axes[0]).map((half) =>
    axes.map((axis) => scale(axis, middleOf(project(half, axis)))).reduce(add),
  );
  const direction = add(to, scale(from, -1));
  return [from, length(direction) > 0 ? normalized(direction) : axes[0]];
}

function cut(cloud: Cloud, axis: Vec3): [Cloud, Cloud] {
  const along = project(cloud, axis);
  const [first, last] = rangeOf(along);
  const [middle, overlap] = [(first + last) / 2, CUT_OVERLAP * (last - first)];
  const halves: [number[], number[]] = [[], []];
  for (let i = 0; i < along.length; i++) {
    if (along[i] <= middle + overlap) halves[0].push(cloud[3 * i], cloud[3 * i + 1], cloud[3 * i + 2]);
    if (along[i] >= middle - overlap) halves[1].push(cloud[3 * i], cloud[3 * i + 1], cloud[3 * i + 2]);
  }
  return halves;
}

/** By power iteration on the covariance. The start is askew, so that it is at right angles to no modelled axis. */
function principalAxes(cloud: Cloud): [Vec3, Vec3, Vec3] {
  const count = cloud.length / 3;
  const mean = [0, 0, 0];
  for (let i = 0; i < cloud.length; i++) mean[i % 3] += cloud[i] / count;
  let [xx, xy, xz, yy, yz, zz] = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < cloud.length; i += 3) {
    const x = cloud[i] - mean[0];
    const y = cloud[i + 1] - mean[1];
    const z = cloud[i + 2] - mean[2];
    xx += x * x;
    xy += x * y;
    xz += x * z;
    yy += y * y;
    yz += y * z;
    zz += z * z;
  }
  // A flat or straight cloud has no spread in some direction, and would leave the iteration nothing to normalise.
  const ridge = 1e-9 * (xx + yy + zz) || 1;
  const dominant = (start: Vec3, apartFrom: Vec3): Vec3 => {
    let v = start;
    for (let i = 0; i < 16; i++) {
      v = [dot([xx + ridge, xy, xz], v), dot([xy, yy + ridge, yz], v), dot([xz, yz, zz + ridge], v)];
      v = normalized(add(v, scale(apartFrom, -dot(v, apartFrom))));
    }
    return v;
  };
  const first = dominant([0.31, 0.87, 0.38], [0, 0, 0]);
  const second = dominant([0.83, -0.21, 0.52], first);
  return [first, second, cross(first, second)];
}

function project(cloud: Cloud, [x, y, z]: Vec3, offset = 0): Float64Array {
  const values = new Float64Array(cloud.length / 3);
  for (let i = 0; i < values.length; i++)
    values[i] = cloud[3 * i] * x + cloud[3 * i + 1] * y + cloud[3 * i + 2] * z - offset;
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

function normalized(v: Vec3): Vec3 {
  return scale(v, 1 / length(v));
}
