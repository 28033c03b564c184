// Writes the file of the present format version, and what it must show, unless they exist:
//   npx vitest run -t "file of the present version" test/snapshots/runtime.test.ts
import { existsSync, writeFileSync } from "node:fs";
import { dressDoll, playDoll, watchDoll } from "./runtimeScene.js";

export const fileOf = (version, extension) => new URL(`runtime-${version}.${extension}`, import.meta.url);

export async function makeFile(version) {
  if (existsSync(fileOf(version, "bin"))) return false;
  const doll = await dressDoll();
  await playDoll(doll);
  writeFileSync(fileOf(version, "bin"), await doll.runtime.snapshot());
  writeFileSync(fileOf(version, "json"), `${JSON.stringify(await watchDoll(doll))}\n`);
  doll.scene.dispose();
  return true;
}
