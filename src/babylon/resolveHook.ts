import type { ResolveHook } from "node:module";

const NOT_A_FILE = new Set(["ERR_MODULE_NOT_FOUND", "ERR_UNSUPPORTED_DIR_IMPORT"]);

/** Resolves imports of and within Babylon's packages as a bundler would, and leaves all others alone. */
export const resolve: ResolveHook = async (specifier, context, next) => {
  try {
    return await next(specifier, context);
  } catch (error) {
    const isBabylons = /^(babylon-mmd|@babylonjs)\//.test(specifier) || context.parentURL?.includes("/babylon-mmd/");
    if (!isBabylons || !NOT_A_FILE.has((error as NodeJS.ErrnoException).code ?? "")) throw error;
    for (const ending of [".js", "/index.js"]) {
      try {
        return await next(specifier + ending, context);
      } catch {
        // The first error names what was asked for.
      }
    }
    throw error;
  }
};
