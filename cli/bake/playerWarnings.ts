import { listNames } from "../Outcome.js";
import type { BakePlan } from "./planBake.js";

/** The most bone keys that MMD holds, by its users' reports. */
const MMD_MAX_KEYS = 600_000;

/**
 * What a sound baked file will meet in other players.
 *
 * @param boneKeys All those in the file, the kept ones too.
 */
export function playerWarnings({ ikSwitchedOff, looselyNamed }: BakePlan, boneKeys: number): string[] {
  const warnings = [];
  if (ikSwitchedOff.length > 0) {
    warnings.push(
      `A player that ignores a motion's IK switches, as three.js does, will still solve ${listNames(ikSwitchedOff)} ` +
        "and undo the baked keys of its links. Turn that IK off in the player, or remove it from the model.",
    );
  }
  if (looselyNamed.length > 0) {
    warnings.push(
      `The names ${listNames(looselyNamed)} are cut short in the file, as MMD cuts them, or shared by several bones. ` +
        "babylon-mmd's own runtimes will not give these bones their keys. For those, rename them in the model.",
    );
  }
  if (boneKeys > MMD_MAX_KEYS) {
    warnings.push(
      `The file has ${boneKeys} bone keys, and MMD is reported to hold ${MMD_MAX_KEYS}. ` +
        "For MMD, bake a shorter motion.",
    );
  }
  return warnings;
}
