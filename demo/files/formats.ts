import { extensionOf } from "./paths.js";

const EXTENSIONS = {
  model: [".pmx", ".pmd", ".bpmx"],
  vmd: [".vmd"],
  audio: [".mp3", ".wav", ".ogg", ".opus", ".m4a", ".aac", ".flac"],
  image: [".png", ".jpg", ".jpeg", ".bmp", ".tga", ".dds", ".gif", ".webp", ".spa", ".sph"],
  zip: [".zip"],
  otherArchive: [".rar", ".7z", ".lzh"],
};

export type Format = keyof typeof EXTENSIONS;

/** What macOS adds to a zip or a foreign disk. These files bear the names of real ones. */
const MAC_METADATA = /(^|[/\\])(__MACOSX[/\\]|\._)/;

/** Undefined for a file that is of no use here. */
export function formatOf(path: string): Format | undefined {
  if (MAC_METADATA.test(path)) return undefined;
  const extension = extensionOf(path);
  return (Object.keys(EXTENSIONS) as Format[]).find((format) => EXTENSIONS[format].includes(extension));
}
