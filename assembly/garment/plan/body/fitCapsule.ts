// Fits a tapered capsule through a cloud of points, by least squares. Its relief then makes the fit close.
import { List } from "../../../base/Buffer";
import { scratch } from "../../../base/scratch";
import { Bounds } from "../../../math/Bounds";
import { splat, zero } from "../../../math/floats";
import { Mat4 } from "../../../math/Mat4";
import { TaperedCapsule } from "../../../math/TaperedCapsule";
import { Vec3, cross, dot, normalize, vec3 } from "../../../math/vec3";
import { Cloud } from "./skinClouds";

/** The fit looks at about this many points. */
const MAX_SAMPLES = 300;

/** The steepest taper, as radius per length. */
const MAX_TAPER: f32 = 0.3;

/** A capsule is at least this long (model units), so that it has an axis, and at least this thick. */
const MIN_LENGTH: f32 = 0.1;
const MIN_RADIUS: f32 = 0.05;

/** A flat or straight cloud has no spread in some direction. It is given this share of its whole spread in each. */
const RIDGE: f32 = 1e-5;

const POWER_ITERATIONS = 16;

export function fitCapsule(cloud: Cloud): TaperedCapsule {
  const samples = thinned(cloud);
  const frame = principalAxes(samples);
  const bounds = Bounds.empty();
  for (let i = 0; i < samples.length; i++) {
    samples[i] = frame.transposedDirection(samples[i]);
    bounds.include(samples[i]);
  }
  // The axis goes through the middle of the bounds, which unlike the mean is not swayed by uneven tessellation.
  const origin = bounds.center().withLane(0, 0);
  // From here on a sample is its place along the axis, and its distance from that.
  for (let i = 0; i < samples.length; i++) {
    const across = (samples[i] - origin).withLane(0, 0);
    samples[i] = vec3(samples[i].x(), sqrt(dot(across, across).x()), 0);
  }
  const mean = meanOf(samples);
  const taper = taperOf(samples, mean);

  const start = bounds.lower.x() + radiusAt(bounds.lower.x(), mean, taper);
  const end = bounds.upper.x() - radiusAt(bounds.upper.x(), mean, taper);
  const halfLength = max(end - start, MIN_LENGTH) / 2;
  const a = (start + end) / 2 - halfLength;
  const b = (start + end) / 2 + halfLength;
  return TaperedCapsule.of(
    frame.direction(origin.withLane(0, a)).withW(splat(radiusAt(a, mean, taper))),
    frame.direction(origin.withLane(0, b)).withW(splat(radiusAt(b, mean, taper))),
    frame.y,
  );
}

function thinned(cloud: Cloud): List<Vec3> {
  const samples = scratch<List<Vec3>>();
  const stride = (cloud.length + MAX_SAMPLES - 1) / MAX_SAMPLES;
  for (let i = 0; i < cloud.length; i += stride) samples.push(cloud[i]);
  return samples;
}

function meanOf(samples: List<Vec3>): Vec3 {
  let sum = zero();
  for (let i = 0; i < samples.length; i++) sum += samples[i];
  return sum / splat(<f32>samples.length);
}

/** The slope of the line that best gives the samples' y from their x. */
function taperOf(samples: List<Vec3>, mean: Vec3): f32 {
  let moments = zero();
  for (let i = 0; i < samples.length; i++) moments += (samples[i] - mean) * (samples[i] - mean).xxxx();
  return moments.x() > 0 ? max(-MAX_TAPER, min(moments.y() / moments.x(), MAX_TAPER)) : 0;
}

function radiusAt(place: f32, mean: Vec3, taper: f32): f32 {
  return max(MIN_RADIUS, mean.y() + taper * (place - mean.x()));
}

/** The first two are by power iteration. The start is askew, so that it is at right angles to no modelled axis. */
function principalAxes(samples: List<Vec3>): Mat4 {
  const mean = meanOf(samples);
  const spread = Mat4.of(zero(), zero(), zero(), zero());
  for (let i = 0; i < samples.length; i++) {
    const offset = samples[i] - mean;
    spread.set(spread + Mat4.of(offset * offset.xxxx(), offset * offset.yyyy(), offset * offset.zzzz(), zero()));
  }
  // With a trace of 1, no size of cloud makes the products overflow.
  const trace = spread.x.x() + spread.y.y() + spread.z.z();
  spread.set(spread.weighted(splat(trace > 0 ? 1 / trace : 0)) + Mat4.identity().weighted(splat(RIDGE)));
  let first = vec3(0.31, 0.87, 0.38);
  for (let i = 0; i < POWER_ITERATIONS; i++) first = normalize(spread.direction(first));
  const third = normalize(cross(first, spread.direction(vec3(0.83, -0.21, 0.52))));
  const second = normalize(cross(third, first));
  return Mat4.of(first, second, cross(first, second), zero());
}
