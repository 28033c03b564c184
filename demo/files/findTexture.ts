import { folderOf, pathOf } from "./paths.js";

/** The names along a path, as Windows would compare them. */
function namesOf(path: string): string[] {
  const names: string[] = [];
  for (const name of path.normalize().toLowerCase().split(/[/\\]/)) {
    if (name === "..") names.pop();
    else if (name !== "." && name !== "") names.push(name.trim());
  }
  return names;
}

/**
 * The image at a path that a model gives. Failing that, it is the only one of that name in or under the model's
 * folder: a phone's picker drops all folders, and some models hold paths of their author's disk.
 */
export function findTexture(path: string, model: File, images: readonly File[]): File | undefined {
  const folder = folderOf(model);
  const wanted = namesOf(folder + path);
  const namesakes = images.filter(({ name }) => namesOf(name)[0] === wanted.at(-1));
  const exact = namesakes.find((image) => namesOf(pathOf(image)).join("/") === wanted.join("/"));
  const nearby = namesakes.filter((image) => pathOf(image).startsWith(folder));
  return exact ?? (nearby.length === 1 ? nearby[0] : undefined);
}
