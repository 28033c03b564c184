// A world's state as words: out in the answer to a query, and back in behind a command.
import { Memory } from "../base/memory";
import { SavedState, closeArchive, openArchive } from "../protocol/archives";
import { ReportKind, attach, report } from "../protocol/reports";
import { World } from "./World";

export function saveWorld(world: World, tag: i32, version: i32): void {
  const archive = openArchive(version, false, 0);
  const words = archive.words;
  world.serialize(archive);
  report(ReportKind.Answer, tag, words.length);
  words.padToQuads(0);
  memory.copy(attach(words.length >> 2), words.data, words.length * sizeof<i32>());
  closeArchive(archive);
}

export function loadWorld(world: World, state: SavedState): void {
  const archive = openArchive(state.version, true, state.wordCount);
  memory.copy(archive.words.data, changetype<usize>(Memory.after(state, 1)), state.wordCount * sizeof<i32>());
  world.serialize(archive);
  closeArchive(archive);
}
