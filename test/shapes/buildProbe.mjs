// Compiles probe.ts with the toolchain that `npm run build` left in .cache, and prints the path of the binary.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import process from "node:process";

const ENTRY = "test/shapes/probe.ts";

const sources = ["assembly/base", "assembly/math", "assembly/geometry", "tools/dialect"].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`),
);
const hash = createHash("sha256");
for (const path of [ENTRY, "asconfig.json", "package-lock.json", ...sources.filter((p) => p.endsWith(".ts")).sort()]) {
  hash.update(readFileSync(path));
}

const cached = `.cache/probe-${hash.digest("hex").slice(0, 16)}.wasm`;
if (!existsSync(cached)) {
  const { compile } = await import("../../.cache/dialect/compile.js");
  // Test files run side by side, so none may see half a binary.
  writeFileSync(`${cached}.${process.pid}`, (await compile(false, ENTRY)).binary);
  renameSync(`${cached}.${process.pid}`, cached);
}
process.stdout.write(cached);
