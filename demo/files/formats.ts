import { extensionOf } from "./paths.js";

const EXTENSIONS = {
  model: [".pmx", ".pmd", ".bpmx"],
  vmd: [".vmd"],
  vpd: [".vpd"],
  audio: [".mp3", ".wav", ".ogg", ".opus", ".m4a", ".aac", ".flac"],
  image: [".png", ".jpg", ".jpeg", ".bmp", ".tga", ".dds", ".gif", ".webp", ".spa", ".sph"],
  zip: [".zip"],
  otherArchive: [".rar", ".7z", ".lzh"],
};

export type Format = keyof typeof EXTENSIONS | "macMetadata" | "unknown";

/** What macOS adds to a zip or a foreign disk. These files bear the names of real ones, and their owner never sees them. */
const MAC_METADATA = /(^|[/\\])(__MACOSX[/\\]|\._|\.DS_Store$)/;

export function formatOf(path: string): Format {
  if (MAC_METADATA.test(path)) return "macMetadata";
  const extension = extensionOf(path);
  const [format = "unknown"] = Object.entries(EXTENSIONS).find(([, known]) => known.includes(extension)) ?? [];
  return format as Format;
}

/** Whether such a file can take a part in a show by itself. */
export function isPlayable(format: Format): boolean {
  return format === "model" || format === "vmd" || format === "vpd" || format === "audio";
}
