import { withPath } from "./paths.js";

/** Every file of a drop, those in folders too. Call it within the event, as the browser empties the list afterwards. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const reads = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry) return filesUnder(entry);
    // What comes from another page, and not from a disk, has no entry.
    const file = item.getAsFile();
    return file ? [withPath(file, file.name)] : [];
  });
  return (await Promise.all(reads)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [withPath(file, entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  // A reader gives a large folder in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesUnder))).flat());
  }
}
