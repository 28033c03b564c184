import { VmdData } from "babylon-mmd/esm/Loader/Parser/vmdObject.js";
import "yuremono/readers";
import { FileError, unreadable } from "./FileError.js";
import { type Format, formatOf } from "./formats.js";
import { checkSize } from "./limits.js";
import { pathOf } from "./paths.js";
import type { Progress } from "./Progress.js";
import { readPose } from "./readPose.js";
import { listNames, type Report } from "./Report.js";

/** The parts that a file can play in a show. A motion may be a pose. A face has morphs alone, as lip sync does. */
export const SLOTS = ["model", "motion", "face", "camera", "music"] as const;
export type Slot = (typeof SLOTS)[number];

/** A file that can be put on. */
export interface Item {
  readonly slot: Slot;
  readonly file: File;
  /** The same object for all that were opened together. */
  readonly batch: { readonly images: readonly File[] };
}

/** What these files and the zips among them hold, the largest first and poses last. The report names the rest. */
export async function findItems(opened: readonly File[], progress: Progress, report: Report): Promise<Item[]> {
  const files = await unpackZips(opened, progress, report);
  const batch = { images: only("image", files) };
  const isPose = (file: File): number => Number(formatOf(pathOf(file)) === "vpd");
  const items: Item[] = [];
  for (const file of files.toSorted((a, b) => isPose(a) - isPose(b) || b.size - a.size))
    for (const slot of (await report.attempt(() => slotsOf(file))) ?? []) items.push({ slot, file, batch });

  const passOver = (format: Format, lines: string[], reason: string): void => {
    const names = only(format, files).map(({ name }) => name);
    if (names.length > 0) lines.push(`Passed over ${listNames(names)}: ${reason}`);
  };
  passOver("otherArchive", report.warnings, "of archives, only zips open. Unpack it first, and open its folder.");
  if (only("model", files).length === 0) passOver("image", report.notes, "open textures together with their model.");
  passOver("unknown", report.notes, "not a model, motion, pose, texture or music.");
  return items;
}

function only(format: Format, files: readonly File[]): File[] {
  return files.filter((file) => formatOf(pathOf(file)) === format);
}

async function unpackZips(opened: readonly File[], progress: Progress, report: Report): Promise<readonly File[]> {
  const zips = only("zip", opened);
  if (zips.length === 0) return opened;
  const unzipper = new (await import("./Unzipper.js")).Unzipper(progress, report);
  const files = [...opened];
  for (const zip of zips) files.push(...(await unzipper.unpack(zip)));
  return files;
}

async function slotsOf(file: File): Promise<Slot[]> {
  const format = formatOf(pathOf(file));
  if (format === "audio") return ["music"];
  if (format === "model") return ["model"];
  if (format !== "vmd" && format !== "vpd") return [];

  checkSize(file);
  const { bones, morphs, cameras } = await (format === "vmd" ? countMotionKeys(file) : countPoseKeys(file));
  if (bones + morphs + cameras === 0) throw new FileError(file, "has no keys for a model or a camera.");
  const slots: Slot[] = cameras > 0 ? ["camera"] : [];
  if (bones > 0) slots.push("motion");
  else if (morphs > 0) slots.push("face");
  return slots;
}

type KeyCounts = Record<"bones" | "morphs" | "cameras", number>;

async function countMotionKeys(file: File): Promise<KeyCounts> {
  try {
    const vmd = VmdData.CheckedCreate(await file.arrayBuffer());
    if (vmd) return { bones: vmd.boneKeyFrameCount, morphs: vmd.morphKeyFrameCount, cameras: vmd.cameraKeyFrameCount };
  } catch (cause) {
    throw unreadable(file, "motion", cause);
  }
  throw unreadable(file, "motion");
}

async function countPoseKeys(file: File): Promise<KeyCounts> {
  const { bones, morphs } = await readPose(file);
  return { bones: Object.keys(bones).length, morphs: Object.keys(morphs).length, cameras: 0 };
}
