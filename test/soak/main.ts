// An hour of dance under random upsets. It exits with 1 unless all stays finite, joined, quiet and of one size.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { readModel, readMotion } from "../../cli/files/inputs.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { messageOf } from "../../src/support/text.js";
import { soak } from "./soak.js";

const USAGE = "npm run soak -- [model [motion…]] [--minutes 60] [--seed 1] [--threading transfer] [--cloth material]";

/** Coarse, and blind to hair and skirt. Cloth would otherwise take most of the time. */
const TAILORING = { proxySpacing: 1.2, colliders: (name) => !/髪|テール|スカート/.test(name) };

function readRequest() {
  const text = { type: "string" };
  const options = { minutes: text, seed: text, threading: text, cloth: text };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [modelPath, ...motionPaths] = positionals;
  const [minutes, seed] = [Number(values.minutes ?? 60), Number(values.seed ?? 1)];
  if (!(minutes > 0 && minutes < Infinity)) throw new Error("--minutes must be a number above 0.");
  if (!Number.isInteger(seed)) throw new Error("--seed must be a whole number.");
  const { bytes, extension } = modelPath ? readModel(modelPath) : { bytes: characterPmx({ cape: true }) };
  const material = values.cloth ?? (modelPath ? undefined : "cape");
  const motions = motionPaths.map((path) => readFileSync(readMotion(path).path));
  return {
    dancer: { model: bytes, extension, garment: material && { material, ...TAILORING } },
    motions: motions.length > 0 ? motions : [danceVmd()],
    threading: values.threading ?? "transfer",
    minutes,
    seed,
  };
}

let request;
try {
  request = readRequest();
} catch (error) {
  console.error(`${messageOf(error)}\nUsage: ${USAGE}`);
  process.exit(2);
}
const findings = await soak(request);
for (const { name, text, isClean } of findings)
  console.log(`${isClean ? "ok  " : "FAIL"}  ${name.padEnd(10)}  ${text}`);
process.exitCode = findings.every(({ isClean }) => isClean) ? 0 : 1;
