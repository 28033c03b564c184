import { defineConfig } from "vite";

// A worker has no import map, so it ships as one file with comlink inside.
export default defineConfig({
  logLevel: "warn",
  build: {
    lib: { entry: "index.ts", formats: ["es"], fileName: "worker" },
    outDir: "../dist",
    emptyOutDir: false,
    minify: false,
    // With no import or export left in it, tools would take the file for CommonJS.
    rolldownOptions: { output: { postFooter: "export {};" } },
  },
});
