/** A copy of a file that knows its path, in the property that only a folder picker sets. */
export function withPath(file: Blob, path: string): File {
  // macOS may store が as か and a mark, where a model's texture list has the one character.
  const tidy = path.normalize().replaceAll("\\", "/");
  const copy = new File([file], tidy.slice(tidy.lastIndexOf("/") + 1), { type: file.type });
  return Object.defineProperty(copy, "webkitRelativePath", { value: tidy });
}

export function pathOf(file: File): string {
  return file.webkitRelativePath || file.name;
}

/** With its closing slash; empty for a file that came by itself. */
export function folderOf(file: File): string {
  const path = pathOf(file);
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** In lower case, with its dot. */
export function extensionOf(path: string): string {
  return /\.[^./\\]*$/.exec(path)?.[0].toLowerCase() ?? "";
}
