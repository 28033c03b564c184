import { readFileSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { messageOf, quote } from "../src/support/text.js";
import { benchFrames } from "./frames.js";
import { type Row, formatTable } from "./harness/report.js";
import { characterPmx, danceVmd, gownPmx } from "./scenes/index.js";

const USAGE = `Usage: npm run bench -- [gown] [cloth] [MODEL...] [MOTION] [--json]

Times whole frames beside babylon-mmd's MmdWasmRuntime. A ratio is the peer's time over ours.
  (nothing)  the built-in character and dance
  gown       the same character with a heavy rig
  cloth      a curtain at three sizes, beside jolt-physics
  MODEL      a .pmx, .pmd or .bpmx file
  MOTION     a .vmd file
  --json     print the rows as JSON`;

const MODEL_EXTENSIONS = [".pmx", ".pmd", ".bpmx"];

const extensionOf = (path: string): string => extname(path).toLowerCase();

/** npm runs scripts in the package's folder, and says where it was called. */
const read = (path: string): Uint8Array => new Uint8Array(readFileSync(resolve(process.env.INIT_CWD ?? ".", path)));

async function run(names: readonly string[]): Promise<Row[]> {
  const motions = names.filter((name) => extensionOf(name) === ".vmd");
  const subjects = names.filter((name) => !motions.includes(name));
  if (motions.length > 1) throw new Error("Give one motion at most.");
  const motion = motions.length ? read(motions[0]) : danceVmd();

  const jobs = (subjects.length ? subjects : ["character"]).map((name): (() => Promise<Row[]>) => {
    if (name === "character") return () => benchFrames(name, { model: characterPmx(), motion });
    if (name === "gown") return () => benchFrames(name, { model: gownPmx(), motion });
    if (name === "cloth") return async () => (await import("./cloth.js")).benchCloth();
    const extension = extensionOf(name);
    if (!MODEL_EXTENSIONS.includes(extension))
      throw new Error(`${quote(name)} is neither a model nor a motion.\n\n${USAGE}`);
    const model = read(name);
    return () => benchFrames(`${basename(resolve(name, ".."))}/${basename(name)}`, { model, extension, motion });
  });
  const rows = [];
  for (const job of jobs) rows.push(...(await job()));
  return rows;
}

try {
  const options = { json: { type: "boolean" }, help: { type: "boolean", short: "h" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  // The loaders' remarks on real files would mix with the results.
  Logger.LogLevels = Logger.NoneLogLevel;
  if (values.help) console.log(USAGE);
  else
    console.log(
      await run(positionals).then((rows) => (values.json ? JSON.stringify(rows, null, 2) : formatTable(rows))),
    );
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
