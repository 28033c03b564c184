// Writes the packet that protocol/results.ts describes.
import { List } from "../base/Buffer";
import { Memory } from "../base/memory";
import { ContactPlanes, ResultBlock } from "../protocol/clothRecords";
import { Packet } from "../protocol/Packet";
import { reports } from "../protocol/reports";
import { BodyResult, ClothResult, ResultsHead, WorldResult, clothResult, worldResult } from "../protocol/results";
import { WorldSim } from "./WorldSim";

/** Ends a batch: writes the state of every world, and moves the batch's reports in behind it. */
export function writeResults(worlds: List<WorldSim | null>, results: Packet): void {
  results.clear();
  results.append<ResultsHead>();
  results.append<WorldResult>(worlds.length);
  for (let id = 0; id < worlds.length; id++) {
    const world = worlds[id];
    if (!world) continue;
    world.endBatch();
    worldResult(results, id).gravity = world.settings.gravity;
    worldResult(results, id).hasLoads = world.coupling.hasLoads;
    worldResult(results, id).time = world.time;
    worldResult(results, id).bodies = results.length;
    writeBodies(world, results);
    worldResult(results, id).cloths = results.length;
    writeCloths(world, id, results);
  }
  results.at<ResultsHead>(0).reports = results.length;
  memory.copy(results.extend(reports.length), reports.data, reports.length * sizeof<v128>());
  reports.clear();
}

function writeBodies(world: WorldSim, results: Packet): void {
  const first = results.append<BodyResult>(world.bodies.length);
  const hasLoads = world.coupling.hasLoads;
  for (let id = 0; id < world.bodies.length; id++) {
    const body = world.bodies[id];
    if (!body) continue;
    const result = Memory.after(first, id);
    result.state = body.state;
    result.isAsleep = body.isAsleep;
    result.hasMoved = body.movedStamp == world.stamp;
    result.hasJustStopped = body.movedStamp == world.stamp - 1;
    result.isBulletBody = body.def.isBulletBody;
    result.isJoined = false;
    if (!result.isBulletBody) {
      result.state.pose = body.clientPose(body.state.pose);
      result.before = body.clientPose(body.previousPose);
    } else if (hasLoads) result.before.position = body.externalLoad;
  }
  for (let id = 0; id < world.joints.length; id++) {
    const joint = world.joints[id];
    if (joint && joint.bodyA.id >= 0) Memory.after(first, joint.bodyA.id).isJoined = true;
    if (joint && joint.bodyB.id >= 0) Memory.after(first, joint.bodyB.id).isJoined = true;
  }
}

function writeCloths(world: WorldSim, worldId: i32, results: Packet): void {
  results.append<ClothResult>(world.cloths.length);
  for (let id = 0; id < world.cloths.length; id++) {
    const cloth = world.cloths[id];
    if (!cloth) continue;
    clothResult(results, worldId, id).particles = results.length;
    cloth.writeResults(results.append<ResultBlock>(cloth.blocks.length));
    const collision = cloth.bodyCollision;
    const blocks = collision ? collision.planes.length : 0;
    clothResult(results, worldId, id).planes = blocks ? results.length : 0;
    for (let i = 0; i < blocks; i++) {
      const planes = results.append<ContactPlanes>();
      Memory.copy(planes, collision!.planes[i]);
    }
  }
}
