import { nodeBuiltins } from "../support/node.js";
import { messageOf, quote } from "../support/text.js";
import { download } from "./download.js";
import { KERNEL_VERSION } from "./exports.generated.js";
import { packagedFiles } from "./packagedFiles.js";
import { versionOf } from "./versionOf.js";

/** "\0asm", with which every WebAssembly file begins. */
const MAGIC = [0x00, 0x61, 0x73, 0x6d];

/** `(module (type (func (param v128))))`, which is valid only where there is SIMD. */
const SIMD_PROBE = [...MAGIC, 1, 0, 0, 0, 0x01, 5, 1, 0x60, 1, 0x7b, 0];

const ADVICE = "Deploy yuremono.wasm there, or set wasmUrl to where it is.";

const compiled = new Map<string, Promise<WebAssembly.Module>>();

/** Loads and compiles a kernel once; every runtime and worker then shares the code. A failure is not remembered. */
export function compileKernel(url: URL = packagedFiles().wasm): Promise<WebAssembly.Module> {
  const { href } = url;
  let module = compiled.get(href);
  if (!module) {
    module = compileFrom(url);
    compiled.set(href, module);
    module.catch(() => compiled.delete(href));
  }
  return module;
}

async function compileFrom(url: URL): Promise<WebAssembly.Module> {
  if (typeof WebAssembly === "undefined") throw new Error("yuremono needs WebAssembly, which is switched off here.");
  if (!WebAssembly.validate(Uint8Array.from(SIMD_PROBE)))
    throw new Error("yuremono needs WebAssembly SIMD, which this browser or engine does not have.");

  let streamed: Promise<WebAssembly.Module | undefined> | undefined;
  const bytes = await read(url, (response) => void (streamed = compileAsItComes(response))).catch((cause: unknown) => {
    throw new Error(`yuremono could not load ${url.href}: ${messageOf(cause)}. ${ADVICE}`, { cause });
  });
  if (!MAGIC.every((byte, i) => bytes[i] === byte)) {
    const found = /^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 64))) ? "an HTML page" : "something else";
    throw new Error(`${url.href} should be WebAssembly, but the server sent ${found}. ${ADVICE}`);
  }
  const module =
    (await streamed) ??
    (await WebAssembly.compile(bytes).catch((cause: unknown) => {
      // A sound file can be refused too, by a content security policy.
      const damage = WebAssembly.validate(bytes) ? "" : ", which is cut short or damaged";
      throw new Error(`yuremono could not compile ${url.href}${damage}: ${messageOf(cause)}`, { cause });
    }));
  const version = versionOf(module);
  if (version === KERNEL_VERSION) return module;
  const found = version === undefined ? "is not yuremono's WebAssembly" : `is from yuremono ${quote(version)}`;
  throw new Error(`${url.href} ${found}. Serve the yuremono.wasm of this version, ${quote(KERNEL_VERSION)}.`);
}

/**
 * Compiles while the file downloads, which also lets a browser cache the code. Engines do that only under the right
 * content type. After any failure it resolves to undefined, and the bytes tell the cause.
 */
async function compileAsItComes(response: Response): Promise<WebAssembly.Module | undefined> {
  try {
    if (response.headers.get("Content-Type") !== "application/wasm") return undefined;
    return await WebAssembly.compileStreaming(response.clone());
  } catch {
    return undefined;
  }
}

async function read(url: URL, onResponse: (response: Response) => void): Promise<Uint8Array<ArrayBuffer>> {
  const node = nodeBuiltins();
  if (node && url.protocol === "file:")
    return new Uint8Array(await node.getBuiltinModule("node:fs/promises").readFile(url));
  return download(url, onResponse);
}
