import type { ResolveHook } from "node:module";

const NOT_A_FILE = new Set(["ERR_MODULE_NOT_FOUND", "ERR_UNSUPPORTED_DIR_IMPORT"]);
const PURE_MODULE = /^(babylon-mmd\/.+)\.pure\.js$/;

/** Resolves imports of and within Babylon's packages as a bundler would, and leaves all others alone. */
export const resolve: ResolveHook = async (specifier, context, next) => {
  try {
    return await next(specifier, context);
  } catch (error) {
    const isBabylons = /^(babylon-mmd|@babylonjs)\//.test(specifier) || context.parentURL?.includes("/babylon-mmd/");
    if (!isBabylons || !NOT_A_FILE.has((error as NodeJS.ErrnoException).code ?? "")) throw error;
    for (const candidate of candidatesFor(specifier)) {
      try {
        return await next(candidate, context);
      } catch {
        // The first error names what was asked for.
      }
    }
    throw error;
  }
};

/** Before 1.3, babylon-mmd had no modules without side effects, and only the whole of each. */
function candidatesFor(specifier: string): string[] {
  return PURE_MODULE.test(specifier)
    ? [specifier.replace(PURE_MODULE, "$1.js")]
    : [`${specifier}.js`, `${specifier}/index.js`];
}
