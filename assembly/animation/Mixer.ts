// Blends clips over a skeleton's input pose and its morphs: `beginMix`, then `mixClip` for each from the lowest up.
//
// Within a layer, a bone or morph becomes the mean of the clips that key it, by their shares; what lies below fills
// the shares up to 1. The mean is taken pair by pair and in place: a clip counts for share / (1 − claim), where the
// claim is the sum of the shares of the layer's later clips.
import { List, zeroedList } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Floats, one, splat } from "../math/floats";
import { Quat, conjugate, dotQuat, identityQuat, multiply, slerp, slerpWeight } from "../math/quat";
import { Quatx4 } from "../math/Quatx4";
import { Vec3, lerp } from "../math/vec3";
import { BoneInputs, Skeleton } from "../skeleton/Skeleton";
import { Player, sampleInto } from "./Player";

/** Two rotations are far apart below this dot product, which is 90°. Only then is the way between them remembered. */
const FAR_APART = <f32>0.707;

/** A turn continues the last frame's if their dot product is above this, which is within 74°. */
const CONTINUOUS = <f32>0.8;

/** The long way is given up below this dot product, at 344°, since a whole turn has no axis. */
const NEARLY_WHOLE_TURN = <f32>-0.99;

@unmanaged
export class Mixer {
  skeleton: Skeleton;
  /** The result, and that of the mix before. */
  pose: BoneInputs;
  lastPose: BoneInputs;
  morphWeights: List<f32>;
  /** Scratch: one clip's values. */
  sampled: BoneInputs;
  /** For each bone and then each morph, the shares of the clips that are still to come in this layer. */
  claims: List<f32>;
}

export function createMixer(skeleton: Skeleton): Mixer {
  const mixer = Memory.allocate<Mixer>();
  const count = skeleton.bones.length;
  mixer.skeleton = skeleton;
  mixer.pose = BoneInputs.create(count);
  mixer.lastPose = BoneInputs.create(count);
  mixer.sampled = BoneInputs.create(count);
  mixer.morphWeights = zeroedList<f32>(skeleton.morphWeights.length);
  mixer.claims = zeroedList<f32>(count + skeleton.morphWeights.length);
  return mixer;
}

export function releaseMixer(mixer: Mixer): void {
  mixer.pose.release();
  mixer.lastPose.release();
  mixer.sampled.release();
  mixer.morphWeights.release();
  mixer.claims.release();
  Memory.release(mixer);
}

/** The address of a float for each morph, which the caller fills before a mix and reads after it. */
export function mixedWeightsAddress(mixer: Mixer): usize {
  return mixer.morphWeights.data;
}

/** Starts from the skeleton's input pose. */
export function beginMix(mixer: Mixer): void {
  const pose = mixer.lastPose;
  mixer.lastPose = mixer.pose;
  mixer.pose = pose;
  pose.rotations.copyFrom(mixer.skeleton.input.rotations);
  pose.positions.copyFrom(mixer.skeleton.input.positions);
}

/** Adds a share to the claims on all that a clip keys. A negative one takes it back. */
export function claimTracks(mixer: Mixer, player: Player, share: f32): void {
  const claims = mixer.claims;
  const firstMorph = mixer.skeleton.bones.length;
  for (let i = 0; i < player.rotations.length; i++) {
    const bone = player.rotations[i].target;
    claims[bone] = claims[bone] + share;
  }
  for (let i = 0; i < player.weights.length; i++) {
    const morph = firstMorph + player.weights[i].target;
    claims[morph] = claims[morph] + share;
  }
}

/** Removes what rounding has left of the claims that were taken back. */
export function clearClaims(mixer: Mixer): void {
  mixer.claims.zero(mixer.claims.length);
}

/**
 * Samples a clip at a time in motion frames, and blends it in. No two of its tracks of one kind may share a target.
 *
 * @param seam How much of the gap between the motion's last keys and its first to close, from 0 to 1.
 * @param turns The address of the clip's own quaternion for each bone, zero at first: see `keepWay`.
 * @param remembers Whether to update `turns`.
 */
export function mixClip(
  mixer: Mixer,
  player: Player,
  time: f64,
  share: f32,
  seam: f32,
  isAdditive: bool,
  turns: usize,
  remembers: bool,
): void {
  const bones = mixer.skeleton.bones;
  const tracks = player.rotations;
  const pose = mixer.pose;
  const sampled = mixer.sampled;
  // A key always has a position. Loaders leave out those of a bone that never moves.
  for (let i = 0; i < tracks.length; i++) sampled.positions[tracks[i].target] = bones[tracks[i].target].restOffset;
  sampleInto(player, time, sampled);
  if (seam > 0) closeSeam(player, sampled, seam);
  if (isAdditive) addToPose(mixer, player);

  const last = tracks.length - 1;
  for (let i = 0; i <= last; i += 4) {
    const a = tracks[i].target;
    const b = tracks[min(i + 1, last)].target;
    const c = tracks[min(i + 2, last)].target;
    const d = tracks[min(i + 3, last)].target;
    const claims = f32x4(mixer.claims[a], mixer.claims[b], mixer.claims[c], mixer.claims[d]);
    const fraction = fractionOf(share, claims, isAdditive);
    if ((fraction < one()).any()) {
      blendRotations(pose.rotations, sampled.rotations, a, b, c, d, fraction, turns, remembers);
      blendPositions(pose.positions, sampled.positions, a, b, c, d, fraction);
    } else {
      for (let k = i; k <= min(i + 3, last); k++) {
        const bone = tracks[k].target;
        pose.rotations[bone] = sampled.rotations[bone];
        pose.positions[bone] = sampled.positions[bone];
      }
    }
  }

  for (let i = 0; i < player.weights.length; i++) {
    const morph = player.weights[i].target;
    const fraction = fractionOf(share, splat(mixer.claims[bones.length + morph]), isAdditive).x();
    const kept = isAdditive ? <f32>1 : 1 - fraction;
    mixer.morphWeights[morph] = mixer.morphWeights[morph] * kept + player.sampledWeights[i] * fraction;
  }
}

/** Whether the bones are posed otherwise than by the mix before. */
export function hasMixChanged(mixer: Mixer): bool {
  const pose = mixer.pose;
  const last = mixer.lastPose;
  for (let i = 0; i < pose.rotations.length; i++)
    if (
      v128.any_true(
        v128.or(v128.xor(pose.rotations[i], last.rotations[i]), v128.xor(pose.positions[i], last.positions[i])),
      )
    )
      return true;
  return false;
}

/** Makes the mix the pose that has just been begun. */
export function poseMix(mixer: Mixer): void {
  mixer.skeleton.posed.rotations.copyFrom(mixer.pose.rotations);
  mixer.skeleton.posed.positions.copyFrom(mixer.pose.positions);
}

/** How far to go from the mix so far to a clip's value. The share must be above 0. */
function fractionOf(share: f32, claims: Floats, isAdditive: bool): Floats {
  return isAdditive ? splat(share) : splat(share) / (one() - claims).max(splat(share));
}

/** Shifts bones by a share of the gap, which keeps their speed, and takes morphs straight to their first keys. */
function closeSeam(player: Player, sampled: BoneInputs, seam: f32): void {
  for (let i = 0; i < player.rotations.length; i++) {
    const track = player.rotations[i];
    const gap = multiply(conjugate(track.value(track.keyCount - 1)), track.value(0));
    sampled.rotations[track.target] = multiply(sampled.rotations[track.target], slerp(identityQuat(), gap, seam));
  }
  for (let i = 0; i < player.positions.length; i++) {
    const track = player.positions[i];
    const gap = (track.value(0) - track.value(track.keyCount - 1)).xyz();
    sampled.positions[track.target] = sampled.positions[track.target] + gap * splat(seam);
  }
  for (let i = 0; i < player.weights.length; i++)
    player.sampledWeights[i] = player.sampledWeights[i] * (1 - seam) + player.weights[i].value(0).x() * seam;
}

/** Makes an additive clip's bones absolute: each turns and shifts from the mix so far as it would from rest. */
function addToPose(mixer: Mixer, player: Player): void {
  const sampled = mixer.sampled;
  for (let i = 0; i < player.rotations.length; i++) {
    const bone = player.rotations[i].target;
    const shift = sampled.positions[bone] - mixer.skeleton.bones[bone].restOffset;
    sampled.rotations[bone] = multiply(mixer.pose.rotations[bone], sampled.rotations[bone]);
    sampled.positions[bone] = mixer.pose.positions[bone] + shift;
  }
}

/** Turns four bones of `pose` towards `goal` by slerp. A bone may be named twice. */
function blendRotations(
  pose: List<Quat>,
  goal: List<Quat>,
  a: i32,
  b: i32,
  c: i32,
  d: i32,
  fraction: Floats,
  turns: usize,
  remembers: bool,
): void {
  const from = Quatx4.gather(pose[a], pose[b], pose[c], pose[d]);
  const to = Quatx4.gather(goal[a], goal[b], goal[c], goal[d]);
  const dot = from.dot(to);
  let sign = one().timesSign(dot);
  for (let far = (dot.abs() < splat(FAR_APART)).bits() | isRemembered(turns, a, b, c, d); far; far &= far - 1) {
    const lane = ctz(far);
    const bone = lane == 0 ? a : lane == 1 ? b : lane == 2 ? c : d;
    sign = sign.withLane(lane, keepWay(pose[bone], goal[bone], turns + <usize>bone * sizeof<Quat>(), remembers));
  }
  const cosine = dot * sign;
  const fromWeight = slerpWeight(cosine, one() - fraction);
  const toWeight = slerpWeight(cosine, fraction) * sign;
  const each = Quatx4.of(
    from.vector * fromWeight + to.vector * toWeight,
    from.w * fromWeight + to.w * toWeight,
  ).scatter();
  pose[a] = each.x;
  pose[b] = each.y;
  pose[c] = each.z;
  pose[d] = each.w;
}

/** One bit for each of four bones, set if it has a turn in `turns`. */
function isRemembered(turns: usize, a: i32, b: i32, c: i32, d: i32): i32 {
  return hasTurn(turns, a) | (hasTurn(turns, b) << 1) | (hasTurn(turns, c) << 2) | (hasTurn(turns, d) << 3);
}

function hasTurn(turns: usize, bone: i32): i32 {
  return <i32>v128.any_true(load<Quat>(turns + <usize>bone * sizeof<Quat>()));
}

/**
 * Returns the sign to give `to`. The shortest way between two rotations changes sides as they pass 180°, as when a
 * dancer spins during a fade, and a blend along it would jump. So the way of the last frame is kept.
 *
 * @param memory The address of the last turn from one to the other, or of zero if they were near.
 */
function keepWay(from: Quat, to: Quat, memory: usize, remembers: bool): f32 {
  const turn = multiply(conjugate(from), to);
  const agreement = dotQuat(turn, load<Quat>(memory)).x();
  let sign = copysign<f32>(1, abs(agreement) > CONTINUOUS ? agreement : turn.w());
  if (turn.w() * sign < NEARLY_WHOLE_TURN) sign = -sign;
  if (remembers) store<Quat>(memory, turn.w() * sign < FAR_APART ? turn * splat(sign) : splat(0));
  return sign;
}

function blendPositions(pose: List<Vec3>, goal: List<Vec3>, a: i32, b: i32, c: i32, d: i32, fraction: Floats): void {
  const first = lerp(pose[a], goal[a], fraction.xxxx());
  const second = lerp(pose[b], goal[b], fraction.yyyy());
  const third = lerp(pose[c], goal[c], fraction.zzzz());
  pose[d] = lerp(pose[d], goal[d], fraction.wwww());
  pose[a] = first;
  pose[b] = second;
  pose[c] = third;
}
