import { splitFunctions } from "./promoteTemporaries.js";

/**
 * Discards the values that are assigned to locals which nothing reads. Inlining leaves thousands in a large function,
 * and Binaryen's `simplify-locals` takes a time that grows with the square of their number.
 *
 * @param text A module in Binaryen's text format.
 */
export function dropUnreadLocals(text: string): string {
  return splitFunctions(text).map(dropInFunction).join("");
}

function dropInFunction(text: string): string {
  const read = new Set(Array.from(text.matchAll(/\(local\.get ([^\s)]+)/g), ([, local]) => local));
  return text.replace(/\(local\.set (\S+)/g, (whole, local: string) => (read.has(local) ? whole : "(drop"));
}
