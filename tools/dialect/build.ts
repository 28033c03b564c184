// Writes the kernel and the modules that describe it to scripts.
// `--names` keeps function names, for a profiler. `--checked` makes the checked build, which never goes into dist/.
// `--out` writes the binary elsewhere.
import { mkdirSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { compileCached, writeWhole } from "./cache.js";
import { compileInThread } from "./compileInThread.js";

const BINARY = "dist/yuremono.wasm";
const CHECKED_BINARY = ".cache/checked.wasm";
const DECLARATIONS = "src/wasm/exports.generated.ts";
const RECORDS = "src/wasm/records.generated.ts";

/** A custom section, which engines ignore. Its size is written in one byte, so it must stay under 128. */
function customSection(name: string, text: string): Buffer {
  const body = Buffer.concat([Buffer.of(name.length), Buffer.from(name + text)]);
  return Buffer.concat([Buffer.of(0, body.length), body]);
}

const { names, checked, out } = parseArgs({
  options: { names: { type: "boolean" }, checked: { type: "boolean" }, out: { type: "string" } },
}).values;
const [other, release] = await Promise.all([
  checked || names ? compileInThread(checked ? "checked" : "profile") : undefined,
  compileCached("release"),
]);
const { path } = other ?? release;

// The binary and the scripts carry the same stamp, by which a stale copy on a server is told from the right one.
const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };
const stamp = `${version}+${release.digest}`;
mkdirSync("dist", { recursive: true });
writeWhole(
  out ?? (checked ? CHECKED_BINARY : BINARY),
  Buffer.concat([readFileSync(path), customSection("yuremono", stamp)]),
);
writeWhole(DECLARATIONS, `${release.declarations}export const KERNEL_VERSION = "${stamp}";\n`);
writeWhole(RECORDS, release.records);
