// What a message carries in transfer mode: a view, whose buffer is transferred. From the worker it is exactly the
// results. The main thread writes its next commands into that same view, and their number into its last word, and so
// makes no view of its own.
import { WORD_BYTES } from "../../wasm/Kernel.js";

export type Parcel = Int32Array<ArrayBuffer>;

/** Main thread: puts commands into a parcel whose results have been read, or into a longer one. */
export function packCommands(spent: Parcel, commands: Int32Array): Parcel {
  const parcel = commands.length < spent.length ? spent : resized(spent, commands.length + 1);
  parcel.set(commands);
  parcel[parcel.length - 1] = commands.length;
  return parcel;
}

/** Worker: the commands in a parcel. */
export function commandsOf(parcel: Parcel): Int32Array {
  return parcel.subarray(0, parcel[parcel.length - 1]);
}

/** Worker: puts results into the buffer of a parcel whose commands have been carried out, or into a larger one. */
export function packResults(spent: Parcel, results: Int32Array): Parcel {
  const parcel = resized(spent, results.length);
  parcel.set(results);
  return parcel;
}

/** A new buffer has as much again to spare. */
function resized({ buffer }: Parcel, words: number): Parcel {
  const bytes = words * WORD_BYTES;
  return new Int32Array(bytes <= buffer.byteLength ? buffer : new ArrayBuffer(2 * bytes), 0, words);
}
