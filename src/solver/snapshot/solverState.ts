import { WORD_BYTES } from "../../wasm/Kernel.js";
import { CommandKind, SavedState } from "../../wasm/records.generated.js";
import type { World } from "../World.js";
import { type DurableState, decodeState, encodeState } from "./DurableState.js";
import type { Parts } from "./parts.js";

/**
 * Asks the solver for a world's state as it is after all that has been queued.
 *
 * @param interpret Runs once the events up to that state have been heard, and none after it.
 */
export async function saveSolverState<Result>(
  world: World,
  interpret: (state: DurableState) => Result,
): Promise<Parts<Result, Int32Array>> {
  const ask = <Answer>(isExact: boolean, read: (words: Int32Array) => Answer): Promise<Answer> =>
    world.channel.ask(
      (tag) => world.write(CommandKind.SaveWorld, tag, SavedState, { isExact, wordCount: 0 }),
      (_hits, words) => read(words),
    );
  const [exact, durable] = await Promise.all([
    ask(true, (words) => words),
    ask(false, (words) => interpret(decodeState(words))),
  ]);
  return { durable, exact };
}

/** Builds the world anew from its definitions, and gives it a state. Exact words need the ids that it had when saved. */
export function loadSolverState(world: World, state: DurableState | Int32Array): void {
  const isExact = state instanceof Int32Array;
  const words = isExact ? state : encodeState(state);
  world.restore(() => {
    const head = { isExact, wordCount: words.length };
    const address = world.write(CommandKind.LoadWorld, 0, SavedState, head, words.byteLength);
    world.channel.kernel.words.set(words, address / WORD_BYTES);
  });
}
