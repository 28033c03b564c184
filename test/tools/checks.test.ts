import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, it } from "vitest";
import { Kernel } from "../../src/wasm/Kernel.js";
import { compileCached } from "../../tools/dialect/cache.js";

let module;
beforeAll(async () => {
  module = await WebAssembly.compile(readFileSync((await compileCached("checked", "test/tools/mistakes.ts")).path));
});

const call = (name, argument = 0) => Kernel.instantiateAtOnce(module).exports[name](argument);

describe("the checked build", () => {
  it("lets sound code run", () => {
    expect(call("behave")).toBe(99);
    expect(call("readList", 2)).toBe(0);
    expect(call("readLanes", 0)).toBe(0);
    expect(call("readPoint", 3)).toBe(0);
  });

  it.each([
    ["readList", 3, "The index is outside the list."],
    ["readList", -1, "The index is outside the list."],
    ["writeList", 3, "The index is outside the list."],
    ["readLanes", 1, "The index is outside the list."],
    ["readRecord", 0, "The index is outside the list."],
    ["readPoint", 4, "The index is outside the list."],
    ["readPacket", 0, "The record is outside the packet."],
    ["failAssert", 0, /^Two and two must make five\. \(test\/tools\/mistakes\.ts:\d+\)$/],
    ["freeTwice", 0, "A block was freed twice."],
    ["freeInside", 0, "The address is not that of a live block."],
    ["writeAround", 16, "Something was written past the end of a block."],
    ["writeAround", -4, "Something was written before the start of a block."],
    ["writeFreed", 0, "A block was written to after it was freed."],
    ["writeNull", 0, "Something was written through a null pointer."],
    ["followFreed", 0, "out of bounds"],
  ])("traps on %s(%i)", (name, argument, message) => {
    expect(() => call(name, argument)).toThrow(WebAssembly.RuntimeError);
    expect(() => call(name, argument)).toThrow(message);
  });

  it.each(["readFreed", "readFresh", "readAfterGrowth"])("gives %s a NaN", (name) => {
    expect(call(name)).toBeNaN();
  });
});

it("leaves no check in the kernel that ships", async () => {
  const binary = readFileSync("dist/yuremono.wasm");
  expect(WebAssembly.Module.imports(await WebAssembly.compile(binary))).toEqual([]);
  expect(binary.includes(Buffer.from("outside the list", "utf16le"))).toBe(false);
});

it("keeps the kernel that ships within 150 kB, gzipped", () => {
  expect(gzipSync(readFileSync("dist/yuremono.wasm"), { level: 9 }).length).toBeLessThanOrEqual(150_000);
});
