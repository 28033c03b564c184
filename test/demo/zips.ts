import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-native.js";
import { encodeShiftJis } from "../../scenes/formats/shiftJis.js";

/** A zip of `{ path: bytes or text }`. */
export async function zip(contents, options = {}) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [path, data] of Object.entries(contents))
    await writer.add(path, new Uint8ArrayReader(new Uint8Array(Buffer.from(data))));
  return writer.close();
}

/** With names in Shift-JIS, as Japanese Windows writes them. */
export function windowsZip(contents) {
  return zip(contents, { useUnicodeFileNames: false, encodeText: (text) => Uint8Array.from(encodeShiftJis(text)) });
}
