/** What MMD's users save text in: jschardet's name for each encoding, and the browser's. */
const ENCODINGS: Record<string, string> = {
  cp932: "shift_jis",
  gb18030: "gb18030",
  "utf-8": "utf-8",
  "utf-8-sig": "utf-8",
  "utf-16": "utf-16",
};

/** A decoder for text that does not state its encoding, as a pose and the names in most zips do not. */
export async function decoderFor(text: Uint8Array): Promise<TextDecoder> {
  // It is a large download, which most visits do without.
  const { chardet } = await import("jschardet");
  const options = { includeEncodings: Object.keys(ENCODINGS), noMatchEncoding: "cp932", compatNames: false };
  return new TextDecoder(ENCODINGS[chardet.detect(text, options).encoding ?? options.noMatchEncoding]);
}
