import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import initHavok, { type HavokPhysicsWithBindings } from "@babylonjs/havok";

/** Starts Havok from its file on disk. Havok's own loader would fetch the file, which Node cannot do. */
export async function loadHavokWasm(): Promise<HavokPhysicsWithBindings> {
  const file = await readFile(createRequire(import.meta.url).resolve("@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
  return initHavok({ wasmBinary: Uint8Array.from(file).buffer });
}
