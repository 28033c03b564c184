import { BpmxReader } from "babylon-mmd/esm/Loader/Optimized/Parser/bpmxReader.js";
import { PmdReader } from "babylon-mmd/esm/Loader/Parser/pmdReader.js";
import { PmxReader } from "babylon-mmd/esm/Loader/Parser/pmxReader.js";
import "yuremono/readers";
import { unreadable } from "./FileError.js";
import type { Item } from "./findItems.js";
import { checkSize } from "./limits.js";
import { loadMusic } from "./loadMusic.js";
import { extensionOf } from "./paths.js";

const READERS = { ".pmx": PmxReader, ".pmd": PmdReader, ".bpmx": BpmxReader };

/** Throws if a model or a piece of music is damaged, without putting it on. Motions are checked as they are found. */
export async function checkItem({ slot, file }: Item): Promise<void> {
  if (slot === "music") (await loadMusic(file)).dispose();
  if (slot !== "model") return;
  checkSize(file);
  try {
    await READERS[extensionOf(file.name) as keyof typeof READERS].ParseAsync(await file.arrayBuffer());
  } catch (cause) {
    throw unreadable(file, "model", cause);
  }
}
