import { parseArgs } from "node:util";
import { messageOf } from "../src/support/text.js";
import { hasMotionExtension, readMotion } from "../cli/files/inputs.js";
import { Progress } from "../cli/Progress.js";
import { type Row, formatTable } from "../cli/bench/report.js";
import type { Run, Subject } from "../cli/bench/suite.js";
import { realSubject, subjectNamed } from "./subjects.js";

interface Suite {
  readonly summary: string;
  /** The models that the suite takes if none is named. A suite without them has scenes of its own. */
  readonly models?: readonly string[];
  /** How the suite takes the model of `--real`, if it does: beside its own, or in their place. */
  readonly real?: "beside" | "instead";
  /** @param known The rows of the suites before it. */
  readonly run: (subjects: readonly Subject[], run: Run, known: readonly Row[]) => Promise<Row[]>;
}

const BOTH = ["character", "gown"];

/** The suites by name. Each is loaded only when it is asked for, since some bring large peers. */
const SUITES: Readonly<Record<string, Suite>> = {
  frames: {
    summary: "whole frames and the main thread, beside Bullet and Havok (the default)",
    models: BOTH,
    real: "beside",
    async run(subjects, run) {
      const [{ benchFrames }, { HAVOK, havokRuntime }] = await Promise.all([
        import("../cli/bench/frames.js"),
        import("./havok/havokRuntime.js"),
      ]);
      return each(subjects, run, (subject) => benchFrames(subject, run, { [HAVOK]: havokRuntime }));
    },
  },
  phases: {
    summary: "where the time of an inline frame goes",
    models: BOTH,
    real: "beside",
    run: async (subjects, run) => each(subjects, run, (await import("./suites/phases.js")).benchPhases),
  },
  memory: {
    summary: "memory, garbage and the size of the WebAssembly",
    models: BOTH,
    real: "beside",
    async run(subjects, run) {
      const { benchMemory, benchSize } = await import("./suites/memory.js");
      return [...(await each(subjects, run, benchMemory)), ...benchSize()];
    },
  },
  start: {
    summary: "for how long a cold start blocks the main thread",
    models: BOTH,
    real: "beside",
    run: async (subjects, run) => each(subjects, run, (await import("./suites/start.js")).benchStart),
  },
  crowd: {
    summary: "100 dancers at 60 Hz in shared mode, and 50 in transfer mode",
    models: ["character"],
    real: "instead",
    run: async (subjects, run) => each(subjects, run, (await import("./suites/crowd.js")).benchCrowd),
  },
  idle: {
    summary: "models at rest, with and without a gaze, and paused, beside dancing ones",
    models: ["character"],
    real: "instead",
    run: async (subjects, run) => each(subjects, run, (await import("./suites/idle.js")).benchIdle),
  },
  editor: {
    summary: "dragging a timeline by seeks, beside Bullet, and simulateTo",
    models: BOTH,
    run: async (subjects, run) => each(subjects, run, (await import("./suites/editor.js")).benchEditor),
  },
  clips: {
    summary: "three layers of clips beside one: sampling, blending and solving",
    models: ["character"],
    run: async (subjects, run) => each(subjects, run, (await import("./suites/clips.js")).benchClips),
  },
  three: {
    summary: "whole frames under three.js, beside three-stdlib's helper with Ammo",
    models: BOTH,
    run: async (subjects, run) => each(subjects, run, (await import("./suites/three.js")).benchThree),
  },
  browser: {
    summary: "the main thread in Chromium, beside babylon-mmd with and without threads",
    models: BOTH,
    real: "beside",
    run: async (subjects, run) => each(subjects, run, (await import("./suites/browser.js")).benchBrowser),
  },
  chart: {
    summary: "draws docs/images/performance.svg",
    models: BOTH,
    real: "beside",
    run: async (subjects, run, known) => (await import("./suites/chart.js")).benchChart(subjects, run, known),
  },
  scale: {
    summary: "the gown, and ten times the gown",
    run: async (_, run) => (await import("./suites/scale.js")).benchScale(run),
  },
  cloth: {
    summary: "a curtain at three sizes, beside Jolt",
    run: async (_, run) => (await import("./suites/cloth.js")).benchCloth(run),
  },
  garment: {
    summary: "a layered skirt as cloth at three densities: frames, main thread, worker and creation",
    run: async (_, run) => (await import("./suites/garment.js")).benchGarment(run),
  },
  world: {
    summary: "rigid bodies beside Rapier, Jolt and Havok; asleep; and ten times as many",
    run: async (_, run) => (await import("./suites/world.js")).benchWorld(run),
  },
};

const USAGE = `Usage: npm run bench -- [SUITE...] [MODEL...] [MOTION] [--real NAME=MODEL[,MOTION]] [--json] [--quick]

A ratio is the peer's time or size over ours.
${Object.entries(SUITES)
  .map(([name, { summary }]) => `  ${name.padEnd(9)}${summary}`)
  .join("\n")}

  MODEL    character, gown, or a .pmx, .pmd or .bpmx file
  MOTION   a .vmd file, in place of the built-in dance
  --real   a named model with its own motion, beside the generated ones (in crowd and idle, in their place)
  --json   print the rows as JSON
  --quick  a short trial, whose figures mean little`;

const QUICK_EFFORT = 0.1;

async function each(
  subjects: readonly Subject[],
  run: Run,
  bench: (subject: Subject, run: Run) => Promise<Row[]>,
): Promise<Row[]> {
  const rows = [];
  for (const subject of subjects) rows.push(...(await bench(subject, run)));
  return rows;
}

/** @param onSuite Is given each suite's rows as it ends. */
async function runSuites(
  names: readonly string[],
  real: Subject | undefined,
  run: Run,
  onSuite: (rows: Row[]) => void,
): Promise<Row[]> {
  const motions = names.filter(hasMotionExtension);
  if (motions.length > 1) throw new Error("Give one motion at most.");
  const motion = motions.length ? readMotion(motions[0]) : undefined;
  const named = [];
  for (const name of names)
    if (!Object.hasOwn(SUITES, name) && !motions.includes(name)) named.push(await subjectNamed(name, motion));
  const suites = names.filter((name) => Object.hasOwn(SUITES, name)).map((name) => SUITES[name]);
  if (!suites.length || (named.length && !suites.some((suite) => suite.models))) suites.unshift(SUITES.frames);

  const rows: Row[] = [];
  for (const suite of suites) {
    const subjects = [...named];
    if (!named.length && !(real && suite.real === "instead"))
      for (const model of suite.models ?? []) subjects.push(await subjectNamed(model, motion));
    if (real && suite.real) subjects.push(real);
    const added = await suite.run(subjects, run, rows);
    onSuite(added);
    rows.push(...added);
  }
  return rows;
}

const progress = new Progress(process.stderr);
try {
  const options = {
    real: { type: "string" },
    json: { type: "boolean" },
    quick: { type: "boolean" },
    help: { type: "boolean", short: "h" },
  } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  // npm runs scripts in the package's folder, and says where it was called.
  process.chdir(process.env.INIT_CWD ?? ".");
  if (values.help) console.log(USAGE);
  else {
    const run: Run = { effort: values.quick ? QUICK_EFFORT : 1, report: (task, share) => progress.report(task, share) };
    const real = values.real === undefined ? undefined : await realSubject(values.real);
    const rows = await runSuites(positionals, real, run, (added) => {
      progress.end();
      if (!values.json) console.log(`${formatTable(added)}\n`);
    }).finally(() => progress.end());
    if (values.json) console.log(JSON.stringify(rows, null, 2));
  }
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
