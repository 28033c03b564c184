const readings = new WeakMap<File, readonly string[]>();

/**
 * A copy of a file that knows its path, in the property that only a folder picker sets.
 *
 * @param otherReadings The same path in each encoding that its zip may have.
 */
export function withPath(file: Blob, path: string, otherReadings: readonly string[] = []): File {
  const tidy = tidied(path);
  const copy = new File([file], tidy.slice(tidy.lastIndexOf("/") + 1), { type: file.type });
  readings.set(copy, otherReadings.map(tidied));
  return Object.defineProperty(copy, "webkitRelativePath", { value: tidy });
}

/** macOS may store が as か and a mark, where a model's texture list has the one character. */
function tidied(path: string): string {
  return path.normalize().replaceAll("\\", "/");
}

/** A file's path, and then its other readings. */
export function readingsOf(file: File): string[] {
  return [pathOf(file), ...(readings.get(file) ?? [])];
}

export function pathOf(file: File): string {
  return file.webkitRelativePath || file.name;
}

/** With its closing slash; empty for a file that came by itself. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** In lower case, with its dot. */
export function extensionOf(path: string): string {
  return /\.[^./\\]*$/.exec(path)?.[0].toLowerCase() ?? "";
}
