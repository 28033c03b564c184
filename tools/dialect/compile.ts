import type * as as from "assemblyscript";
import asc from "assemblyscript/asc";
import binaryen from "binaryen";
import { declareExports } from "./exportTypes.js";
import { installLaneOperators } from "./laneOperators.js";
import { PHASE_FUNCTIONS } from "./phases.js";
import { checkNoTemporaries, promoteTemporaries } from "./promoteTemporaries.js";
import { SharedRecords } from "./sharedRecords.js";
import { expandValueTypes } from "./valueTypes.js";

export interface Compilation {
  readonly binary: Uint8Array;
  /** TypeScript declarations of the exports. */
  readonly declarations: string;
  /** A TypeScript module that reads and writes the shared records. */
  readonly records: string;
}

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

/** The allocator doubles the memory each time, and none is ever given back. This makes it grow by an eighth. */
function growMemoryGently(): void {
  const files = asc.libraryFiles;
  files["rt/tlsf"] = files["rt/tlsf"].replace("max(pagesBefore, pagesNeeded)", "max(pagesBefore >> 3, pagesNeeded)");
}

/**
 * Compiles the kernel with the options in asconfig.json.
 *
 * @param keepNames Keep function names, and the phases of a step apart, for profilers.
 * @param entry A module to compile in place of the kernel, with the same options.
 */
export async function compile(keepNames: boolean, entry = "assembly/index.ts"): Promise<Compilation> {
  let plain: Uint8Array = new Uint8Array();
  let declarations = "";
  let records = "";
  let shared: SharedRecords;
  const transform = {
    afterParse(parser: as.Parser): void {
      shared = new SharedRecords(parser);
      installLaneOperators(parser);
      expandValueTypes(parser);
    },
    afterInitialize(program: as.Program): void {
      declarations = declareExports(program);
      records = shared.declare(program);
    },
  };
  growMemoryGently();
  const stderr = asc.createMemoryStream();
  const { error } = await asc.main([entry, "--outFile", "kernel.wasm", "--debug"], {
    stderr,
    transforms: [transform as never],
    writeFile: (_name, contents) => void (plain = contents as Uint8Array),
  });
  if (error) throw new Error(`${stderr.toString()}${error.message}`);

  binaryen.setDebugInfo(true);
  const folded = binaryen.readBinary(plain);
  folded.setFeatures(FEATURES);
  if (keepNames) keepPhasesApart(folded);
  folded.runPasses(FOLD_ADDRESSES);

  const module = binaryen.parseText(promoteTemporaries(folded.emitText()));
  module.setFeatures(FEATURES);
  if (keepNames) keepPhasesApart(module);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  module.optimize();
  checkNoTemporaries(module.emitText());
  binaryen.setDebugInfo(keepNames);
  if (!module.validate()) throw new Error("The optimised module is not valid.");
  return { binary: module.emitBinary(), declarations, records };
}

/** The marks do not survive a module's being written out and read again. */
function keepPhasesApart(module: binaryen.Module): void {
  for (const name of Object.keys(PHASE_FUNCTIONS)) {
    binaryen.setPassArgument("no-inline", name);
    module.runPasses(["no-inline"]);
  }
}
