// The same input gives the same bits, on every machine and in every mode.
//
// A change to the solver or to the generated character may move the hashes. To renew them, run
// `npx vitest run test/determinism --update`, and say in the commit why the motion has changed. If the modes or the
// engines disagree with each other, that is a fault, and no new hash mends it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, preview } from "vite";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { chromiumPath, launchChromium } from "../../scenes/harness/chromium.js";
import { ISOLATION_HEADERS } from "../../scenes/harness/isolation.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { SCENES } from "./chaos.js";

const NAMES = Object.keys(SCENES);
const files = { model: characterPmx({ cape: true }), motion: danceVmd() };
const cases = (...modes) => NAMES.flatMap((name) => modes.map((threading) => [name, threading]));

/** Inline, in Node. */
const hashes = {};

beforeAll(async () => {
  for (const name of NAMES) hashes[name] = (await SCENES[name]("inline", 0, files)).hash;
});

describe("in Node", () => {
  it("the chaotic scenes end on their pinned hashes", () => {
    expect(hashes).toMatchInlineSnapshot(`
      {
        "dance": "841a7b75",
        "tumble": "8b2e1391",
      }
    `);
  });

  it.each(NAMES)("the %s ends elsewhere after a nudge of a millionth", async (name) => {
    expect((await SCENES[name]("inline", 1e-6, files)).hash).not.toBe(hashes[name]);
  });

  it.each(cases("transfer", "shared"))("the %s ends the same in %s mode", async (name, threading) => {
    expect(await SCENES[name](threading, 0, files)).toEqual({ threading, hash: hashes[name] });
  });
});

describe.skipIf(!chromiumPath)("in Chromium", () => {
  let outDir, server, browser, page;

  beforeAll(async () => {
    outDir = mkdtempSync(join(tmpdir(), "yuremono-chaos-"));
    const config = {
      root: fileURLToPath(new URL(".", import.meta.url)),
      logLevel: "error",
      worker: { format: "es" },
      build: { outDir, reportCompressedSize: false },
      preview: { host: "127.0.0.1", port: 0, headers: ISOLATION_HEADERS },
    };
    await build(config);
    server = await preview(config);
    browser = await launchChromium();
    page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    await page.waitForFunction(() => window.scenes);
  });

  afterAll(async () => {
    await browser?.close();
    await server?.close();
    rmSync(outDir, { recursive: true, force: true });
  });

  it.each(cases("inline", "transfer", "shared"))("the %s ends as in Node in %s mode", async (name, threading) => {
    const run = ([name, threading, files]) => window.scenes[name](threading, 0, files);
    expect(await page.evaluate(run, [name, threading, files])).toEqual({ threading, hash: hashes[name] });
  });
});
