// @cold-all
// A world's state without its solvers' caches, as records that scripts read and write. Any kernel can go on from it.
// The records are no stored format: scripts turn them into a snapshot's named data.
import { BodySim } from "../body/BodySim";
import { Collider } from "../body/Collider";
import { List, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Transform, Velocity } from "../math/Transform";
import { Vec3 } from "../math/vec3";
import { BodyState } from "../protocol/BodyState";
import { ResultBlock } from "../protocol/clothRecords";
import { addPair } from "../solvers/softstep/collision/BroadPhase";
import { JointSim } from "../solvers/softstep/JointSim";
import { WorldSim } from "./WorldSim";

/** The head of a world's durable state. Its bodies, joints, touches and cloths follow, in that order. */
@shared
@unmanaged
class DurableHead {
  /** Seconds, on the client's clock. */
  time: f64;
  bodyCount: i32;
  jointCount: i32;
  touchCount: i32;
  clothCount: i32;
}

/** A body's durable state. Each pose is that of its mass frame. */
@shared
@unmanaged
class DurableBody {
  state: BodyState;
  /** The pose before the last step. */
  previousPose: Transform;
  target: Transform;
  /** The force and torque of the next step, and those that it holds for a frame. */
  force: Velocity;
  heldForce: Velocity;
  id: i32;
  /** Seconds for which it stays awake even if it is slow. */
  awakeTime: f32;
  isAsleep: bool;
  hasJumped: bool;
  hasTarget: bool;
  isTargetForOneStep: bool;
}

@shared
@unmanaged
class DurableJoint {
  id: i32;
  /** The turn about its axis (rad), with whole turns. */
  twist: f32;
}

/**
 * Two colliders whose contact or overlap the client has been told of. `a` is the lower id, and a load takes them
 * sorted.
 */
@shared
@unmanaged
class DurableTouch {
  a: i32;
  b: i32;
}

/** The head of a cloth's durable state. Its particles follow, in whole blocks of four. */
@shared
@unmanaged
class DurableCloth {
  id: i32;
  particleCount: i32;
}

@shared
@unmanaged
class DurableParticle {
  position: Vec3;
  velocity: Vec3;
  target: Vec3;
}

const blocks = newRecords<ResultBlock>();

/** Appends the records to a list of words. */
export function writeDurableState(world: WorldSim, words: List<i32>): void {
  world.coupling.flush();
  append<DurableHead>(words).time = world.time;
  for (let id = 0; id < world.bodies.length; id++) {
    if (!world.bodies[id]) continue;
    writeBody(world.body(id), append<DurableBody>(words));
    headOf(words).bodyCount++;
  }
  for (let id = 0; id < world.joints.length; id++) {
    const joint = world.joints[id];
    if (!joint) continue;
    const record = append<DurableJoint>(words);
    record.id = id;
    record.twist = joint.twist;
    headOf(words).jointCount++;
  }
  const pairs = world.coupling.pairs.pairs;
  for (let i = 0; i < pairs.length; i++) {
    if (!pairs[i].isReported) continue;
    const record = append<DurableTouch>(words);
    record.a = min(pairs[i].a.id, pairs[i].b.id);
    record.b = max(pairs[i].a.id, pairs[i].b.id);
    headOf(words).touchCount++;
  }
  for (let id = 0; id < world.cloths.length; id++) {
    if (!world.cloths[id]) continue;
    writeCloth(world, id, words);
    headOf(words).clothCount++;
  }
}

/**
 * The world must have just been given its definitions, and have everything that the records name. It reports nothing.
 */
export function readDurableState(world: WorldSim, words: List<i32>): void {
  const head = headOf(words);
  const bodies = changetype<DurableBody>(Memory.after(head, 1));
  const joints = changetype<DurableJoint>(Memory.after(bodies, head.bodyCount));
  const touches = changetype<DurableTouch>(Memory.after(joints, head.jointCount));
  world.time = head.time;
  world.coupling.noteForces();
  for (let i = 0; i < head.bodyCount; i++) readBody(world, Memory.after(bodies, i));
  for (let i = 0; i < head.jointCount; i++) {
    const record = Memory.after(joints, i);
    changetype<JointSim>(world.joints[record.id]).twist = record.twist;
  }
  readTouches(world, touches, head.touchCount);
  findSupports(world);
  // Now that the broad phase has followed them, the bodies must not count as moved, or they would wake what they touch.
  for (let i = 0; i < head.bodyCount; i++) {
    const record = Memory.after(bodies, i);
    world.body(record.id).hasJumped = record.hasJumped;
  }
  let cloth = changetype<DurableCloth>(Memory.after(touches, head.touchCount));
  for (let i = 0; i < head.clothCount; i++) cloth = readCloth(world, cloth);
}

function writeBody(body: BodySim, record: DurableBody): void {
  record.id = body.id;
  record.state = body.state;
  record.previousPose = body.previousPose;
  record.target = body.target;
  record.force = body.force;
  record.heldForce = body.heldForce;
  record.awakeTime = body.wakeCounter;
  record.isAsleep = body.isAsleep;
  record.hasJumped = body.hasJumped;
  record.hasTarget = body.hasTarget;
  record.isTargetForOneStep = body.isTargetForOneStep;
}

function readBody(world: WorldSim, record: DurableBody): void {
  const body = world.body(record.id);
  body.state = record.state;
  body.filteredVelocity = record.state.velocity;
  body.previousPose = record.previousPose;
  body.target = record.target;
  body.force = record.force;
  body.heldForce = record.heldForce;
  body.wakeCounter = record.awakeTime;
  body.isAsleep = record.isAsleep && body.canSleep;
  body.hasTarget = record.hasTarget;
  body.isTargetForOneStep = record.isTargetForOneStep;
  body.hasJumped = true;
  world.coupling.noteJump(body);
}

/** Finds the pairs and marks those that have been reported, so that no contact begins twice and each one ends. */
function readTouches(world: WorldSim, touches: DurableTouch, count: i32): void {
  world.coupling.findPairs();
  const pairs = world.coupling.pairs.pairs;
  for (let i = 0; i < pairs.length; i++) pairs[i].isReported = includes(touches, count, pairs[i].a.id, pairs[i].b.id);
  for (let i = 0; i < count; i++) {
    const a = changetype<Collider>(world.colliders[Memory.after(touches, i).a]);
    const b = changetype<Collider>(world.colliders[Memory.after(touches, i).b]);
    if (a.body == b.body || a.fatBounds.overlaps(b.fatBounds)) continue;
    // The two have been moved apart since the last step. The next one prunes this pair, and so reports its end.
    addPair(pairs, a, b).isReported = true;
    a.hasNewBounds = true;
  }
  world.coupling.pairs.sort();
}

/** Finds what the sleeping bodies rest on, so that they wake if it is taken away before the next step. */
function findSupports(world: WorldSim): void {
  const cache = world.coupling.pairs;
  for (let i = 0; i < cache.pairs.length; i++) {
    const pair = cache.pairs[i];
    const a = pair.a.body;
    const b = pair.b.body;
    if (pair.hasTrigger || a.def.isBulletBody || b.def.isBulletBody || cache.jointFilter.has(a, b)) continue;
    if (a.isAsleep || b.isAsleep) pair.update(world.settings);
  }
  cache.needsRefilter = true;
}

/** Whether the sorted touches hold these two colliders, by binary search. */
function includes(touches: DurableTouch, count: i32, one: i32, other: i32): bool {
  const a = min(one, other);
  const b = max(one, other);
  for (let low = 0, high = count; low < high;) {
    const middle = (low + high) >> 1;
    const touch = Memory.after(touches, middle);
    const order = touch.a != a ? touch.a - a : touch.b - b;
    if (order == 0) return true;
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  return false;
}

function writeCloth(world: WorldSim, id: i32, words: List<i32>): void {
  const cloth = world.cloth(id);
  const head = append<DurableCloth>(words);
  head.id = id;
  head.particleCount = 4 * cloth.blocks.length;
  blocks.resize(cloth.blocks.length);
  cloth.writeResults(blocks[0]);
  for (let i = 0; i < 4 * blocks.length; i++) {
    const block = blocks[i >> 2];
    const particle = append<DurableParticle>(words);
    particle.position = block.position.lane(i & 3);
    particle.velocity = block.velocity.lane(i & 3);
    particle.target = block.target.lane(i & 3);
  }
}

/** Returns the record after the cloth's last particle. */
function readCloth(world: WorldSim, head: DurableCloth): DurableCloth {
  const cloth = world.cloth(head.id);
  const particles = changetype<DurableParticle>(Memory.after(head, 1));
  blocks.resize(cloth.blocks.length);
  for (let i = 0; i < 4 * blocks.length; i++) {
    const block = blocks[i >> 2];
    const particle = Memory.after(particles, i);
    block.position.setLane(i & 3, particle.position);
    block.velocity.setLane(i & 3, particle.velocity);
    block.target.setLane(i & 3, particle.target);
  }
  cloth.resume(blocks[0]);
  cloth.restartObstacles(world.liveBodies);
  return changetype<DurableCloth>(Memory.after(particles, head.particleCount));
}

function headOf(words: List<i32>): DurableHead {
  return changetype<DurableHead>(words.data);
}

/** A zeroed record at the end of the words. The next call may move it. */
function append<T>(words: List<i32>): T {
  const start = words.length;
  words.put(start + <i32>(Memory.stride<T>() / sizeof<i32>()) - 1, 0);
  return changetype<T>(words.data + <usize>start * sizeof<i32>());
}
