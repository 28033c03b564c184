import { WORD_BYTES } from "../../wasm/Kernel.js";
import { CommandKind, SavedState } from "../../wasm/records.generated.js";
import type { World } from "../World.js";
import { FORMAT_VERSION } from "./container.js";

/**
 * Asks the solver for a world's state as it is after all that has been queued.
 *
 * @param interpret Runs once the events up to that state have been heard, and none after it.
 */
export function saveSolverState<Result>(world: World, interpret: (words: Int32Array) => Result): Promise<Result> {
  return world.channel.ask(
    (tag) => world.write(CommandKind.SaveWorld, tag, SavedState, { version: FORMAT_VERSION, wordCount: 0 }),
    (_hits, words) => interpret(words),
  );
}

/** Builds the world anew from its definitions, which must be those that it had when it was saved, and gives it that state. */
export function loadSolverState(world: World, version: number, words: Int32Array): void {
  world.restore(() => {
    const address = world.write(
      CommandKind.LoadWorld,
      0,
      SavedState,
      { version, wordCount: words.length },
      words.byteLength,
    );
    world.channel.kernel.words.set(words, address / WORD_BYTES);
  });
}
