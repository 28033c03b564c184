// Compiles probe.ts with the dialect that `npm run build` left in .cache, and prints the path of the binary.
import process from "node:process";
import { compileCached } from "../../.cache/dialect/cache.js";

process.stdout.write((await compileCached("release", "test/shapes/probe.ts")).path);
