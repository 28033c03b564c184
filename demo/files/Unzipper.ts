import { BlobReader, BlobWriter, type FileEntry, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { formatOf } from "./formats.js";
import { megabytes, ZIP_LIMITS } from "./limits.js";
import { pathOf, withPath } from "./paths.js";
import type { Progress } from "./Progress.js";
import { unreadable } from "./unreadable.js";

const SHIFT_JIS = new TextDecoder("shift-jis");

const READER_OPTIONS = {
  // zip.js takes a name that is not UTF-8 for IBM's code page. Among MMD's files, it comes from Japanese Windows.
  decodeText: (bytes: Uint8Array, encoding: string) => (encoding === "cp437" ? SHIFT_JIS.decode(bytes) : undefined),
  // Nothing is written to a disk, so no name can do harm.
  filenameValidation: "tolerant",
  checkCrc32: true,
  useWebWorkers: false,
} as const;

/** Unpacks zips in memory, all within one set of limits. */
export class Unzipper {
  readonly #progress: Progress;
  #entries = 0;
  #bytes = 0;

  constructor(progress: Progress) {
    this.#progress = progress;
  }

  /** The useful files of a zip and of the zips in it, as if each zip were a folder. */
  async unpack(zip: File, depth = 1): Promise<File[]> {
    if (depth > ZIP_LIMITS.depth)
      throw new Error(`“${zip.name}” lies inside ${ZIP_LIMITS.depth} other zips. Unpack the outer one first.`);
    const entries = await this.#list(zip);
    const total = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
    this.#admit(zip, entries, total);

    const files: File[] = [];
    let done = 0;
    for (const entry of entries) {
      this.#progress(`Unpacking ${zip.name}`, done / (total || 1));
      // zip.js stops at an entry that outgrows its stated size.
      const blob = await entry.getData(new BlobWriter()).catch((cause: unknown) => {
        throw unreadable(zip, "zip", cause);
      });
      const file = withPath(blob, `${pathOf(zip)}/${entry.filename}`);
      files.push(...(formatOf(file.name) === "zip" ? await this.unpack(file, depth + 1) : [file]));
      done += entry.uncompressedSize;
    }
    return files;
  }

  async #list(zip: File): Promise<FileEntry[]> {
    const useful: FileEntry[] = [];
    try {
      for await (const entry of new ZipReader(new BlobReader(zip), READER_OPTIONS).getEntriesGenerator()) {
        if (++this.#entries > ZIP_LIMITS.entries) break;
        if (!entry.directory && formatOf(entry.filename)) useful.push(entry);
      }
    } catch (cause) {
      throw unreadable(zip, "zip", cause);
    }
    return useful;
  }

  #admit({ name }: File, entries: readonly FileEntry[], bytes: number): void {
    this.#bytes += bytes;
    if (this.#entries > ZIP_LIMITS.entries)
      throw new Error(`“${name}” goes past the limit of ${ZIP_LIMITS.entries} zipped files. Unpack it first.`);
    if (this.#bytes > ZIP_LIMITS.bytes)
      throw new Error(`“${name}” goes past the limit of ${megabytes(ZIP_LIMITS.bytes)} unpacked. Unpack it first.`);
    if (entries.some(({ encrypted }) => encrypted)) throw new Error(`“${name}” needs a password. Unpack it first.`);
  }
}
