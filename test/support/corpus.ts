// Real models and motions may not be redistributed. Tests that need them are skipped where they are missing.
import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const corpusFolder =
  process.env.YUREMONO_CORPUS ?? fileURLToPath(new URL("../../../shared/corpus", import.meta.url));

export const hasCorpus = existsSync(corpusFolder);

export const CORPUS_MODELS = ["mei", "lowpoly-miku", "gene", "api-miku", "uka"];

export function corpusModel(name) {
  const path = ["model.pmx", "model.pmd"].map((leaf) => join(corpusFolder, name, leaf)).find(existsSync);
  return { model: new Uint8Array(readFileSync(path)), extension: extname(path) };
}

export function corpusMotion(name) {
  return new Uint8Array(readFileSync(join(corpusFolder, name, "motion.vmd")));
}

/** Has a loaded PMD's eyes follow 両目, as they do on this runtime unaided, so that babylon-mmd's can be compared. */
export function tieEyes({ metadata: { bones } }) {
  const parentIndex = bones.findIndex(({ name }) => name === "両目");
  for (const bone of bones)
    if (/^[左右]目$/.test(bone.name) && bone.appendTransform) bone.appendTransform = { parentIndex, ratio: 1 };
}
