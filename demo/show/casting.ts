// Which of the files that are open play together.
import type { Item, Slot } from "../files/findItems.js";
import { folderOf, pathOf } from "../files/paths.js";

/** A file for some of the slots. Undefined, if it is stated, empties a slot. */
export type Cast = { [slot in Slot]?: Item };

/** The slots whose files are made for one dance, and what each is called. */
export const COMPANIONS = { music: "music", camera: "camera", face: "lip sync" } as const;
export const COMPANION_SLOTS = Object.keys(COMPANIONS) as (keyof typeof COMPANIONS)[];

/** The first of each kind among files that were just opened. A dance brings its own companions, and no others. */
export function castOf(items: readonly Item[]): Cast {
  const first: Cast = Object.fromEntries(items.toReversed().map((item) => [item.slot, item]));
  return first.motion ? { ...first, ...companionsOf(first.motion, items) } : first;
}

/**
 * The music, camera and lip sync of a dance: those that were opened with it, unless they lie nearer to another dance.
 * Of several, the one that is playing stays.
 */
export function companionsOf(dance: Item, library: readonly Item[], playing: Cast = {}): Cast {
  const batch = library.filter((item) => item.batch === dance.batch);
  const dances = batch.filter(({ slot }) => slot === "motion");
  const own = batch.filter((item) => dances.every((other) => nearness(item, other) <= nearness(item, dance)));
  return Object.fromEntries(
    COMPANION_SLOTS.map((slot) => [
      slot,
      own.find((item) => item === playing[slot]) ?? own.find((item) => item.slot === slot),
    ]),
  );
}

/** How many folders two files are both in. */
function nearness(a: Item, b: Item): number {
  const [ours, theirs] = [a, b].map(({ file }) => folderOf(pathOf(file)).split("/").slice(0, -1));
  const parting = ours.findIndex((folder, depth) => folder !== theirs[depth]);
  return parting < 0 ? ours.length : parting;
}
