import { parseArgs } from "node:util";
import { PROFILE_NAMES, type PhysicsProfile } from "../src/solver/profiles.js";
import { quote } from "../src/support/text.js";
import { hasMotionExtension } from "./files/inputs.js";
import type { Output } from "./files/output.js";

export const HELP = `Usage: yuremono COMMAND [options]

Commands
  bench [MODEL] [MOTION]         Time the solver beside babylon-mmd's Bullet
  check MODEL [MOTION]           List what is odd in a rig, the bones that gaze will use,
                                 and the joints that stretch or shake most
  bake MODEL MOTION -o OUT.vmd   Write the simulated bones as keys, for tools without MMD physics

MODEL is a PMX, PMD or BPMX file, and MOTION a VMD file. The built-in character or
dance stands in for one that is left out.

Options
  -o, --output OUT.vmd   The file that bake writes
  -f, --force            Let bake replace that file
      --profile NAME     The physics of check and bake: babylon-mmd (the default) or mmd (Bullet 2.75)
      --json             Print the result as JSON
  -h, --help
  -v, --version

Exit codes
  0  Done
  1  Failed, and nothing was written
  2  The arguments are wrong
  3  bake wrote the file, but some bones will not play back as simulated`;

/** The files that each command takes, and how many of them it needs. */
const COMMANDS = {
  bench: { usage: "bench [MODEL] [MOTION]", needs: 0 },
  check: { usage: "check MODEL [MOTION]", needs: 1 },
  bake: { usage: "bake MODEL MOTION -o OUT.vmd", needs: 2 },
} as const;

const OPTIONS = {
  output: { type: "string", short: "o" },
  force: { type: "boolean", short: "f" },
  profile: { type: "string" },
  json: { type: "boolean" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
} as const;

export interface Request {
  readonly command: keyof typeof COMMANDS;
  readonly model?: string;
  readonly motion?: string;
  readonly output?: Output;
  readonly profile?: PhysicsProfile;
  readonly json: boolean;
}

export class UsageError extends Error {}

export function parseRequest(args: string[]): Request | "help" | "version" {
  // Node's strict mode has messages of several lines, which repeat the argument unquoted.
  const { values, positionals, tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  const [name, ...paths] = positionals;
  if (values.help || name === "help") return "help";
  if (values.version) return "version";
  for (const token of tokens) if (token.kind === "option") checkOption(token);

  if (name === undefined) throw new UsageError("Give a command: bench, check or bake.");
  if (!Object.hasOwn(COMMANDS, name)) throw new UsageError(`There is no command ${quote(name)}.`);
  const command = name as Request["command"];
  const { usage, needs } = COMMANDS[command];
  const output = typeof values.output === "string" ? { path: values.output, replaces: !!values.force } : undefined;
  if (command !== "bake" && (output || values.force)) throw new UsageError("Only bake takes --output and --force.");
  const profile = values.profile as PhysicsProfile | undefined;
  if (command === "bench" && profile) throw new UsageError("Only check and bake take --profile.");
  if (paths.length < needs || paths.length > 2 || (command === "bake" && !output))
    throw new UsageError(`The form is: yuremono ${usage}.`);

  const isMotionAlone = needs === 0 && paths.length === 1 && hasMotionExtension(paths[0]);
  const [model, motion] = isMotionAlone ? [undefined, ...paths] : paths;
  return { command, model, motion, output, profile, json: !!values.json };
}

function checkOption(token: { name: string; rawName: string; value?: string; inlineValue?: boolean }): void {
  const { name, rawName, value, inlineValue } = token;
  if (!Object.hasOwn(OPTIONS, name)) throw new UsageError(`There is no option ${quote(rawName)}.`);
  if (name === "profile" && !PROFILE_NAMES.includes(value as PhysicsProfile))
    throw new UsageError(`${rawName} must be ${PROFILE_NAMES.join(" or ")}${value ? `, not ${quote(value)}` : ""}.`);
  if (OPTIONS[name as keyof typeof OPTIONS].type === "boolean" && value !== undefined)
    throw new UsageError(`${rawName} takes no value.`);
  if (name === "output" && (!value || (!inlineValue && value.startsWith("-"))))
    throw new UsageError(`${rawName} needs the name of a file.`);
}
