import { checkItem } from "../files/checkItem.js";
import { FileError } from "../files/FileError.js";
import { findItems, type Item } from "../files/findItems.js";
import type { Progress } from "../files/Progress.js";
import { listNames, type Report } from "../files/Report.js";
import { type Cast, castOf } from "./casting.js";

const NOTHING = "There is no model (PMX, PMD, BPMX), motion (VMD), pose (VPD) or music among these files.";

/**
 * Puts on the best of these files that loads, and resolves to all that are sound. The report names every other file.
 * If none plays, it rejects with that report.
 *
 * @param putOn Loads a cast whole or not at all.
 */
export async function openFiles(
  files: readonly File[],
  putOn: (cast: Cast) => Promise<void>,
  progress: Progress,
  report: Report,
): Promise<Item[]> {
  let items = await withSoundSpares(await findItems(files, progress, report), progress, report);
  while (items.length > 0) {
    try {
      await putOn(castOf(items));
      const spares = sparesOf(items).map(({ file }) => file.name);
      if (spares.length > 0) report.notes.push(`Also in the menus under Files: ${listNames(spares)}.`);
      return items;
    } catch (error) {
      if (!(error instanceof FileError && items.some(({ file }) => file === error.file))) throw error;
      report.warnings.push(error.message);
      items = items.filter(({ file }) => file !== error.file);
    }
  }
  if (report.warnings.length === 0) report.warnings.push(NOTHING);
  throw new Error(report.text);
}

function sparesOf(items: readonly Item[]): Item[] {
  const cast = castOf(items);
  return items.filter((item) => cast[item.slot] !== item);
}

/** Those that will play are tried by loading them. The others would fail only when they are chosen, so are read now. */
async function withSoundSpares(items: readonly Item[], progress: Progress, report: Report): Promise<Item[]> {
  const spares = sparesOf(items);
  const damaged = new Set(spares);
  for (const [done, spare] of spares.entries()) {
    progress(`Checking ${spare.file.name}`, done / spares.length);
    await report.attempt(() => checkItem(spare).then(() => damaged.delete(spare)));
  }
  return items.filter((item) => !damaged.has(item));
}
