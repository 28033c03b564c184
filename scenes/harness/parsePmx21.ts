import type { PmxObject } from "babylon-mmd/esm/Loader/Parser/pmxObject.js";
import { PmxReader } from "babylon-mmd/esm/Loader/Parser/pmxReader.js";

/** "PMX ", and then the version as a float. */
const SIGNATURE = 0x504d_5820;
const HEAD_BYTES = 8;

/** Parses a PMX 2.1 file, whose flip and impulse morphs a loaded mesh lacks. Any other file gives undefined. */
export async function parsePmx21(bytes: Uint8Array): Promise<PmxObject | undefined> {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < HEAD_BYTES || view.getUint32(0) !== SIGNATURE || !(view.getFloat32(4, true) > 2)) return undefined;
  return PmxReader.ParseAsync(new Uint8Array(bytes).buffer);
}
