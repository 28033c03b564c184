import { parseArgs } from "node:util";
import { messageOf } from "../src/support/text.js";
import { benchModel } from "./cli/bench.js";
import { hasMotionExtension, readModel, readMotion } from "./cli/files/inputs.js";
import { Progress } from "./cli/Progress.js";
import { type Row, formatTable } from "./harness/report.js";
import { gownPmx } from "./scenes/index.js";

const USAGE = `Usage: npm run bench -- [gown] [cloth] [world] [MODEL...] [MOTION] [--json]

Times whole frames beside babylon-mmd's MmdWasmRuntime. A ratio is the peer's time over ours.
  (nothing)  the built-in character and dance
  gown       the same character with a heavy rig
  cloth      a curtain at three sizes, beside jolt-physics
  world      rigid bodies, beside Rapier, Jolt and Havok
  MODEL      a .pmx, .pmd or .bpmx file
  MOTION     a .vmd file
  --json     print the rows as JSON`;

const progress = new Progress(process.stderr);

async function run(names: readonly string[]): Promise<Row[]> {
  const motions = names.filter(hasMotionExtension);
  const subjects = names.filter((name) => !motions.includes(name));
  if (motions.length > 1) throw new Error("Give one motion at most.");
  const motion = motions.length ? readMotion(motions[0]) : undefined;

  const jobs = (subjects.length ? subjects : ["character"]).map((name): (() => Promise<Row[]>) => {
    if (name === "character") return () => benchModel(undefined, motion, progress);
    if (name === "gown") return () => benchModel({ path: name, bytes: gownPmx(), extension: ".pmx" }, motion, progress);
    if (name === "cloth") return async () => (await import("./cloth.js")).benchCloth();
    if (name === "world") return async () => (await import("./world/benchWorld.js")).benchWorld();
    const model = readModel(name);
    return () => benchModel(model, motion, progress);
  });
  const rows = [];
  for (const job of jobs) rows.push(...(await job()));
  return rows;
}

try {
  const options = { json: { type: "boolean" }, help: { type: "boolean", short: "h" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  // npm runs scripts in the package's folder, and says where it was called.
  process.chdir(process.env.INIT_CWD ?? ".");
  if (values.help) console.log(USAGE);
  else
    console.log(
      await run(positionals).then((rows) => (values.json ? JSON.stringify(rows, null, 2) : formatTable(rows))),
    );
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
