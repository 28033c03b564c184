import { defineConfig } from "vite";
import { ISOLATION_HEADERS } from "../scenes/harness/isolation.js";
import { serveExamples } from "./serveExamples.js";

export default defineConfig({
  // The build works from any folder of any static host.
  base: "./",
  plugins: [serveExamples()],
  server: { headers: ISOLATION_HEADERS },
  // A preview shows the build as such a host would serve it.
  preview: { headers: {} },
  // Babylon alone is past the default limit (kB).
  build: { chunkSizeWarningLimit: 2000 },
});
