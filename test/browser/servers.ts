import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, createServer, preview } from "vite";

const root = fileURLToPath(new URL("../../demo", import.meta.url));
const ANY_PORT = { host: "127.0.0.1", port: 0 };

/** The demo as `vite demo` serves it, with the isolation headers. */
export async function serveSource(scratch) {
  const server = await createServer({
    root,
    cacheDir: join(scratch, "cache"),
    logLevel: "error",
    server: { ...ANY_PORT, watch: null },
  });
  await server.listen();
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}

/** The demo as `vite build demo` makes it, in a subfolder of a host that sends no special headers. */
export async function serveBuild(scratch) {
  const options = { root, logLevel: "error", build: { outDir: join(scratch, "site"), reportCompressedSize: false } };
  await build(options);
  const server = await preview({ ...options, base: "/some/folder/", preview: ANY_PORT });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
