import { defineConfig } from "vite";

/** These make a page cross-origin isolated, which `shared` threading needs. Without them, `auto` picks `transfer`. */
const ISOLATION_HEADERS = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

export default defineConfig({
  // The build works from any folder of any static host.
  base: "./",
  server: { headers: ISOLATION_HEADERS },
  // A preview shows the build as such a host would serve it.
  preview: { headers: {} },
  // Babylon alone is past the default limit (kB).
  build: { chunkSizeWarningLimit: 2000 },
});
