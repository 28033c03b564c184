/** A copy of a file that knows its path. babylon-mmd finds textures by this property, which only a picker sets. */
export function withPath(file: File, path: string): File {
  // macOS may store が as か and a mark, where a model's texture list has the one character.
  const copy = new File([file], file.name.normalize(), { type: file.type });
  return Object.defineProperty(copy, "webkitRelativePath", { value: path.normalize() });
}

/** With its closing slash; empty for a file that came by itself. */
export function folderOf({ webkitRelativePath: path }: File): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** In lower case, with its dot. */
export function extensionOf({ name }: File): string {
  return /\.[^.]*$/.exec(name)?.[0].toLowerCase() ?? "";
}
