import { messageOf } from "../../src/support/text.js";
import { withPath } from "./paths.js";
import type { Report } from "./Report.js";

/** Every file of a drop, those in folders too. Call it within the event, as the browser empties the list afterwards. */
export async function droppedFiles({ items }: DataTransfer, report: Report): Promise<File[]> {
  const reads = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry) return filesUnder(entry, report);
    // What comes from another page, and not from a disk, has no entry.
    const file = item.getAsFile();
    return file ? [withPath(file, file.name)] : [];
  });
  return (await Promise.all(reads)).flat();
}

/** What the disk refuses, as Windows does a very long path, is named in the report. */
async function filesUnder(entry: FileSystemEntry, report: Report): Promise<File[]> {
  try {
    if (entry.isDirectory) return await filesIn(entry as FileSystemDirectoryEntry, report);
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [withPath(file, entry.fullPath.slice(1))];
  } catch (error) {
    report.warnings.push(`“${entry.name}” cannot be read from the disk. (${messageOf(error)})`);
    return [];
  }
}

async function filesIn(folder: FileSystemDirectoryEntry, report: Report): Promise<File[]> {
  const reader = folder.createReader();
  const files: File[] = [];
  // A reader gives a large folder in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map((entry) => filesUnder(entry, report)))).flat());
  }
}
