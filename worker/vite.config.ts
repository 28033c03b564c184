import { defineConfig } from "vite";

// A worker has no import map, so it ships as one file with comlink inside.
export default defineConfig({
  logLevel: "warn",
  build: {
    lib: { entry: "index.ts", formats: ["es"], fileName: "worker" },
    outDir: "../dist",
    emptyOutDir: false,
    minify: false,
  },
});
