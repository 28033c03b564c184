/**
 * A way to build the kernel. All three compute the same bits.
 *
 * - `release` is what ships.
 * - `profile` keeps function names, and the phases of a step apart.
 * - `checked` keeps function names and `assert`s, and runs on the checked heap (assembly/base/checkedHeap.ts).
 */
export type Flavor = "release" | "profile" | "checked";

export const KERNEL_ENTRY = "assembly/index.ts";
