import { BlobReader, BlobWriter, type Entry, type FileEntry, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { decoderFor } from "./decoderFor.js";
import { FileError, unreadable } from "./FileError.js";
import { formatOf, isPlayable } from "./formats.js";
import { megabytes, ZIP_LIMITS } from "./limits.js";
import { pathOf, withPath } from "./paths.js";
import type { Progress } from "./Progress.js";
import type { Report } from "./Report.js";

const READER_OPTIONS = {
  // Nothing is written to a disk, so no name can do harm.
  filenameValidation: "tolerant",
  checkCrc32: true,
  useWebWorkers: false,
} as const;

/** Those of Japanese and of Chinese Windows. */
const CODE_PAGES = ["shift_jis", "gb18030"].map((encoding) => new TextDecoder(encoding));

const NEWLINE = 0x0a;
const LAST_ASCII = 0x7f;

interface Zipped {
  readonly entry: FileEntry;
  readonly path: string;
  readonly otherReadings: readonly string[];
}

/** Unpacks zips in memory, all within one set of limits. What it cannot unpack is named in the report. */
export class Unzipper {
  readonly #progress: Progress;
  readonly #report: Report;
  #entries = 0;
  #bytes = 0;

  constructor(progress: Progress, report: Report) {
    this.#progress = progress;
    this.#report = report;
  }

  /** The files of a zip and of the zips in it, as if each zip were a folder. One of no use has only its name. */
  async unpack(zip: File, depth = 1): Promise<File[]> {
    return (await this.#report.attempt(() => this.#unpack(zip, depth))) ?? [];
  }

  async #unpack(zip: File, depth: number): Promise<File[]> {
    if (depth > ZIP_LIMITS.depth)
      throw new FileError(zip, `lies inside ${ZIP_LIMITS.depth} other zips. Unpack the outer one first.`);
    const contents = await withPaths(await this.#list(zip), zip);
    const useful = contents.filter(isUseful);
    const total = useful.reduce((sum, { entry }) => sum + entry.uncompressedSize, 0);
    this.#admit(zip, useful, total);

    const files = contents.filter((zipped) => !isUseful(zipped)).map(({ path }) => withPath(new Blob(), path));
    let done = 0;
    for (const zipped of useful) {
      this.#progress(`Unpacking ${zip.name}`, done / (total || 1));
      const file = await this.#report.attempt(() => extract(zipped, zip));
      if (file) files.push(...(formatOf(file.name) === "zip" ? await this.unpack(file, depth + 1) : [file]));
      done += zipped.entry.uncompressedSize;
    }
    return files;
  }

  async #list(zip: File): Promise<Entry[]> {
    const entries: Entry[] = [];
    try {
      for await (const entry of new ZipReader(new BlobReader(zip), READER_OPTIONS).getEntriesGenerator())
        if (this.#entries + entries.push(entry) > ZIP_LIMITS.entries) break;
    } catch (cause) {
      throw unreadable(zip, "zip", cause);
    }
    if (this.#entries + entries.length > ZIP_LIMITS.entries)
      throw new FileError(zip, `goes past the limit of ${ZIP_LIMITS.entries} zipped files. Unpack it first.`);
    this.#entries += entries.length;
    return entries;
  }

  #admit(zip: File, useful: readonly Zipped[], bytes: number): void {
    if (this.#bytes + bytes > ZIP_LIMITS.bytes)
      throw new FileError(zip, `goes past the limit of ${megabytes(ZIP_LIMITS.bytes)} unpacked. Unpack it first.`);
    if (useful.some(({ entry }) => entry.encrypted)) throw new FileError(zip, "needs a password. Unpack it first.");
    this.#bytes += bytes;
  }
}

function isUseful({ path }: Zipped): boolean {
  const format = formatOf(path);
  return isPlayable(format) || format === "image" || format === "zip";
}

/** The files among a zip's entries. Windows writes names in its own code page, so one encoding serves a whole zip. */
async function withPaths(entries: readonly Entry[], zip: File): Promise<Zipped[]> {
  const isUnmarked = ({ bitFlag, extraFieldUnicodePath, rawFilename }: Entry): boolean =>
    !bitFlag?.languageEncodingFlag && !extraFieldUnicodePath?.valid && rawFilename.some((byte) => byte > LAST_ASCII);
  const names = entries.filter(isUnmarked).flatMap(({ rawFilename }) => [...rawFilename, NEWLINE]);
  const decoder = names.length > 0 ? await decoderFor(Uint8Array.from(names)) : undefined;
  return entries.flatMap((entry) => {
    const pathIn = (encoding?: TextDecoder): string =>
      `${pathOf(zip)}/${encoding && isUnmarked(entry) ? encoding.decode(entry.rawFilename) : entry.filename}`;
    const [path, ...otherReadings] = decoder ? [decoder, ...CODE_PAGES].map(pathIn) : [pathIn()];
    return entry.directory || path.endsWith("\\") ? [] : [{ entry, path, otherReadings }];
  });
}

async function extract({ entry, path, otherReadings }: Zipped, zip: File): Promise<File> {
  try {
    // zip.js stops at an entry that outgrows its stated size.
    return withPath(await entry.getData(new BlobWriter()), path, otherReadings);
  } catch (cause) {
    throw new FileError(withPath(new Blob(), path), `cannot be unpacked. Is “${zip.name}” damaged?`, cause);
  }
}
