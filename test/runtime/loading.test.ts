import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { writePmx } from "../../scenes/formats/index.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { ClothWorld } from "../../src/entries/cloth.js";
import { compileKernel } from "../../src/wasm/compileKernel.js";
import { KERNEL_VERSION } from "../../src/wasm/exports.generated.js";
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

const wasm = readFileSync(new URL("dist/yuremono.wasm", project));
const worker = readFileSync(new URL("dist/worker.js", project));
const OLD_VERSION = KERNEL_VERSION.replace(/\d/g, "0");
const aged = (file) => Buffer.from(file.toString("latin1").replaceAll(KERNEL_VERSION, OLD_VERSION), "latin1");

describe("the kernel from a server", () => {
  const files = {
    "/good.wasm": wasm,
    "/page.wasm": "\n<!doctype html><title>App</title>",
    "/empty.wasm": "",
    "/cut.wasm": wasm.subarray(0, 1000),
    "/old.wasm": aged(wasm),
    "/other.wasm": wasm.subarray(0, 8),
  };
  const server = createServer(({ url }, response) => {
    response.writeHead(url in files ? 200 : 404, { "Content-Type": "text/html", Connection: "close" }).end(files[url]);
  });
  const load = (path) => compileKernel(new URL(path, `http://127.0.0.1:${server.address().port}`));
  beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
  afterAll(() => void server.close());

  it("loads under any content type", async () => {
    expect(await load("/good.wasm")).toBeInstanceOf(WebAssembly.Module);
  });

  it.each([
    ["the app's own page", "/page.wasm", /page\.wasm should be WebAssembly, but the server sent an HTML page/],
    ["nothing", "/empty.wasm", /empty\.wasm should be WebAssembly/],
    ["a 404", "/missing.wasm", /missing\.wasm: the server answered 404/],
    ["half a file", "/cut.wasm", /could not compile .*cut\.wasm, which is cut short or damaged/],
    ["another version's", "/old.wasm", `old.wasm is from yuremono "${OLD_VERSION}"`],
    ["another module", "/other.wasm", /other\.wasm is not yuremono's WebAssembly/],
  ])("fails with the cause when the answer is %s", async (_, path, message) => {
    await expect(load(path)).rejects.toThrow(message);
  });

  it("is asked for again after a failure", async () => {
    await expect(load("/late.wasm")).rejects.toThrow(/404/);
    files["/late.wasm"] = wasm;
    expect(await load("/late.wasm")).toBeInstanceOf(WebAssembly.Module);
  });

  it("blames the engine where the type v128 is not valid", async () => {
    const V128 = 0x7b;
    const validate = vi.spyOn(WebAssembly, "validate").mockImplementation((bytes) => !bytes.includes(V128));
    onTestFinished(() => validate.mockRestore());
    await expect(load("/unread.wasm")).rejects.toThrow(/needs WebAssembly SIMD/);
  });
});

describe.each([
  ["a runtime", (options) => MmdWorkerRuntime.create(null, options)],
  ["a cloth world", (options) => ClothWorld.create(options)],
])("the files of %s", (_, create) => {
  let folder;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "yuremono-揺れ #"));
    const files = { "copy.wasm": wasm, "copy.js": worker, "old.js": aged(worker) };
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
    return () => rmSync(folder, { recursive: true });
  });

  it.each([
    ["a relative path", (path) => relative(".", path)],
    ["a URL", (path) => pathToFileURL(path)],
    ["a URL's text", (path) => pathToFileURL(path).href],
  ])("can be given as %s", async (_, form) => {
    const at = (name) => form(join(folder, name));
    const made = await create({ wasmUrl: at("copy.wasm"), workerUrl: at("copy.js") });
    made.dispose();
    expect(made.threading).toBe("shared");
    await expect(create({ wasmUrl: at("gone.wasm") })).rejects.toThrow(/could not load .*gone\.wasm/);
    await expect(create({ workerUrl: at("gone.js"), threading: "shared" })).rejects.toThrow(/gone\.js/);
  });

  it("do not include a worker of another version", async () => {
    const made = await create({ workerUrl: join(folder, "old.js") });
    made.dispose();
    expect(made.threading).toBe("inline");
    expect(made.fallbackReason).toContain(`its script is from yuremono ${OLD_VERSION}`);
  });

  it.each([
    [{ wasmURL: "a.wasm" }, /cannot hold "wasmURL". The choices are threading, wasmUrl, workerUrl/],
    [{ wasmUrl: 3 }, /wasmUrl must be a URL or a path, not 3/],
    [{ workerUrl: "http://" }, /workerUrl must be a URL or a path/],
  ])("are refused as %o", async (options, message) => {
    await expect(create(options)).rejects.toThrow(message);
  });
});
