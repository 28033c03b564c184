import type { RigSimPointer } from "../../wasm/exports.generated.js";
import type { Kernel } from "../../wasm/Kernel.js";
import * as records from "../../wasm/records.generated.js";

/** assembly/rig/CorrectionTable.ts says what each does. */
export type CorrectionName = keyof records.CorrectionTable;

export const CORRECTION_NAMES = Object.keys(records.CorrectionTable.offsets) as readonly CorrectionName[];

/** The corrections that rigs made from now on go without. Only tests fill it: see docs/internals.md. */
export const disabledCorrections = new Set<CorrectionName>();

/** One rig's switches and counters. They lie in the kernel, which runs most of the corrections. */
export class Corrections {
  readonly #kernel: Kernel;
  readonly #address: number;

  constructor(kernel: Kernel, rig: RigSimPointer) {
    this.#kernel = kernel;
    this.#address = kernel.exports.rigCorrectionsAddress(rig);
    for (const name of disabledCorrections) this.#write(name, { count: 0, isOff: true });
  }

  /** Call it where a correction is about to act. Says whether it may, and if so counts that. */
  permit(name: CorrectionName): boolean {
    const { count, isOff } = this.#read(name);
    if (!isOff) this.#write(name, { count: count + 1, isOff });
    return !isOff;
  }

  /** How often a correction has acted since the rig was made. */
  count(name: CorrectionName): number {
    return this.#read(name).count;
  }

  #read(name: CorrectionName): records.Correction {
    return records.Correction.read(this.#kernel.view, this.#address + records.CorrectionTable.offsets[name]);
  }

  #write(name: CorrectionName, correction: records.Correction): void {
    records.Correction.write(this.#kernel.view, this.#address + records.CorrectionTable.offsets[name], correction);
  }
}
