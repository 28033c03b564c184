import { chmodSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { type Plugin, defineConfig } from "vite";

const SOURCE = resolve(import.meta.dirname, "../src");

/** The library is already in dist/, beside its WebAssembly and its worker. Every chunk imports it from there. */
const builtLibrary: Plugin = {
  name: "built-library",
  enforce: "pre",
  resolveId(id, importer) {
    if (!importer || !id.startsWith(".")) return null;
    const path = relative(SOURCE, resolve(importer, "..", id));
    if (path.startsWith("..") || isAbsolute(path)) return null;
    return { id: `../${path.replaceAll(sep, "/")}`, external: true };
  },
};

/** npm marks a program as executable when it links it, and a rebuild in a checkout would undo that. */
const executable: Plugin = {
  name: "executable",
  writeBundle: ({ dir }) => chmodSync(resolve(dir!, "main.js"), 0o755),
};

// Commands stay in chunks of their own, so that the entry runs before Babylon is loaded, and without it.
export default defineConfig({
  logLevel: "warn",
  plugins: [builtLibrary, executable],
  ssr: { external: true },
  build: {
    ssr: "main.ts",
    outDir: "../dist/cli",
    emptyOutDir: true,
    rolldownOptions: { makeAbsoluteExternalsRelative: false, output: { chunkFileNames: "[name].js" } },
  },
});
