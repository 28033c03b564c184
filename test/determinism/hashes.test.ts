// The same input gives the same bits, on every machine and in every mode.
//
// A change to the solver or to the generated character may move the hashes. To renew them, run
// `npx vitest run test/determinism --update`, and say in the commit why the motion has changed. If the modes or the
// engines disagree with each other, that is a fault, and no new hash mends it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { build, preview } from "vite";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { chromiumPath, launchChromium } from "../../scenes/harness/chromium.js";
import { ISOLATION_HEADERS } from "../../scenes/harness/isolation.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { SCENES } from "./chaos.js";
import { firefoxPath, showInFirefox } from "./firefox.js";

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
        "dance": "3c7a1b76",
        "tumble": "7324361b",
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

async function showInChromium(url, outcome) {
  const browser = await launchChromium();
  try {
    await (await browser.newPage()).goto(url);
    return await outcome;
  } finally {
    await browser.close();
  }
}

describe.skipIf(!chromiumPath && !firefoxPath)("in a page", () => {
  const work = {
    cases: cases("inline", "transfer", "shared"),
    files: { model: [...files.model], motion: [...files.motion] },
  };
  let outDir, server, onResults;

  function serveWork(request, response) {
    if (request.method === "POST") onResults(json(request).finally(() => response.end()));
    else response.end(JSON.stringify(work));
  }

  beforeAll(async () => {
    outDir = mkdtempSync(join(tmpdir(), "yuremono-chaos-"));
    const config = {
      root: fileURLToPath(new URL(".", import.meta.url)),
      logLevel: "error",
      worker: { format: "es" },
      build: { outDir, reportCompressedSize: false },
      preview: { host: "127.0.0.1", port: 0, headers: ISOLATION_HEADERS },
      plugins: [
        { name: "work", configurePreviewServer: ({ middlewares }) => void middlewares.use("/work", serveWork) },
      ],
    };
    await build(config);
    server = await preview(config);
  });

  afterAll(async () => {
    await server?.close();
    rmSync(outDir, { recursive: true, force: true });
  });

  describe.each([
    ["Chromium", chromiumPath, showInChromium],
    ["Firefox", firefoxPath, showInFirefox],
  ])("of %s", (_, path, show) => {
    let results;

    beforeAll(async () => {
      if (path) results = await show(server.resolvedUrls.local[0], new Promise((resolve) => (onResults = resolve)));
    }, 120_000);

    it.skipIf(!path).each(work.cases)("the %s ends as in Node in %s mode", (name, threading) => {
      expect(results[`${name} ${threading}`]).toEqual({ threading, hash: hashes[name] });
    });
  });
});
