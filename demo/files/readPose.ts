import type { VpdObject } from "babylon-mmd/esm/Loader/Parser/vpdObject.js";
import { VpdReader } from "babylon-mmd/esm/Loader/Parser/vpdReader.js";
import { decoderFor } from "./decoderFor.js";
import { unreadable } from "./FileError.js";

/** How the reader's warnings start when it has dropped a value, and would go on to give part of a pose. */
const LOST_VALUE = /^(Invalid|Position|Rotation)/;

const STRICT = {
  log: (): void => {},
  error: (): void => {},
  warn(message: string): void {
    if (LOST_VALUE.test(message)) throw new Error(message);
  },
};

/** Reads a VPD file. MMD writes it in Shift-JIS, and editors and other tools in what they like. */
export async function readPose(file: File): Promise<VpdObject> {
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const text = (await decoderFor(bytes)).decode(bytes);
    // The reader would take blanks at the end of a line for part of a name.
    const lines = text.trim().split(/\r\n?|\n/);
    return VpdReader.Parse(lines.map((line) => line.replace(/[ \t]+$/, "")).join("\n"), STRICT);
  } catch (cause) {
    throw unreadable(file, "pose", cause);
  }
}
