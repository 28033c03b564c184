// A result packet holds a head, and a WorldResult for each world id. Each world then has a BodyResult for each body id,
// a ClothResult for each cloth id, and those cloths' particles and contact planes. The reports come last.
import { BodyState } from "./BodyState";
import { ContactPlanes, ResultBlock } from "./clothRecords";
import { Packet, vectorsIn } from "./Packet";
import { zero } from "../math/floats";
import { Transform } from "../math/Transform";
import { Vec3 } from "../math/vec3";

/** The start of a result packet. Here and in the records below, a place in the packet is an index of vectors. */
@unmanaged
export class ResultsHead {
  reports: i32;
  /** How long the solver took. The script that hosts it fills this in. */
  milliseconds: f32;
}

@unmanaged
export class WorldResult {
  gravity: Vec3;
  time: f64;
  bodies: i32;
  cloths: i32;
  /** Whether the Bullet bodies' results have an `externalLoad`. */
  hasLoads: bool;
}

@shared
@unmanaged
export class BodyResult {
  /** The pose is that of the client's frame, and the velocity that of the centre of mass. */
  state: BodyState;
  isBulletBody: bool;
  isAsleep: bool;
  /** Whether the body moved in the last batch that held a step. */
  hasMoved: bool;
  /** Whether the body came to a stop one such batch earlier, so that a frame has yet to draw it where it stopped. */
  hasJustStopped: bool;
  /** Whether one of the app's joints holds the body. */
  isJoined: bool;
  /** The pose before the last step. A Bullet body has none, and keeps its `externalLoad` in the position. */
  before: Transform;
}

@unmanaged
export class ClothResult {
  particles: i32;
  /** Zero if the cloth has none. */
  planes: i32;
}

/** The address of the first report, or 0 if there is none. They run to the end of the packet. */
export function reportsAddress(results: Packet): usize {
  const place = results.at<ResultsHead>(0).reports;
  return place < results.length ? results.addressOf(place) : 0;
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
    blocks * (vectorsIn<ResultBlock>() + vectorsIn<ContactPlanes>());
  return vectors * <i32>sizeof<v128>();
}

export function worldResult(results: Packet, world: i32): WorldResult {
  return results.at<WorldResult>(vectorsIn<ResultsHead>() + world * vectorsIn<WorldResult>());
}

export function clothResult(results: Packet, world: i32, cloth: i32): ClothResult {
  return results.at<ClothResult>(worldResult(results, world).cloths + cloth * vectorsIn<ClothResult>());
}

/** The time at which a world's dynamic bodies are where the results say. Kinematic ones and cloth are a step behind. */
export function resultTime(results: Packet, world: i32): f64 {
  return worldResult(results, world).time;
}

export function resultState(results: Packet, world: i32, body: i32): BodyState {
  return changetype<BodyResult>(resultAddress(results, world, body)).state;
}

/** The acceleration of a dynamic Bullet body in the last step by wind, fields and forces. */
export function resultLoad(results: Packet, world: i32, body: i32): Vec3 {
  if (!worldResult(results, world).hasLoads) return zero();
  return changetype<BodyResult>(resultAddress(results, world, body)).before.position;
}

/** The address of a body's BodyResult. */
export function resultAddress(results: Packet, world: i32, body: i32): usize {
  const place = worldResult(results, world).bodies + body * vectorsIn<BodyResult>();
  assert(body >= 0 && place < worldResult(results, world).cloths, "The results hold no body with this id.");
  return changetype<usize>(results.at<BodyResult>(place));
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

/** The first of a cloth's blocks of particles in the results. */
export function clothResults(results: Packet, world: i32, cloth: i32): ResultBlock {
  return results.at<ResultBlock>(clothResult(results, world, cloth).particles);
}

/** The first of a cloth's blocks of contact planes in the results, or null if nothing is near it. */
export function clothPlanes(results: Packet, world: i32, cloth: i32): ContactPlanes | null {
  const place = clothResult(results, world, cloth).planes;
  return place ? results.at<ContactPlanes>(place) : null;
}
