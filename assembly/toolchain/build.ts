// Writes the kernel and the types of its exports, unless nothing has changed since they were last written.
// `--names` keeps function names, for a profiler.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";

const BINARY = "dist/yuremono.wasm";
const DECLARATIONS = "src/wasm/exports.generated.ts";

const keepNames = process.argv.includes("--names");
const sources = readdirSync("assembly", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
const hash = createHash("sha256").update(String(keepNames));
for (const path of ["asconfig.json", "package-lock.json", ...sources.sort().map((name) => `assembly/${name}`)]) {
  if (existsSync(path)) hash.update(readFileSync(path));
}

const cached = `.cache/kernel-${hash.digest("hex").slice(0, 16)}`;
if (!existsSync(`${cached}.wasm`)) {
  const { compile } = await import("./compile.js");
  const { binary, declarations } = await compile(keepNames);
  writeFileSync(`${cached}.ts`, declarations);
  writeFileSync(`${cached}.wasm`, binary);
}
mkdirSync("dist", { recursive: true });
writeFileSync(BINARY, readFileSync(`${cached}.wasm`));
writeFileSync(DECLARATIONS, readFileSync(`${cached}.ts`));
