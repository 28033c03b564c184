// Writes the kernel and the modules that describe it to scripts, unless nothing has changed since they were last written.
// `--names` keeps function names, for a profiler. `--out` writes the binary elsewhere.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";

const BINARY = "dist/yuremono.wasm";
const DECLARATIONS = "src/wasm/exports.generated.ts";
const RECORDS = "src/wasm/records.generated.ts";

/** A custom section, which engines ignore. Its size is written in one byte, so it must stay under 128. */
function customSection(name: string, text: string): Buffer {
  const body = Buffer.concat([Buffer.of(name.length), Buffer.from(name + text)]);
  return Buffer.concat([Buffer.of(0, body.length), body]);
}

const { names: keepNames = false, out = BINARY } = parseArgs({
  options: { names: { type: "boolean" }, out: { type: "string" } },
}).values;
const sources = ["assembly", "tools/dialect"]
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => `${folder}/${name}`))
  .filter((path) => path.endsWith(".ts"));
const hash = createHash("sha256");
for (const path of ["asconfig.json", "package-lock.json", ...sources.sort()]) {
  if (existsSync(path)) hash.update(readFileSync(path));
}

const digest = hash.digest("hex").slice(0, 16);
const cached = `.cache/kernel-${digest}${keepNames ? "-names" : ""}`;
if (!existsSync(`${cached}.wasm`)) {
  const { compile } = await import("./compile.js");
  const { binary, declarations, records } = await compile(keepNames);
  writeFileSync(`${cached}.ts`, declarations);
  writeFileSync(`${cached}.records.ts`, records);
  writeFileSync(`${cached}.wasm`, binary);
}

// The binary and the scripts carry the same stamp, by which a stale copy on a server is told from the right one.
const { version } = JSON.parse(readFileSync("package.json", "utf8")) as { version: string };
const stamp = `${version}+${digest}`;
mkdirSync("dist", { recursive: true });
writeFileSync(out, Buffer.concat([readFileSync(`${cached}.wasm`), customSection("yuremono", stamp)]));
writeFileSync(DECLARATIONS, `${readFileSync(`${cached}.ts`, "utf8")}export const KERNEL_VERSION = "${stamp}";\n`);
writeFileSync(RECORDS, readFileSync(`${cached}.records.ts`));
