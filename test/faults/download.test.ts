import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import threads from "node:worker_threads";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { PhysicsWorld } from "../../src/entries/physics.js";

const wasm = readFileSync(new URL("../../dist/yuremono.wasm", import.meta.url));

const tick = (count) => vi.advanceTimersByTime(1000 * count);

/** Asks a server of its own for the kernel, and leaves the answer to the test. */
async function request(threading = "inline") {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => (server.closeAllConnections(), void server.close()));
  const wasmUrl = `http://127.0.0.1:${server.address().port}/slow.wasm`;
  const reads = vi.spyOn(ReadableStreamDefaultReader.prototype, "read");
  const create = () => PhysicsWorld.create({ threading, wasmUrl });
  const created = create();
  const [, response] = await once(server, "request");

  /** Resolves once the bytes have been taken, and more are awaited. */
  async function send(bytes) {
    const taken = () => reads.mock.settledResults.reduce((sum, { value }) => sum + (value?.value?.length ?? 0), 0);
    const wanted = taken() + bytes.length;
    response.write(bytes);
    while (taken() < wanted) await delay(1);
  }
  return { server, wasmUrl, create, created, response, send };
}

beforeEach(() => void vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] }));

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe("a download of the kernel", () => {
  it.each([0, 1000])("that stalls after %i bytes is given up, with its URL and the cause", async (bytes) => {
    const { server, wasmUrl, create, created, response, send } = await request();
    if (bytes > 0) await send(wasm.subarray(0, bytes));
    tick(61);
    await expect(created).rejects.toThrow(`could not load ${wasmUrl}: the download stalled after ${bytes} bytes`);
    await once(response, "close");

    server.on("request", (_, next) => next.end(wasm));
    (await create()).dispose();
  });

  it("that is slow but alive may take any time", async () => {
    const { created, response, send } = await request();
    for (let at = 0; at < 10; at++) {
      tick(59);
      await send(wasm.subarray(at, at + 1));
    }
    response.end(wasm.subarray(10));
    (await created).dispose();
    expect(vi.getTimerCount()).toBe(0);
  });

  it("is compiled as it comes, where its content type allows that", async () => {
    const compile = vi.spyOn(WebAssembly, "compile");
    const { created, response } = await request();
    response.setHeader("Content-Type", "application/wasm").end(wasm);
    (await created).dispose();
    expect(compile).not.toHaveBeenCalled();
  });

  it("that is compiled as it comes, and is cut short, is told so", async () => {
    const { created, response } = await request();
    response.setHeader("Content-Type", "application/wasm").end(wasm.subarray(0, 1000));
    await expect(created).rejects.toThrow("cut short or damaged");
  });
});

describe("the first worker", () => {
  it("starts while the kernel downloads, and is not taken to hang meanwhile", async () => {
    const posts = vi.spyOn(threads.Worker.prototype, "postMessage");
    const { created, response } = await request("shared");
    await once(posts.mock.contexts[0], "online");
    tick(59);
    response.end(wasm);
    const world = await created;
    world.dispose();
    expect(world.threading).toBe("shared");
  });

  it("is ended if the kernel fails to load, which is the error that the app hears of", async () => {
    const posts = vi.spyOn(threads.Worker.prototype, "postMessage");
    const { created, response } = await request("auto");
    const exit = once(posts.mock.contexts[0], "exit");
    response.writeHead(404).end();
    await expect(created).rejects.toThrow(/^yuremono could not load .* 404/);
    await exit;
  });
});
