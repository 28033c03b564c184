import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { writePmx } from "../../bench/scenes/formats/index.js";
import { compileFrom } from "../../src/wasm/compileKernel.js";
import { expectNear } from "../support/near.js";

const project = new URL("../../", import.meta.url);

/** Returns the last line of the output. Rejects unless Node exits by itself, with code 0. */
async function node(args, input = undefined) {
  const running = promisify(execFile)(process.execPath, args, { cwd: project, timeout: 50_000 });
  running.child.stdin.end(input);
  return (await running).stdout.trim().split("\n").at(-1);
}
const evaluate = (script) => node(["--input-type=module", "--eval", script]);

describe.concurrent("the built package in plain Node", () => {
  it("can be imported", async () => {
    expect(await evaluate(`console.log(typeof (await import("yuremono")).MmdWorkerRuntime.create)`)).toBe("function");
  });

  it("names the flag that it needs when a runtime is created without it", async () => {
    const script = `import { MmdWorkerRuntime } from "yuremono";
      await MmdWorkerRuntime.create().catch((error) => console.log(error.message.split("\\n")[0]));`;
    expect(await evaluate(script)).toMatch(/could not load babylon-mmd.*--import yuremono\/register/);
  });

  it("runs physics in workers with that flag, and lets Node exit while they live", async () => {
    const ball = writePmx({ bones: [{ name: "ball" }], bodies: [{ bone: "ball", linearDamping: 0 }] });
    const heights = JSON.parse(await node(["--import", "yuremono/register", "test/runtime/plainNodeApp.mjs"], ball));
    const fall = (98 * 30 * 31) / 2 / 60 ** 2;
    expectNear([heights.shared, heights.transfer], [-fall, -fall], 1e-3);
  });
});

describe("the kernel from a server", () => {
  const wasm = readFileSync(new URL("dist/yuremono.wasm", project));
  const files = {
    "/good.wasm": wasm,
    "/page.wasm": "\n<!doctype html><title>App</title>",
    "/empty.wasm": "",
    "/cut.wasm": wasm.subarray(0, 1000),
  };
  const server = createServer(({ url }, response) => {
    response.writeHead(url in files ? 200 : 404, { "Content-Type": "text/html", Connection: "close" }).end(files[url]);
  });
  const load = (path) => compileFrom(new URL(path, `http://127.0.0.1:${server.address().port}`));
  beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
  afterAll(() => void server.close());

  it("loads under any content type", async () => {
    expect(await load("/good.wasm")).toBeInstanceOf(WebAssembly.Module);
  });

  it.each([
    ["the app's own page", "/page.wasm", /page\.wasm should be WebAssembly, but the server sent an HTML page/],
    ["nothing", "/empty.wasm", /empty\.wasm should be WebAssembly/],
    ["a 404", "/missing.wasm", /missing\.wasm: the server answered 404/],
    ["half a file", "/cut.wasm", /could not compile/],
  ])("fails with the cause when the answer is %s", async (_, path, message) => {
    await expect(load(path)).rejects.toThrow(message);
  });
});
