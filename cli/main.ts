#!/usr/bin/env node
// `npx yuremono`. Nothing that is imported statically here may need Babylon.
import { readFileSync } from "node:fs";
import { OLDEST_PEERS, type Peer, checkPeerVersion } from "../src/babylon/versions.js";
import { messageOf, quote } from "../src/support/text.js";
import { readModel, readMotion } from "./files/inputs.js";
import { checkOutput } from "./files/output.js";
import { ExitCode, type Outcome, toJson } from "./Outcome.js";
import { Progress } from "./Progress.js";
import { HELP, type Request, UsageError, parseRequest } from "./request.js";

const manifest = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8")) as {
  version: string;
  peerDependencies: Record<string, string>;
};

function isInstalled(name: string): boolean {
  try {
    import.meta.resolve(`${name}/package.json`);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND";
  }
}

async function preparePeers(): Promise<void> {
  const peers = Object.keys(OLDEST_PEERS) as Peer[];
  const missing = peers.filter((name) => !isInstalled(name));
  if (missing.length > 0) {
    const packages = missing.map((name) => quote(`${name}@${manifest.peerDependencies[name]}`));
    throw new Error(`The command line reads its files with Babylon.js. Run: npm install ${packages.join(" ")}`);
  }
  for (const peer of peers) {
    const text = readFileSync(new URL(import.meta.resolve(`${peer}/package.json`)), "utf8");
    checkPeerVersion(peer, (JSON.parse(text) as { version: string }).version);
  }
  await import("../src/entries/register.js");
}

/** Runs a command. Its files are checked first, since loading Babylon takes seconds. */
async function run(request: Request, progress: Progress): Promise<Outcome> {
  const model = request.model === undefined ? undefined : readModel(request.model);
  const motion = request.motion === undefined ? undefined : readMotion(request.motion);
  const inputs = [model, motion].flatMap((file) => file?.path ?? []);
  if (request.output) checkOutput(request.output, inputs);
  await preparePeers();
  switch (request.command) {
    case "bench":
      return (await import("./bench/bench.js")).bench(model, motion, progress);
    case "check":
      return (await import("./check/check.js")).check(model!, motion, progress, request.profile);
    case "bake":
      return (await import("./bake/bake.js")).bake(model!, motion!, request.output!, progress, request.profile);
  }
}

// A reader that has had enough, as `head` does, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

const progress = new Progress(process.stderr);
try {
  const request = parseRequest(process.argv.slice(2));
  if (request === "help") console.log(HELP);
  else if (request === "version") console.log(manifest.version);
  else {
    const { data, text, exitCode } = await run(request, progress).finally(() => progress.end());
    console.log(request.json ? toJson(data) : text);
    process.exitCode = exitCode;
  }
} catch (error) {
  const isMisuse = error instanceof UsageError;
  console.error(`yuremono: ${messageOf(error)}${isMisuse ? " See yuremono --help." : ""}`);
  process.exitCode = isMisuse ? ExitCode.misuse : ExitCode.failed;
}
