// The state that the main thread's kernel holds, as the words of an exact part.
import type { ArchivePointer } from "../../wasm/exports.generated.js";
import { type Kernel, WORD_BYTES } from "../../wasm/Kernel.js";

/** Passes something's state through an archive, in either direction. */
type Serializer = (archive: ArchivePointer) => void;

export function saveWords(kernel: Kernel, serialize: Serializer): Int32Array {
  const { exports } = kernel;
  const archive = exports.openArchive(false, 0);
  serialize(archive);
  const start = exports.archiveAddress(archive) / WORD_BYTES;
  const words = kernel.words.slice(start, start + exports.archiveLength(archive));
  exports.closeArchive(archive);
  return words;
}

export function loadWords(kernel: Kernel, words: Int32Array, serialize: Serializer): void {
  const { exports } = kernel;
  const archive = exports.openArchive(true, words.length);
  kernel.words.set(words, exports.archiveAddress(archive) / WORD_BYTES);
  serialize(archive);
  exports.closeArchive(archive);
}
