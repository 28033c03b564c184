// A world's state as words: out in the answer to a query, and back in behind a command.
import { Archive } from "./Archive";
import { newList } from "../base/Buffer";
import { Memory } from "../base/memory";
import { ReportKind, attach, report } from "./reports";
import { World } from "../world/World";

/** The words follow it. */
@shared
@value
export class SavedState {
  version: i32;
  wordCount: i32;
}

@unmanaged
class Quad {
  words: v128;
}

export function saveWorld(world: World, tag: i32, version: i32): void {
  const archive = openArchive(version, false, 0);
  const words = archive.words;
  world.serialize(archive);
  report(ReportKind.Answer, tag, words.length);
  words.padToQuads(0);
  memory.copy(changetype<usize>(attach<Quad>(words.length >> 2)), words.data, words.length * sizeof<i32>());
  closeArchive(archive);
}

export function loadWorld(world: World, state: SavedState): void {
  const archive = openArchive(state.version, true, state.wordCount);
  memory.copy(archive.words.data, changetype<usize>(Memory.after(state, 1)), state.wordCount * sizeof<i32>());
  world.serialize(archive);
  closeArchive(archive);
}

/** One that loads has room for its words, which the caller copies in. */
export function openArchive(version: i32, isLoading: bool, wordCount: i32): Archive {
  const archive = Memory.allocate<Archive>();
  archive.version = version;
  archive.isLoading = isLoading;
  archive.words = newList<i32>();
  archive.words.resize(wordCount);
  return archive;
}

export function archiveAddress(archive: Archive): usize {
  return archive.words.data;
}

export function archiveLength(archive: Archive): i32 {
  return archive.words.length;
}

export function closeArchive(archive: Archive): void {
  archive.words.release();
  Memory.release(archive);
}
