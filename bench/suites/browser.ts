// The main thread's time in Chromium, beside babylon-mmd's single-threaded build and its multi-threaded build with
// buffered evaluation, both with Bullet.
//
// The page is a production bundle, cross-origin isolated, on a NullEngine. After a warm-up, the runtimes take turns
// of half a second at a true 60 Hz, so that every worker has a whole frame in which to finish. Chromium's clock ticks
// every 5 µs there.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type InlineConfig, build, preview } from "vite";
import { chromiumPath, launchChromium } from "../../scenes/harness/chromium.js";
import { ISOLATION_HEADERS } from "../../scenes/harness/isolation.js";
import type { Race } from "../browser/page.js";
import type { Row } from "../../cli/bench/report.js";
import type { Run, Subject } from "../../cli/bench/suite.js";

export async function benchBrowser({ name, fixture }: Subject, { effort, report }: Run): Promise<Row[]> {
  if (!chromiumPath) throw new Error("Put chromium on the PATH, or its path in YUREMONO_CHROMIUM.");
  const outDir = await mkdtemp(join(tmpdir(), "yuremono-bench-"));
  const config: InlineConfig = {
    root: fileURLToPath(new URL("../browser", import.meta.url)),
    logLevel: "error",
    worker: { format: "es" },
    build: { outDir, reportCompressedSize: false },
    preview: { host: "127.0.0.1", port: 0, headers: ISOLATION_HEADERS },
  };
  try {
    report("Bundling the page");
    await build(config);
    await writeFile(join(outDir, "model"), fixture.model);
    await writeFile(join(outDir, "motion"), fixture.motion!);
    report("Timing in Chromium");
    const server = await preview(config);
    return await raceAt(server.resolvedUrls!.local[0], { name, extension: fixture.extension, effort }).finally(() =>
      server.close(),
    );
  } finally {
    await rm(outDir, { recursive: true, force: true });
  }
}

async function raceAt(url: string, race: Race): Promise<Row[]> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const failure = new Promise<never>((_, reject) => page.on("pageerror", reject));
    const rows = page.goto(url).then(() => page.evaluate((race) => window.runRace(race), race));
    return await Promise.race([rows, failure]);
  } finally {
    await browser.close();
  }
}
