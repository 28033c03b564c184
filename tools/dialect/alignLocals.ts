import { splitFunctions } from "./promoteTemporaries.js";

/** The index of a function's first vector local, unless its parameters and scalars are more. From 16 to 48 does about as well. */
const FIRST_VECTOR = 24;

const DECLARATION = /^ {2}\(local \S+ \w+\)\n/gm;

/**
 * Gives the vector locals of all functions the same indices, by padding the scalars before them. The same arithmetic is
 * then the same bytes everywhere, which makes the gzipped kernel 3% smaller. An optimising engine drops unused locals.
 *
 * @param text An optimised module in Binaryen's text format.
 */
export function alignLocals(text: string): string {
  return splitFunctions(text).map(alignInFunction).join("");
}

function alignInFunction(text: string): string {
  const locals = text.match(DECLARATION) ?? [];
  const vectors = locals.filter((local) => local.includes(" v128)"));
  if (vectors.length === 0) return text;
  const scalars = locals.filter((local) => !vectors.includes(local));
  const signature = text.slice(0, text.indexOf("\n"));
  const taken = signature.split("(param ").length - 1 + scalars.length;
  const padding = " (local i32)".repeat(Math.max(0, FIRST_VECTOR - taken));
  return [signature, ...scalars, padding, ...vectors, text.slice(signature.length).replace(DECLARATION, "")].join("");
}
