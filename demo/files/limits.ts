import { FileError } from "./FileError.js";

const MEGABYTE = 2 ** 20;

/** For all the zips that are opened together. A tab that holds much more is likely to be ended by its browser. */
export const ZIP_LIMITS = { entries: 10_000, bytes: 1024 * MEGABYTE, depth: 2 } as const;

/** A model, a motion or a texture is read into memory whole. */
export const LARGEST_FILE = 256 * MEGABYTE;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MEGABYTE)} MB`;
}

export function checkSize(file: File): void {
  if (file.size > LARGEST_FILE)
    throw new FileError(file, `has ${megabytes(file.size)}, and the limit for one file is ${megabytes(LARGEST_FILE)}.`);
}
