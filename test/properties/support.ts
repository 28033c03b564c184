// YUREMONO_RUNS=50 gives every property fifty times its runs, and YUREMONO_SEED gives it other ones.
import fc from "fast-check";
import { it } from "vitest";
import { throwIfTrapped } from "../tools/traps.js";

const effort = Number(process.env.YUREMONO_RUNS ?? 1);
const seed = Number(process.env.YUREMONO_SEED ?? 1);

/** A test that the predicate throws for none of so many draws from the arbitraries. */
export function property(name, runs, arbitraries, predicate) {
  const holds = fc.asyncProperty(...arbitraries, async (...values) => {
    try {
      await predicate(...values);
    } finally {
      // A trap is the cause of whatever else went wrong, and fails the draw even if the runtime has recovered from it.
      throwIfTrapped();
    }
  });
  it(name, () => fc.assert(holds, { seed, numRuns: runs * effort }), 60_000 * effort);
}

/** For `Dice`. One seed is no simpler than another, so it does not shrink. */
export const seeds = fc.noShrink(fc.noBias(fc.nat()));

/** Lists of a name from the table and the seed of its arguments. A failing list shrinks to the calls that matter. */
export function sequencesOf(table, maxLength) {
  const name = fc.noShrink(fc.noBias(fc.constantFrom(...Object.keys(table))));
  return fc.array(fc.tuple(name, seeds), { maxLength, size: "max" });
}

/** What the engine says when code stumbles, as opposed to refusing. */
const STUMBLE = /Cannot (read|set|destructure) prop|is not a function|is not iterable|out of bounds|Invalid .*length/;

/** Whether the call was refused. Any other error is thrown on. */
export async function isRefused(call) {
  try {
    await call();
    return false;
  } catch (error) {
    const isOurs = [Error, TypeError, RangeError].includes(error.constructor) && !STUMBLE.test(error.message);
    if (!isOurs) throw error;
    return true;
  }
}
