import { nodeBuiltins } from "../support/node.js";
import { messageOf } from "../support/text.js";

/** "\0asm", with which every WebAssembly file begins. */
const MAGIC = [0x00, 0x61, 0x73, 0x6d];

let compiled: Promise<WebAssembly.Module> | undefined;

/** Loads and compiles the kernel once; every runtime and worker then shares the code. A failure is not remembered. */
export function compileKernel(): Promise<WebAssembly.Module> {
  // The path is the same from src/ and from dist/, and bundlers recognise this form.
  compiled ??= compileFrom(new URL("../../dist/yuremono.wasm", import.meta.url)).catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

export async function compileFrom(url: URL): Promise<WebAssembly.Module> {
  const bytes = await read(url).catch((cause: unknown) => {
    throw new Error(`yuremono could not load ${url.href}: ${messageOf(cause)}`, { cause });
  });
  if (!MAGIC.every((byte, i) => bytes[i] === byte)) {
    const found = /^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 64))) ? "an HTML page" : "something else";
    throw new Error(`${url.href} should be WebAssembly, but the server sent ${found}. Is the file deployed there?`);
  }
  return WebAssembly.compile(bytes).catch((cause: unknown) => {
    throw new Error(`yuremono needs WebAssembly with SIMD, and could not compile it here: ${messageOf(cause)}`, {
      cause,
    });
  });
}

async function read(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const node = nodeBuiltins();
  if (node && url.protocol === "file:")
    return new Uint8Array(await node.getBuiltinModule("node:fs/promises").readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
