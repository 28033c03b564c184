// A world's state as words: out in the answer to a query, and back in behind a command.
import { Memory } from "../base/memory";
import { SavedState, closeArchive, openArchive } from "../protocol/archives";
import { ReportKind, attach, report } from "../protocol/reports";
import { readDurableState, writeDurableState } from "./durableState";
import { WorldSim } from "./WorldSim";

export function saveWorld(world: WorldSim, tag: i32, isExact: bool): void {
  const archive = openArchive(false, 0);
  const words = archive.words;
  if (isExact) world.serialize(archive);
  else writeDurableState(world, words);
  report(ReportKind.Answer, tag, words.length);
  words.padToQuads(0);
  memory.copy(attach(words.length >> 2), words.data, words.length * sizeof<i32>());
  closeArchive(archive);
}

export function loadWorld(world: WorldSim, state: SavedState): void {
  const archive = openArchive(true, state.wordCount);
  memory.copy(archive.words.data, changetype<usize>(Memory.after(state, 1)), state.wordCount * sizeof<i32>());
  if (state.isExact) world.serialize(archive);
  else readDurableState(world, archive.words);
  closeArchive(archive);
}
