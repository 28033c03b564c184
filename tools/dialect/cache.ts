import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { type Flavor, KERNEL_ENTRY } from "./flavor.js";

export interface CachedBuild {
  /** Where the optimised binary is. */
  readonly path: string;
  /** Identifies the code. Comments and the names of what is not exported do not change a release's digest. */
  readonly digest: string;
  /** TypeScript declarations of the exports. */
  readonly declarations: string;
  /** A TypeScript module that reads and writes the shared records. */
  readonly records: string;
}

const OPTIMIZER_FILES = [
  "package-lock.json",
  ...["optimize", "promoteTemporaries", "dropUnreadLocals", "alignLocals", "bulky"].map(
    (name) => `tools/dialect/${name}.ts`,
  ),
];

/**
 * Builds a module, doing only what has not been done before. Unchanged sources are not translated again, and unchanged
 * code is not optimised again, which takes most of a build's time.
 *
 * @param entry A module to compile in place of the kernel, with the same options.
 */
export async function compileCached(flavor: Flavor, entry = KERNEL_ENTRY): Promise<CachedBuild> {
  const sources = ["asconfig.json", entry, ...filesIn("assembly"), ...filesIn("tools/dialect")];
  const tools = [flavor, ...read(OPTIMIZER_FILES)];
  const index = `.cache/kernel-${digestOf([...tools, ...sources, ...read(sources)])}.json`;
  if (existsSync(index)) {
    const known = JSON.parse(readFileSync(index, "utf8")) as CachedBuild;
    if (existsSync(known.path)) return known;
  }

  // The compiler takes a second to load, so it is loaded only when it is needed.
  const { translate } = await import("./translate.js");
  const { optimize, withoutNames } = await import("./optimize.js");
  const { code, declarations, records } = await translate(flavor, entry);
  const keyed = flavor === "release" ? [withoutNames(code)] : [code, ...read(["tools/dialect/phases.ts"])];
  const digest = digestOf([...tools, ...keyed]);
  const build = { path: `.cache/kernel-${digest}.wasm`, digest, declarations, records };
  mkdirSync(".cache", { recursive: true });
  if (!existsSync(build.path)) writeWhole(build.path, optimize(code, flavor));
  writeWhole(index, JSON.stringify(build));
  return build;
}

/** Writes a file so that a process running beside this one never sees half of it. */
export function writeWhole(path: string, contents: string | Uint8Array): void {
  writeFileSync(`${path}.${process.pid}`, contents);
  renameSync(`${path}.${process.pid}`, path);
}

function filesIn(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  return names.map((name) => `${folder}/${name}`).sort();
}

function read(paths: readonly string[]): Buffer[] {
  return paths.filter((path) => existsSync(path)).map((path) => readFileSync(path));
}

function digestOf(parts: readonly (string | Uint8Array)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part);
  return hash.digest("hex").slice(0, 16);
}
