import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { findProgram } from "../../scenes/harness/findProgram.js";

const APP = fileURLToPath(new URL("idleApp.mjs", import.meta.url));

/** Rejects unless the program exits by itself, with code 0. */
async function run(program, ...args) {
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };
  return JSON.parse((await promisify(execFile)(program, args, { env, timeout: 20_000 })).stdout);
}

describe.each([
  ["Bun", findProgram("YUREMONO_BUN", ["bun", "bun.exe"]), ["--no-install"]],
  ["Deno", findProgram("YUREMONO_DENO", ["deno", "deno.exe"]), ["run", "--allow-read"]],
])("%s", (_, program, flags) => {
  it.skipIf(!program).each(["inline", "transfer", "shared"])(
    "gives Node's bits in %s mode, and exits while its world lives",
    async (threading) => {
      const { positions } = await run(process.execPath, APP, "inline");
      expect(await run(program, ...flags, APP, threading)).toEqual({ threading, positions });
    },
  );
});
