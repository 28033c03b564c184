// How scripts hand a cloth its targets and take back its results, which the kernel holds in blocks of four particles.
import { Memory } from "../base/memory";
import { Points, blocksFor } from "../math/Particles";
import { ResultBlock } from "./clothRecords";
import { CommandKind } from "./commands";
import { enqueueTargets, queueCommand } from "./enqueue";
import { Packet } from "./Packet";
import { clothResults } from "./results";

/** Creates an array with four floats for each particle. */
export function createPoints(particles: i32): Points {
  return Points.create(blocksFor(particles));
}

export function releasePoints(points: Points): void {
  points.release();
}

export function pointsAddress(points: Points): usize {
  return points.data;
}

/** Queues the targets for the end of the next step. With `snaps`, the cloth is put on them at rest. */
export function queueClothTargets(
  queue: Packet,
  world: i32,
  id: i32,
  positions: Points,
  normals: Points,
  snaps: bool,
): void {
  const blocks = positions.length >> 2;
  const first = enqueueTargets(queue, snaps ? CommandKind.PlaceCloth : CommandKind.MoveCloth, world, id, blocks, 0);
  for (let i = 0; i < blocks; i++) {
    Memory.after(first, i).position = positions.block(i);
    Memory.after(first, i).normal = normals.block(i);
  }
}

/** Gives a cloth that has been made anew the state that it has in these results. */
export function queueResumeCloth(queue: Packet, results: Packet, world: i32, id: i32, particles: i32): void {
  const bytes = blocksFor(particles) * <i32>Memory.stride<ResultBlock>();
  const payload = queueCommand(queue, CommandKind.ResumeCloth, world, id, bytes);
  memory.copy(payload, changetype<usize>(clothResults(results, world, id)), bytes);
}

export function readClothPositions(results: Packet, world: i32, id: i32, positions: Points): void {
  const first = clothResults(results, world, id);
  for (let i = 0; i < positions.length >> 2; i++) positions.setBlock(i, Memory.after(first, i).position);
}
