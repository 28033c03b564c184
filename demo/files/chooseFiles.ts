import { extensionOf } from "./paths.js";

const MODEL_EXTENSIONS = [".pmx", ".pmd", ".bpmx"];
const MOTION_EXTENSIONS = [".vmd"];

export interface Choice {
  readonly modelFile: File | undefined;
  readonly motionFile: File | undefined;
}

/** Of several, takes the largest: a model's folder often holds its props too, and a dance's its lip and camera files. */
export function chooseFiles(files: readonly File[]): Choice {
  const bySize = files.toSorted((a, b) => b.size - a.size);
  const modelFile = bySize.find((file) => MODEL_EXTENSIONS.includes(extensionOf(file)));
  const motionFile = bySize.find((file) => MOTION_EXTENSIONS.includes(extensionOf(file)));
  if (modelFile || motionFile) return { modelFile, motionFile };

  const advice = files.some((file) => extensionOf(file) === ".zip") ? " Unpack a zip first." : "";
  throw new Error(`There is no model (PMX, PMD, BPMX) or motion (VMD) among these files.${advice}`);
}
