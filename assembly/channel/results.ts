// A result packet holds a WorldResult for each world id, then the states of their bodies by id.
import { BodyState } from "../bodies/Body";
import { List } from "../core/Buffer";
import { Memory } from "../core/memory";
import { World } from "../dynamics/World";
import { Packet, vectorsIn } from "./Packet";

@unmanaged
class WorldResult {
  time: f64;
  /** Where the world's states start, in vectors. */
  start: i32;
}

export function writeResults(worlds: List<World | null>, results: Packet): void {
  results.clear();
  results.append<WorldResult>(worlds.length);
  for (let id = 0; id < worlds.length; id++) {
    const world = worlds[id];
    if (!world) continue;
    const header = worldResult(results, id);
    header.time = world.time;
    header.start = results.length;
    const states = results.append<BodyState>(world.bodies.length);
    for (let i = 0; i < world.bodies.length; i++) {
      const body = world.bodies[i];
      if (body) Memory.after(states, i).set(body.state);
    }
  }
}

/** The size of the results for this many world ids and, over all worlds, body ids. */
export function resultBytes(worlds: i32, bodies: i32): i32 {
  return worlds * <i32>Memory.stride<WorldResult>() + bodies * <i32>Memory.stride<BodyState>();
}

function worldResult(results: Packet, world: i32): WorldResult {
  return results.at<WorldResult>(world * vectorsIn<WorldResult>());
}

/** The time at which a world's dynamic bodies are where the results say. Kinematic ones are a step behind. */
export function resultTime(results: Packet, world: i32): f64 {
  return worldResult(results, world).time;
}

export function resultState(results: Packet, world: i32, body: i32): BodyState {
  return Memory.after(results.at<BodyState>(worldResult(results, world).start), body);
}

/** The address of a body's position, rotation, linear velocity and angular velocity: four floats each. */
export function resultAddress(results: Packet, world: i32, body: i32): usize {
  return changetype<usize>(resultState(results, world, body));
}
