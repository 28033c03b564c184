// Writes the kernel and the types of its exports. `--names` keeps function names for a profiler.
import { mkdirSync, writeFileSync } from "node:fs";
import { compile } from "./compile.js";

const { binary, declarations } = await compile(process.argv.includes("--names"));
mkdirSync("dist", { recursive: true });
writeFileSync("dist/yuremono.wasm", binary);
writeFileSync("src/wasm/exports.generated.ts", declarations);
