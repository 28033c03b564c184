import { isFlipOrImpulse } from "../../src/mmd/describeMorphs.js";
import type { RunningModel } from "../startModel.js";
import { type Oddity, among } from "./Oddity.js";

/** What a PMX 2.1 file has that a loaded mesh does not keep. */
export function pmx21Oddities({ pmx }: RunningModel): Oddity[] {
  return [
    among(pmx?.morphs ?? [])(
      "flip-or-impulse",
      "Flip and impulse morphs",
      "They work if createMmdModel is given the parsed file, as here. Without it, groups may drive the wrong morphs.",
      isFlipOrImpulse,
    ),
    among(pmx?.softBodies ?? [])(
      "soft-body",
      "Soft bodies",
      "Garment.fromSoftBodies makes cloth of them, and reads their stiffness as the file has it. Here they are left out.",
      () => true,
    ),
  ];
}
