// A result packet holds a head, and a WorldResult for each world id. Each world then has a BodyResult for each body id,
// a ClothResult for each cloth id, and those cloths' particles. The reports come last.
import { BodyState } from "../body/Body";
import { ResultBlock } from "./clothRecords";
import { List } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Packet, vectorsIn } from "./Packet";
import { reports } from "./reports";
import { Transform } from "../math/Transform";
import { World } from "../world/World";

/** Places in the packet count vectors. */
@unmanaged
class ResultsHead {
  reports: i32;
  /** How long the solver took. Its script fills this in. */
  milliseconds: f32;
}

@unmanaged
class WorldResult {
  time: f64;
  bodies: i32;
  cloths: i32;
}

@shared
@unmanaged
class BodyResult {
  /** The pose is that of the client's frame, and the velocity that of the centre of mass. */
  state: BodyState;
  isBulletBody: bool;
  isAsleep: bool;
  /** In the last batch that held a step. */
  hasMoved: bool;
  /** It last moved in the one before that, so a frame between steps has yet to draw it where it stopped. */
  hasJustStopped: bool;
  /** Unless it is tuned: the pose before the last step. */
  before: Transform;
}

@unmanaged
class ClothResult {
  particles: i32;
}

export function writeResults(worlds: List<World | null>, results: Packet): void {
  results.clear();
  results.append<ResultsHead>();
  results.append<WorldResult>(worlds.length);
  for (let id = 0; id < worlds.length; id++) {
    const world = worlds[id];
    if (!world) continue;
    world.endBatch();
    worldResult(results, id).time = world.time;
    worldResult(results, id).bodies = results.length;
    const states = results.append<BodyResult>(world.bodies.length);
    for (let i = 0; i < world.bodies.length; i++) {
      const body = world.bodies[i];
      if (!body) continue;
      const result = Memory.after(states, i);
      result.state = body.state;
      result.isAsleep = body.isAsleep;
      result.hasMoved = body.movedStamp == world.stamp;
      result.hasJustStopped = body.movedStamp == world.stamp - 1;
      result.isBulletBody = body.def.isBulletBody;
      if (result.isBulletBody) continue;
      result.state.pose = body.clientPose(body.state.pose);
      result.before = body.clientPose(body.previousPose);
    }
    worldResult(results, id).cloths = results.length;
    results.append<ClothResult>(world.cloths.length);
    for (let i = 0; i < world.cloths.length; i++) {
      const cloth = world.cloths[i];
      if (!cloth) continue;
      clothResult(results, id, i).particles = results.length;
      cloth.writeResults(results.append<ResultBlock>(cloth.blocks.length));
    }
  }
  const start = results.length;
  results.at<ResultsHead>(0).reports = start;
  results.resize(start + reports.length);
  memory.copy(results.at<usize>(start), reports.data, reports.length * sizeof<v128>());
  reports.clear();
}

/** The address of the first report. They run to the end of the packet. */
export function reportsAddress(results: Packet): usize {
  return results.at<usize>(results.at<ResultsHead>(0).reports);
}

export function solverTime(results: Packet): f32 {
  return results.at<ResultsHead>(0).milliseconds;
}

export function setSolverTime(results: Packet, milliseconds: f32): void {
  results.at<ResultsHead>(0).milliseconds = milliseconds;
}

/** Room for the results of one world id, less its reports, with this many body ids, cloth ids and particles in all. */
export function resultBytes(bodies: i32, cloths: i32, particles: i32): i32 {
  const blocks = (particles >> 2) + cloths;
  const vectors =
    vectorsIn<ResultsHead>() +
    vectorsIn<WorldResult>() +
    bodies * vectorsIn<BodyResult>() +
    cloths * vectorsIn<ClothResult>() +
    blocks * vectorsIn<ResultBlock>();
  return vectors * <i32>sizeof<v128>();
}

function worldResult(results: Packet, world: i32): WorldResult {
  return results.at<WorldResult>(vectorsIn<ResultsHead>() + world * vectorsIn<WorldResult>());
}

function clothResult(results: Packet, world: i32, cloth: i32): ClothResult {
  return Memory.after(results.at<ClothResult>(worldResult(results, world).cloths), cloth);
}

/** The time at which a world's dynamic bodies are where the results say. Kinematic ones and cloth are a step behind. */
export function resultTime(results: Packet, world: i32): f64 {
  return worldResult(results, world).time;
}

export function resultState(results: Packet, world: i32, body: i32): BodyState {
  return changetype<BodyResult>(resultAddress(results, world, body)).state;
}

/** The address of a body's BodyResult. */
export function resultAddress(results: Packet, world: i32, body: i32): usize {
  return changetype<usize>(Memory.after(results.at<BodyResult>(worldResult(results, world).bodies), body));
}

const shown = memory.data(offsetof<Transform>(), 16);

/** The address of a Transform that holds a body's pose `lead` seconds after the results' time, which may be negative. */
export function shownPose(results: Packet, world: i32, body: i32, lead: f32, timeStep: f32): usize {
  const result = changetype<BodyResult>(resultAddress(results, world, body));
  const state = result.state;
  const pose = changetype<Transform>(shown);
  if (result.isBulletBody) pose.set(state.pose.advanced(state.velocity, lead));
  else if (lead == 0) pose.set(state.pose);
  else pose.set(result.before.towards(state.pose, 1 + lead / timeStep));
  return shown;
}

/** The first of a cloth's blocks. */
export function clothResults(results: Packet, world: i32, cloth: i32): ResultBlock {
  return results.at<ResultBlock>(clothResult(results, world, cloth).particles);
}
