import { VmdData } from "babylon-mmd/esm/Loader/Parser/vmdObject.js";
import { type Format, formatOf } from "./formats.js";
import { checkSize } from "./limits.js";
import { pathOf } from "./paths.js";
import type { Progress } from "./Progress.js";

/** The parts that a file can play in a show. A face is a motion of morphs alone, such as lip sync. */
export const SLOTS = ["model", "motion", "face", "camera", "music"] as const;
export type Slot = (typeof SLOTS)[number];

/** A file that can be put on. */
export interface Item {
  readonly slot: Slot;
  readonly file: File;
  /** Those that were opened with it. */
  readonly images: readonly File[];
}

/** What these files and the zips among them hold, the largest first. It throws if they hold nothing to play. */
export async function findItems(opened: readonly File[], progress: Progress): Promise<Item[]> {
  const files = await unpackZips(opened, progress);
  const images = only("image", files);
  const items: Item[] = [];
  for (const file of files.toSorted((a, b) => b.size - a.size))
    for (const slot of await slotsOf(file)) items.push({ slot, file, images });
  if (items.length > 0) return items;

  const [archive] = only("otherArchive", files);
  if (archive) throw new Error(`“${archive.name}” is not a zip. Unpack it first, and open its folder.`);
  const advice = images.length > 0 ? " Open textures together with their model." : "";
  throw new Error(`There is no model (PMX, PMD, BPMX), music or motion (VMD) among these files.${advice}`);
}

function only(format: Format, files: readonly File[]): File[] {
  return files.filter((file) => formatOf(pathOf(file)) === format);
}

async function unpackZips(opened: readonly File[], progress: Progress): Promise<readonly File[]> {
  const zips = only("zip", opened);
  if (zips.length === 0) return opened;
  const unzipper = new (await import("./Unzipper.js")).Unzipper(progress);
  const files = [...opened];
  for (const zip of zips) files.push(...(await unzipper.unpack(zip)));
  return files;
}

async function slotsOf(file: File): Promise<Slot[]> {
  const format = formatOf(pathOf(file));
  if (format === "audio") return ["music"];
  if (format === "model") return ["model"];
  if (format !== "vmd") return [];

  checkSize(file);
  const vmd = VmdData.CheckedCreate(await file.arrayBuffer());
  // A damaged one is listed, and says what is wrong with it when it is chosen.
  if (!vmd) return ["motion"];
  const slots: Slot[] = vmd.cameraKeyFrameCount > 0 ? ["camera"] : [];
  if (vmd.boneKeyFrameCount > 0) slots.push("motion");
  else if (vmd.morphKeyFrameCount > 0) slots.push("face");
  return slots;
}
