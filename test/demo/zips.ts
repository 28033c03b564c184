import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-native.js";
import { encodeShiftJis } from "../../scenes/formats/shiftJis.js";

/** A zip of `{ path: bytes or text }`. */
export async function zip(contents, options = {}) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [path, data] of Object.entries(contents))
    await writer.add(path, new Uint8ArrayReader(new Uint8Array(Buffer.from(data))));
  return writer.close();
}

/** With names in a code page, as Windows writes them. Japanese Windows has Shift-JIS. */
export function windowsZip(contents, encode = encodeShiftJis) {
  return zip(contents, { useUnicodeFileNames: false, encodeText: (text) => Uint8Array.from(encode(text)) });
}

let gbkCodes;

/** The code page of Chinese Windows. Node only decodes it, so the table comes from decoding every code once. */
export function encodeGbk(text) {
  if (!gbkCodes) {
    const decoder = new TextDecoder("gbk");
    gbkCodes = new Map();
    for (let lead = 0x81; lead <= 0xfe; lead++)
      for (let trail = 0x40; trail <= 0xfe; trail++)
        gbkCodes.set(decoder.decode(Uint8Array.of(lead, trail)), [lead, trail]);
  }
  return [...text].flatMap((character) => gbkCodes.get(character) ?? character.charCodeAt(0));
}
