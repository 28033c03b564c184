// A rig's tuning as a snapshot's durable data.
import { indexBelow, savedRecord, seconds, someRecord } from "../../../solver/snapshot/checks.js";
import * as is from "../../../support/checks.js";
import type { RigDef } from "../RigDef.js";
import { NUMBER_CHECKS, type PartValue, SETTING_NAMES, type SettingName, valueCheck } from "./settings.js";

/** One setting of one body, which is not at its default or is on its way there. */
export interface SavedTune {
  readonly setting: SettingName;
  readonly body: number;
  /** As the app gave it, and as it comes out at this body. */
  readonly given: PartValue;
  readonly target: number;
  /** Where the fade began, how long it is and how much of it is left (s). */
  readonly from: number;
  readonly duration: number;
  readonly left: number;
}

export function checkSavedTuning({ bodies }: RigDef): is.Check<readonly SavedTune[]> {
  const setting = is.oneOf(...SETTING_NAMES);
  return is.listOf((name, saved) => {
    const known = setting(`${name}.setting`, someRecord(name, saved).setting);
    const tune = savedRecord<SavedTune>({
      setting,
      body: indexBelow(bodies.length),
      given: valueCheck(known),
      target: NUMBER_CHECKS[known],
      from: NUMBER_CHECKS[known],
      duration: seconds,
      left: seconds,
    })(name, saved);
    if (tune.left > tune.duration) throw new RangeError(`${name} has more left of its fade than the whole`);
    return tune;
  });
}
