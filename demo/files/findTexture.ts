import { folderOf, readingsOf } from "./paths.js";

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
 * folder: a phone's picker drops all folders, and some models hold paths of their author's disk. A few short names
 * do not always show a zip's encoding, so the path may match in any reading.
 */
export function findTexture(path: string, model: File, images: readonly File[]): File | undefined {
  return readingsOf(model)
    .map((modelPath, reading) => {
      const pathOf = (image: File): string => readingsOf(image)[reading] ?? readingsOf(image)[0];
      const folder = folderOf(modelPath);
      const wanted = namesOf(folder + path);
      const namesakes = images.filter((image) => namesOf(pathOf(image)).at(-1) === wanted.at(-1));
      const exact = namesakes.find((image) => namesOf(pathOf(image)).join("/") === wanted.join("/"));
      const nearby = namesakes.filter((image) => pathOf(image).startsWith(folder));
      return exact ?? (nearby.length === 1 ? nearby[0] : undefined);
    })
    .find((image) => image);
}
