import { List, newList, zeroedList } from "../../base/Buffer";

/** The index in an unused lane of a batch. */
export const NO_CONSTRAINT = -1;

/** The number of colours, which are the bits of a u64. A constraint that finds none free gets a batch to itself. */
const COLOURS = 64;

/** The particles of a tile, whose positions take half of a first-level cache of 32 KiB. */
const TILE_PARTICLES = 1024;

/**
 * Orders constraints in batches of four that share no particle, by greedy colouring.
 *
 * @param particles `arity` particle indices for each constraint.
 * @returns Constraint indices, with NO_CONSTRAINT in unused lanes. The caller releases the list.
 */
export function colourConstraints(particles: List<i32>, arity: i32, particleCount: i32): List<i32> {
  const count = particles.length / arity;
  const taken = newList<u64>();
  const colours = newList<i32>();
  const starts = newList<i32>();
  taken.zero(particleCount);
  starts.zero(COLOURS + 2);
  for (let i = 0; i < count; i++) {
    let used: u64 = 0;
    for (let k = 0; k < arity; k++) used |= taken[particles[i * arity + k]];
    const lowestFree = ~used & (used + 1);
    for (let k = 0; k < arity; k++) taken[particles[i * arity + k]] |= lowestFree;
    const colour = <i32>ctz(lowestFree);
    colours.push(colour);
    starts[colour + 1] += lanesFor(colour);
  }
  for (let colour = 1; colour <= COLOURS + 1; colour++)
    starts[colour] = starts[colour - 1] + ((starts[colour] + 3) & ~3);

  const order = newList<i32>();
  for (let i = 0; i < starts[COLOURS + 1]; i++) order.push(NO_CONSTRAINT);
  for (let i = 0; i < count; i++) {
    order[starts[colours[i]]] = i;
    starts[colours[i]] += lanesFor(colours[i]);
  }
  taken.release();
  colours.release();
  starts.release();
  return tile(order, particles, arity, particleCount);
}

/**
 * Loop tiling: reorders batches so that a pass takes the particles a tile at a time, and not once for each colour. A batch
 * stays behind every earlier one that shares a particle with it, so the result is the same to the bit.
 *
 * @param order It is released, and a new list is returned.
 */
function tile(order: List<i32>, particles: List<i32>, arity: i32, particleCount: i32): List<i32> {
  const tileCount = particleCount / TILE_PARTICLES + 1;
  const lastTiles = zeroedList<i32>(particleCount);
  const tiles = zeroedList<i32>(order.length >> 2);
  const starts = zeroedList<i32>(tileCount + 1);
  for (let first = 0; first < order.length; first += 4) {
    let tile = 0;
    // The first round finds the batch's tile, and the second notes it for its particles.
    for (let round = 0; round < 2; round++) {
      for (let i = first; i < first + 4 && order[i] != NO_CONSTRAINT; i++) {
        for (let k = 0; k < arity; k++) {
          const particle = particles[order[i] * arity + k];
          lastTiles[particle] = tile = max(tile, max(lastTiles[particle], particle / TILE_PARTICLES));
        }
      }
    }
    tiles[first >> 2] = tile;
    starts[tile + 1] += 4;
  }
  for (let tile = 1; tile < tileCount; tile++) starts[tile] += starts[tile - 1];

  const tiled = zeroedList<i32>(order.length);
  for (let batch = 0; batch < tiles.length; batch++) {
    tiled.setLanes(starts[tiles[batch]], order.lanes(4 * batch));
    starts[tiles[batch]] += 4;
  }
  order.release();
  lastTiles.release();
  tiles.release();
  starts.release();
  return tiled;
}

function lanesFor(colour: i32): i32 {
  return colour == COLOURS ? 4 : 1;
}
