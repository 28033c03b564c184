// Lists the parents of a PMD's bones, as babylon-mmd's reader gives them once it is corrected.
import { readFileSync } from "node:fs";
import { stdout } from "node:process";
import { PmdReader } from "babylon-mmd/esm/Loader/Parser/pmdReader.js";
import "yuremono/readers";

const { bones } = await PmdReader.ParseAsync(new Uint8Array(readFileSync("model.pmd")).buffer);
stdout.write(`parents: ${bones.map(({ parentBoneIndex }) => parentBoneIndex).join()}`);
