import { List, newList } from "../../base/Buffer";

/** The index in an unused lane of a batch. */
export const NO_CONSTRAINT = -1;

/** The number of colours, which are the bits of a u64. A constraint that finds none free gets a batch to itself. */
const COLOURS = 64;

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
  return order;
}

function lanesFor(colour: i32): i32 {
  return colour == COLOURS ? 4 : 1;
}
