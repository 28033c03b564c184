// Samples a motion's tracks into one skeleton. The keys belong to the script, and players may share them.
import { List, Records, newList, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { one, splat } from "../math/floats";
import { Quat, slerpWeight } from "../math/quat";
import { Quatx4 } from "../math/Quatx4";
import { lerp } from "../math/vec3";
import { interleaveLow, lowHalves } from "../math/Vec3x4";
import { BoneInputs, Skeleton } from "../skeleton/Skeleton";
import { ease } from "./curves";
import { Track } from "./Track";

/** The tracks of one motion, bound to one skeleton. */
@unmanaged
export class Player {
  skeleton: Skeleton;
  rotations: Records<Track>;
  positions: Records<Track>;
  weights: Records<Track>;
  /** The value of each weight track at the last sampled time. */
  sampledWeights: List<f32>;
  /** `bindings` at the last sample. */
  seenBindings: i32;
}

/** Counts the tracks that have been added. Adding one copies its keys afresh, which an editor may have changed in place. */
let bindings = 0;

export function createPlayer(skeleton: Skeleton): Player {
  const player = Memory.allocate<Player>();
  player.skeleton = skeleton;
  player.rotations = newRecords<Track>();
  player.positions = newRecords<Track>();
  player.weights = newRecords<Track>();
  player.sampledWeights = newList<f32>();
  return player;
}

export function releasePlayer(player: Player): void {
  player.rotations.release();
  player.positions.release();
  player.weights.release();
  player.sampledWeights.release();
  Memory.release(player);
}

// Each track must have at least one key, and it must be safe to read a vector past the end of each of its arrays.

/** Adds a track of quaternions for a bone. The last three arguments are the addresses that `Track` describes. */
export function addRotationTrack(
  player: Player,
  bone: i32,
  keyCount: i32,
  frames: usize,
  values: usize,
  curves: usize,
): void {
  addTrack(player.rotations, bone, keyCount, frames, values, 4, curves, 1);
}

/** Adds a track of translations from a bone's rest position. The last three arguments are as `Track` describes. */
export function addPositionTrack(
  player: Player,
  bone: i32,
  keyCount: i32,
  frames: usize,
  values: usize,
  curves: usize,
): void {
  addTrack(player.positions, bone, keyCount, frames, values, 3, curves, 3);
}

/** Adds a track of morph weights, which are interpolated linearly into `sampledWeights`. */
export function addWeightTrack(player: Player, morph: i32, keyCount: i32, frames: usize, values: usize): void {
  addTrack(player.weights, morph, keyCount, frames, values, 1, 0, 0);
  player.sampledWeights.push(0);
}

function addTrack(
  tracks: Records<Track>,
  target: i32,
  keyCount: i32,
  frames: usize,
  values: usize,
  valueSize: i32,
  curves: usize,
  curveCount: i32,
): void {
  const track = tracks.appendZeroed();
  track.target = target;
  track.keyCount = keyCount;
  track.frames = frames;
  track.values = values;
  track.valueSize = valueSize;
  track.curves = curves;
  track.curveCount = curveCount;
  bindings++;
}

function forgetKeys(tracks: Records<Track>): void {
  for (let i = 0; i < tracks.length; i++) tracks[i].forget();
}

/** The address of the sampled weights: one float for each weight track. */
export function sampledWeightsAddress(player: Player): usize {
  return player.sampledWeights.data;
}

/** The key that a rotation track had reached when it was last sampled. */
export function currentKey(player: Player, rotationTrack: i32): i32 {
  return player.rotations[rotationTrack].key;
}

/** Samples the motion at a time in motion frames, into the skeleton's `input` pose and the sampled weights. */
export function sampleMotion(player: Player, time: f64): void {
  sampleInto(player, time, player.skeleton.input);
}

/** Like `sampleMotion`, into any pose. Bones without a track stay as they are there. */
export function sampleInto(player: Player, time: f64, pose: BoneInputs): void {
  const skeleton = player.skeleton;
  const rotations = player.rotations;
  const last = rotations.length - 1;
  if (player.seenBindings != bindings) {
    player.seenBindings = bindings;
    forgetKeys(rotations);
    forgetKeys(player.positions);
    forgetKeys(player.weights);
  }
  for (let i = 0; i <= last; i += 4) {
    sampleRotations(
      pose.rotations,
      time,
      rotations[i],
      rotations[min(i + 1, last)],
      rotations[min(i + 2, last)],
      rotations[min(i + 3, last)],
    );
  }
  for (let i = 0; i < player.positions.length; i++) {
    const track = player.positions[i];
    const progress = splat(track.seek(time));
    const shift = lerp(track.from, track.to, ease(track.curve, progress.xyz()));
    pose.positions[track.target] = skeleton.bones[track.target].restOffset + shift.xyz();
  }
  for (let i = 0; i < player.weights.length; i++) {
    const track = player.weights[i];
    const progress = splat(track.seek(time));
    player.sampledWeights[i] = lerp(track.from, track.to, progress).x();
  }
}

/** Samples four rotation tracks at once, by slerp along their easing curves. */
function sampleRotations(out: List<Quat>, time: f64, a: Track, b: Track, c: Track, d: Track): void {
  const progress = f32x4(a.seek(time), b.seek(time), c.seek(time), d.seek(time));
  const eased = ease(lowHalves(interleaveLow(a.curve, b.curve), interleaveLow(c.curve, d.curve)), progress);
  const from = Quatx4.gather(a.from, b.from, c.from, d.from);
  const to = Quatx4.gather(a.to, b.to, c.to, d.to);
  const cosine = from.dot(to);
  const fromWeight = slerpWeight(cosine.abs(), one() - eased);
  const toWeight = slerpWeight(cosine.abs(), eased).timesSign(cosine);
  const each = Quatx4.of(
    from.vector * fromWeight + to.vector * toWeight,
    from.w * fromWeight + to.w * toWeight,
  ).scatter();
  out[a.target] = each.x;
  out[b.target] = each.y;
  out[c.target] = each.z;
  out[d.target] = each.w;
}
