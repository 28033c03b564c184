// Runs any test without some of the rig's corrections: YUREMONO_WITHOUT=teleport,sleep npx vitest run test/robust
import { CORRECTION_NAMES, disabledCorrections } from "../../src/core/rig/Corrections.js";

for (const name of process.env.YUREMONO_WITHOUT?.split(",") ?? []) {
  if (!CORRECTION_NAMES.includes(name))
    throw new Error(`YUREMONO_WITHOUT names "${name}", but the corrections are ${CORRECTION_NAMES.join(", ")}.`);
  disabledCorrections.add(name);
}
