// The making of archives, for scripts and for the solver's side.
import { Archive } from "./Archive";
import { newList } from "../base/Buffer";
import { Memory } from "../base/memory";

/** The head of a world's saved state. Its words follow it. */
@shared
@value
export class SavedState {
  wordCount: i32;
  /** Whether the words are an `Archive`'s. Otherwise they are the records of world/durableState.ts. */
  isExact: bool;
}

/** Creates an archive. One that loads has room for its words, which the caller copies in. */
export function openArchive(isLoading: bool, wordCount: i32): Archive {
  const archive = Memory.allocate<Archive>();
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
