import type * as as from "assemblyscript";
import asc from "assemblyscript/asc";
import { removeAsserts } from "./asserts.js";
import { installColdCalls } from "./cold.js";
import { generateCommandTable } from "./commandTable.js";
import { declareExports } from "./exportTypes.js";
import { type Flavor, KERNEL_ENTRY } from "./flavor.js";
import { markInlined } from "./inlining.js";
import { installLaneOperators } from "./laneOperators.js";
import { PHASE_FUNCTIONS } from "./phases.js";
import { TEMPORARY_BASE } from "./promoteTemporaries.js";
import { SharedRecords } from "./sharedRecords.js";
import { ValueTypes } from "./valueTypes.js";

export interface Translation {
  /** WebAssembly with names. It cannot run until `optimize` has promoted its temporaries. */
  readonly code: Uint8Array;
  /** TypeScript declarations of the exports. */
  readonly declarations: string;
  /** A TypeScript module that reads and writes the shared records. */
  readonly records: string;
}

/**
 * This many bytes from address 0 are unused. The optimiser relies on that to fold constants into offsets, and the
 * checked build catches there what goes through a null pointer.
 */
const NULL_PAGE_BYTES = 1024;

// The allocator doubles the memory each time, and none is ever given back. This makes it grow by an eighth.
patchLibrary("rt/tlsf", "max(pagesBefore, pagesNeeded)", "max(pagesBefore >> 3, pagesNeeded)");
installColdCalls();

/** Runs the AssemblyScript compiler, with the dialect and the options in asconfig.json. */
export async function translate(flavor: Flavor, entry: string): Promise<Translation> {
  let code: Uint8Array = new Uint8Array();
  let declarations = "";
  let records = "";
  let program: as.Program;
  let shared: SharedRecords;
  let values: ValueTypes;
  const transform = {
    afterParse(parser: as.Parser): void {
      if (flavor !== "checked") removeAsserts(parser);
      records = generateCommandTable(parser);
      shared = new SharedRecords(parser);
      values = new ValueTypes(parser);
      installLaneOperators(parser);
      markInlined(parser, values);
      values.expand();
    },
    afterInitialize(initialized: as.Program): void {
      program = initialized;
      declarations = declareExports(program);
      records = shared.declare(program) + records;
    },
    afterCompile(): void {
      if (entry === KERNEL_ENTRY) checkFunctionsExist(program, Object.keys(PHASE_FUNCTIONS));
      values.verify(program);
    },
  };
  const stderr = asc.createMemoryStream();
  const { error } = await asc.main([entry, "--outFile", "kernel.wasm", "--debug", ...optionsFor(flavor)], {
    stderr,
    transforms: [transform as never],
    writeFile: (_name, contents) => void (code = contents as Uint8Array),
  });
  if (error) throw new Error(`${stderr.toString()}${error.message}`);
  return { code, declarations, records };
}

/** Replaces a piece of text that must occur exactly once in a file of the compiler's library. */
export function patchLibrary(file: string, text: string, replacement: string): void {
  const parts = (asc.libraryFiles[file] ?? "").split(text);
  if (parts.length !== 2)
    throw new Error(`The compiler's ${file} should hold "${text}" once, and holds it ${parts.length - 1} times.`);
  asc.libraryFiles[file] = parts.join(replacement);
}

/** Throws unless the module has these functions, none of them inlined. */
export function checkFunctionsExist(program: as.Program, names: readonly string[]): void {
  const missing = names.filter((name) => !program.module.hasFunction(name));
  if (missing.length > 0) throw new Error(`tools/dialect/phases.ts names no function with ${missing.join(", ")}.`);
}

/** The constants that the source may use, and what a failed check does: it calls the import `env.abort`, or traps. */
function optionsFor(flavor: Flavor): string[] {
  const isChecked = flavor === "checked";
  const constants = Object.entries({ CHECKED: Number(isChecked), NULL_PAGE_BYTES, TEMPORARY_BASE });
  return [
    ...constants.flatMap(([name, value]) => ["--use", `${name}=${value}`]),
    ...["--memoryBase", `${NULL_PAGE_BYTES}`],
    ...(isChecked ? [] : ["--noAssert", "--use", "abort="]),
  ];
}
