import { nodeBuiltins } from "./node.js";
import { describe } from "./checks.js";

/** Matches a URL's scheme. It takes two letters, since one before a colon is a Windows drive. */
const SCHEME = /^[a-z][a-z\d+.-]+:/i;

/** Reads an option that locates a file. A relative one starts from the page, or in Node from the working directory. */
export function resolveUrl(name: string, value: string | URL | undefined): URL | undefined {
  if (value === undefined || value instanceof URL) return value;
  const refusal = `${name} must be a URL or a path, not ${describe(value)}.`;
  if (typeof value !== "string" || value === "") throw new TypeError(refusal);
  const node = nodeBuiltins();
  if (node && !SCHEME.test(value)) return node.getBuiltinModule("node:url").pathToFileURL(value);
  try {
    return new URL(value, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch (cause) {
    throw new TypeError(refusal, { cause });
  }
}
