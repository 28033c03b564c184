// A result packet holds a WorldResult for each world id. Each world then has the states of its bodies by id, a
// ClothResult for each cloth id, and those cloths' particles.
import { BodyState } from "../bodies/Body";
import { ResultBlock } from "../cloth/definitions";
import { List } from "../core/Buffer";
import { Memory } from "../core/memory";
import { World } from "../dynamics/World";
import { Packet, vectorsIn } from "../core/Packet";

/** Places in the packet count vectors. */
@unmanaged
class WorldResult {
  time: f64;
  bodies: i32;
  cloths: i32;
}

@unmanaged
class ClothResult {
  particles: i32;
}

export function writeResults(worlds: List<World | null>, results: Packet): void {
  results.clear();
  results.append<WorldResult>(worlds.length);
  for (let id = 0; id < worlds.length; id++) {
    const world = worlds[id];
    if (!world) continue;
    worldResult(results, id).time = world.time;
    worldResult(results, id).bodies = results.length;
    const states = results.append<BodyState>(world.bodies.length);
    for (let i = 0; i < world.bodies.length; i++) {
      const body = world.bodies[i];
      if (body) Memory.after(states, i).set(body.state);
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
}

/** Room enough for the results of one world id, with this many body ids, cloth ids and particles in all. */
export function resultBytes(bodies: i32, cloths: i32, particles: i32): i32 {
  const blocks = (particles >> 2) + cloths;
  const vectors =
    vectorsIn<WorldResult>() +
    bodies * vectorsIn<BodyState>() +
    cloths * vectorsIn<ClothResult>() +
    blocks * vectorsIn<ResultBlock>();
  return vectors * <i32>sizeof<v128>();
}

function worldResult(results: Packet, world: i32): WorldResult {
  return results.at<WorldResult>(world * vectorsIn<WorldResult>());
}

function clothResult(results: Packet, world: i32, cloth: i32): ClothResult {
  return Memory.after(results.at<ClothResult>(worldResult(results, world).cloths), cloth);
}

/** The time at which a world's dynamic bodies are where the results say. Kinematic ones and cloth are a step behind. */
export function resultTime(results: Packet, world: i32): f64 {
  return worldResult(results, world).time;
}

export function resultState(results: Packet, world: i32, body: i32): BodyState {
  return Memory.after(results.at<BodyState>(worldResult(results, world).bodies), body);
}

/** The address of a body's position, rotation, linear velocity and angular velocity: four floats each. */
export function resultAddress(results: Packet, world: i32, body: i32): usize {
  return changetype<usize>(resultState(results, world, body));
}

/** The first of a cloth's blocks. */
export function clothResults(results: Packet, world: i32, cloth: i32): ResultBlock {
  return results.at<ResultBlock>(clothResult(results, world, cloth).particles);
}
