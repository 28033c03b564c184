import { splat, zero } from "../math/floats";
import { Quat, dotQuat, identityQuat } from "../math/quat";
import { TaperedCapsule } from "../math/TaperedCapsule";
import { Transform, Velocity } from "../math/Transform";
import { Vec3, Vec4, vec3, vec4 } from "../math/vec3";
import { Vec3x4 } from "../math/Vec3x4";
import { List } from "../base/Buffer";

/** No sound position, velocity or time comes near this, and its square still fits. */
const LARGEST = <f32>1e12;

/** How far from 1 rounding may take a rotation's squared length. */
const UNIT_TOLERANCE = <f32>1e-3;

/**
 * Saves state as 32-bit words, or loads it. Each method takes a value and returns the one to keep, so that one
 * function describes both directions: `this.time = archive.seconds(this.time)`.
 *
 * The words go into a snapshot's exact part, which only the kernel that wrote it reads. A `serialize` method may
 * therefore change freely. What must outlast a kernel belongs in the durable part: see docs/snapshots.md.
 *
 * Poses, velocities and times are sound after any load. Other nonsense can only make a step run away, which is rescued.
 */
@unmanaged
export class Archive {
  isLoading: bool;
  words: List<i32>;
  cursor: i32;

  /** A load that runs past the end gives zeros. */
  int(value: i32): i32 {
    if (this.isLoading) return this.cursor < this.words.length ? this.words[this.cursor++] : 0;
    this.words.push(value);
    return value;
  }

  /** The length of a list whose items take a word or more each. */
  count(value: i32): i32 {
    const count = this.int(value);
    return this.isLoading ? max(0, min(count, this.words.length - this.cursor)) : count;
  }

  flag(value: bool): bool {
    return this.int(i32(value)) != 0;
  }

  float(value: f32): f32 {
    return reinterpret<f32>(this.int(reinterpret<i32>(value)));
  }

  seconds(value: f64): f64 {
    const bits = reinterpret<u64>(value);
    const low = <u64>(<u32>this.int(<i32>bits));
    const seconds = reinterpret<f64>(low | ((<u64>this.int(<i32>(bits >> 32))) << 32));
    return abs(seconds) < LARGEST ? seconds : 0;
  }

  three(v: Vec3): Vec3 {
    const x = this.float(v.x());
    const y = this.float(v.y());
    const z = this.float(v.z());
    return this.isLoading ? vec3(x, y, z) : v;
  }

  four(v: Vec4): Vec4 {
    const xyz = this.three(v);
    return xyz.withW(vec4(0, 0, 0, this.float(v.w())));
  }

  capsule(capsule: TaperedCapsule): void {
    capsule.a = this.four(capsule.a);
    capsule.b = this.four(capsule.b);
    capsule.side = this.three(capsule.side);
  }

  /** Four vectors in lanes. */
  lanes(v: Vec3x4): void {
    this.floats(changetype<usize>(v), 12);
  }

  /** A number from 0 to 1. */
  share(value: f32): f32 {
    const share = this.float(value);
    return share >= 0 && share <= 1 ? share : 0;
  }

  /** A length of time, which is finite and not negative. */
  duration(value: f32): f32 {
    const duration = this.float(value);
    return duration >= 0 && duration < LARGEST ? duration : 0;
  }

  /** A transform that may never have been set, and is then all zeros. */
  transform(pose: Transform): void {
    pose.position = this.coordinates(pose.position);
    pose.rotation = this.rotation(pose.rotation, zero());
  }

  /** A transform that always has a rotation. */
  pose(pose: Transform): void {
    pose.position = this.coordinates(pose.position);
    pose.rotation = this.rotation(pose.rotation, identityQuat());
  }

  velocity(velocity: Velocity): void {
    velocity.linear = this.coordinates(velocity.linear);
    velocity.angular = this.coordinates(velocity.angular);
  }

  coordinates(v: Vec3): Vec3 {
    const given = this.three(v);
    return this.isLoading ? given & (given.abs() < splat(LARGEST)) : v;
  }

  private rotation(q: Quat, fallback: Quat): Quat {
    const given = this.four(q);
    return !this.isLoading || abs(dotQuat(given, given).x() - 1) < UNIT_TOLERANCE ? given : fallback;
  }

  private floats(address: usize, count: i32): void {
    for (; count > 0; count--, address += sizeof<f32>()) store<f32>(address, this.float(load<f32>(address)));
  }
}
