import binaryen from "binaryen";
import { alignLocals } from "./alignLocals.js";
import { BULKY_FUNCTIONS } from "./bulky.js";
import { dropUnreadLocals } from "./dropUnreadLocals.js";
import type { Flavor } from "./flavor.js";
import { PHASE_FUNCTIONS } from "./phases.js";
import { checkNoTemporaries, promoteTemporaries } from "./promoteTemporaries.js";

const { Features } = binaryen;
const FEATURES = [
  Features.SIMD128,
  Features.BulkMemory,
  Features.BulkMemoryOpt,
  Features.SignExt,
  Features.NontrappingFPToInt,
  Features.MutableGlobals,
].reduce((all, feature) => all | feature);

/** Passes after which the address of every temporary is a constant, at the load or store itself. */
const FOLD_ADDRESSES = [
  "inlining",
  "remove-unused-names",
  "remove-unused-brs",
  "remove-unused-names",
  "merge-blocks",
  "precompute-propagate",
  "vacuum",
  "merge-blocks",
  "precompute-propagate",
  "vacuum",
  "remove-unused-module-elements",
];

/** Passes that move the constant part of an address, such as that of a field within a field, into its load or store. */
const FOLD_OFFSETS = [
  "vacuum",
  "reorder-locals",
  "simplify-locals-notee-nostructure",
  "optimize-added-constants-propagate",
];

/** The largest function with one caller that is inlined, in expressions. With no limit, a build takes over ten minutes. */
const ONE_CALLER_INLINE_SIZE = 250;

/** Turns the compiler's output into a module that runs. */
export function optimize(code: Uint8Array, flavor: Flavor): Uint8Array {
  // The checked build inlines little, so that a stack trace names its functions, and is optimised only lightly.
  const isChecked = flavor === "checked";
  resetOptions(isChecked ? 0 : ONE_CALLER_INLINE_SIZE);
  const called = [...BULKY_FUNCTIONS, ...(flavor === "profile" ? Object.keys(PHASE_FUNCTIONS) : [])];
  const folded = binaryen.readBinary(code);
  folded.setFeatures(FEATURES);
  keepApart(folded, called);
  folded.runPasses(FOLD_ADDRESSES);

  const module = binaryen.parseText(dropUnreadLocals(promoteTemporaries(folded.emitText())));
  module.setFeatures(FEATURES);
  keepApart(module, called);
  module.runPasses(FOLD_OFFSETS);
  binaryen.setOptimizeLevel(isChecked ? 1 : 3);
  module.optimize();
  // A second round takes a quarter as long as the first, and still finds something.
  if (!isChecked) module.optimize();
  const text = module.emitText();
  checkNoTemporaries(text);

  const result = isChecked ? module : binaryen.parseText(alignLocals(text));
  result.setFeatures(FEATURES);
  binaryen.setDebugInfo(flavor !== "release");
  if (!result.validate()) throw new Error("The optimised module is not valid.");
  return result.emitBinary();
}

/** The same module without the names of its functions, locals and globals. */
export function withoutNames(code: Uint8Array): Uint8Array {
  const module = binaryen.readBinary(code);
  module.setFeatures(FEATURES);
  binaryen.setDebugInfo(false);
  const binary = module.emitBinary();
  module.dispose();
  return binary;
}

/** Binaryen's options are global, and the compiler sets them too. Each that shapes the kernel is therefore set here. */
function resetOptions(oneCallerInlineSize: number): void {
  binaryen.setOptimizeLevel(0);
  binaryen.setShrinkLevel(0);
  binaryen.setDebugInfo(true);
  binaryen.setClosedWorld(true);
  binaryen.setFastMath(true);
  binaryen.setLowMemoryUnused(true);
  binaryen.setOptimizeStackIR(true);
  binaryen.setAlwaysInlineMaxSize(2);
  binaryen.setFlexibleInlineMaxSize(65);
  binaryen.setOneCallerInlineMaxSize(oneCallerInlineSize);
}

/** Marks functions as not to be inlined. The marks do not survive a module's being written out and read again. */
function keepApart(module: binaryen.Module, names: readonly string[]): void {
  for (const name of names) {
    binaryen.setPassArgument("no-inline", name);
    module.runPasses(["no-inline"]);
  }
}
