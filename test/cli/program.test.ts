// The built program, in plain Node.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { characterPmx, writePmx, writeVmd } from "../../scenes/index.js";
import { ponytail } from "../support/rigs.js";
import { headShake, scratch } from "./support.js";

const project = fileURLToPath(new URL("../../", import.meta.url));
const manifest = JSON.parse(readFileSync(join(project, "package.json"), "utf8"));
const { folder, path, save } = scratch();
save(writePmx(ponytail()), "ポニー テール.PMX");
save(writeVmd({ boneKeys: headShake() }), "首振り.VMD");
const FILES = ["ポニー テール.PMX", "首振り.VMD"];

function run(args, { root = project, onStart = (_child) => undefined } = {}) {
  return new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve({ code: error?.signal ?? error?.code ?? 0, stdout, stderr });
    onStart(execFile(process.execPath, [join(root, manifest.bin.yuremono), ...args], { cwd: folder }, done));
  });
}

const failure = (code, message) => ({
  code,
  stdout: "",
  stderr: expect.stringMatching(`^yuremono: ${message}.*\n$`),
});

describe("without its peers", () => {
  const root = path("package");
  for (const name of ["dist", "package.json"]) cpSync(join(project, name), join(root, name), { recursive: true });

  it("gives its help and its version", async () => {
    expect(await run(["bake", "--help"], { root })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Usage/),
    });
    expect(await run(["--version"], { root })).toEqual({
      code: 0,
      stdout: `${manifest.version}\n`,
      stderr: "",
    });
  });

  it("says in a line what to install", async () => {
    expect(await run(["bench"], { root })).toEqual(
      failure(1, '.* Run: npm install "@babylonjs/core@[^"]*" "babylon-mmd@[^"]*"(?=\n)'),
    );
  });
});

describe("a mistake gets one line", () => {
  it.each([
    [[], 2, "Give a command"],
    [["constructor"], 2, 'There is no command "constructor"'],
    [["check", "--jsn", "a.pmx"], 2, 'There is no option "--jsn"'],
    [["check"], 2, "The form is: yuremono check MODEL"],
    [["check", "a.pmx", "-o", "b"], 2, "Only bake takes --output"],
    [["bake", ...FILES], 2, "The form is: yuremono bake MODEL MOTION -o"],
    [["bake", ...FILES, "-o", "--force"], 2, "-o needs the name of a file"],
    [["check", "a.pmx", "--profile", "MMD"], 2, '--profile must be babylon-mmd or mmd, not "MMD"'],
    [["check", "a.pmx", "--profile"], 2, "--profile must be babylon-mmd or mmd"],
    [["bench", "--profile", "mmd"], 2, "Only check and bake take --profile"],
    [["bench", "無い.VMD", "--json"], 1, '"無い.VMD" cannot be read'],
    [["check", ...FILES.toReversed()], 1, '"首振り.VMD" is a VMD motion, not a model'],
    [["bake", ...FILES, "-fo", FILES[1]], 1, '"首振り.VMD" is an input'],
  ])("for %j", async (args, code, message) => {
    expect(await run(args)).toEqual(failure(code, message));
  });

  it("for a model that is cut short", async () => {
    save(writePmx(ponytail()).subarray(0, 500), "cut.pmx");
    expect(await run(["bench", "cut.pmx"])).toEqual(failure(1, '"cut.pmx" is cut short'));
  });
});

describe.concurrent("a command", () => {
  it("checks, with JSON on stdout and progress on stderr", async () => {
    const { code, stdout, stderr } = await run(["check", ...FILES, "--json", "--profile", "mmd"]);
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { gaze: { head: "head" }, profile: "mmd" }]);
    expect(stderr).toMatch(/^(Simulating \d+%\n)+$/);
  });

  it("bakes, and does not overwrite its result unasked", async () => {
    const args = ["bake", ...FILES, "-o", "結果.vmd"];
    expect(await run(args)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Wrote "結果.vmd"'),
    });
    expect(existsSync(path("結果.vmd"))).toBe(true);
    expect(await run(args)).toEqual(failure(1, '"結果.vmd" exists already'));
  });

  it("leaves no file behind when a bake is interrupted", async () => {
    save(characterPmx(), "character.pmx");
    save(
      writeVmd({
        boneKeys: [{ bone: "センター", frame: 50_000, position: [1, 0, 0] }],
      }),
      "long.vmd",
    );
    mkdirSync(path("interrupted"));
    const onStart = (child) => child.stderr.once("data", () => child.kill("SIGINT"));
    const { code } = await run(["bake", "character.pmx", "long.vmd", "-o", "interrupted/out.vmd"], { onStart });
    expect([code, readdirSync(path("interrupted"))]).toEqual(["SIGINT", []]);
  });

  it("times a model beside Bullet in every threading mode", async () => {
    const { code, stdout } = await run(["bench", ...FILES, "--json"]);
    const rows = JSON.parse(stdout);
    const kinds = ["whole frame", "main thread, shared", "main thread, transfer", "whole frame with gaze"];
    expect([code, ...rows.map(({ scene }) => scene)]).toEqual([0, ...kinds.map((kind) => `${FILES[0]}, ${kind}`)]);
    for (const { ratio, medianUs, peerMedianUs } of rows) expect(ratio).toBeCloseTo(peerMedianUs / medianUs);
  });
});
