import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { chromiumPath, launchChromium } from "../../scenes/harness/chromium.js";
import { DemoPage } from "./DemoPage.js";
import { writePuppetFiles } from "./puppet.js";
import { serveBuild, serveSource } from "./servers.js";
import { testDancers } from "./topics/dancers.js";
import { testDance } from "./topics/dance.js";
import { testFiles } from "./topics/files.js";
import { testTools } from "./topics/tools.js";

const HOSTS = [
  { host: "a static build on a plain host", serve: serveBuild, mode: "transfer", reason: /Cross-Origin-/ },
  { host: "the dev server, which isolates it", serve: serveSource, mode: "shared", reason: /^$/ },
];

describe.skipIf(!chromiumPath)("the demo in Chromium", () => {
  let scratch, files, browser;

  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), "yuremono-demo-"));
    files = await writePuppetFiles(scratch);
    browser = await launchChromium();
  });

  afterAll(async () => {
    await browser?.close();
    rmSync(scratch, { recursive: true, force: true });
  });

  // One visit to each host, since starting up is the slow part. Its tests follow on from one another.
  describe.each(HOSTS)("from $host", ({ serve, mode, reason }) => {
    let server, tab;
    /** What the topics share, once the page is open. */
    const visit = {};
    const isFirstHost = serve === serveBuild;
    /** For what no host has a bearing on. */
    const itOnce = isFirstHost ? it : () => {};

    beforeAll(async () => {
      server = await serve(scratch);
      tab = await DemoPage.open(browser, server.url);
      Object.assign(visit, { tab, files });
      expect(await tab.text("#notice")).toBe("");
    }, 240_000);

    afterEach(() => expect(tab.errors.splice(0)).toEqual([]));

    afterAll(async () => {
      await tab?.page.close();
      await server?.close();
    });

    it(`runs in ${mode} mode, and says why if that is a fallback`, async () => {
      expect(await tab.page.evaluate(() => demo.runtime.threading)).toBe(mode);
      expect(await tab.text("#threading [aria-current]")).toBe(mode);
      expect(await tab.text("#fallback-reason")).toMatch(reason);
      expect(tab.page.workers()).toHaveLength(1);
    });

    describe("the dance", () => testDance(visit));
    if (isFirstHost) describe("the tools", () => testTools(visit));
    describe("the dancers", () => testDancers(visit, itOnce));
    describe("opening files", () => testFiles(visit, itOnce));

    it("takes the mode from ?threading=, and says so if it cannot be had", async () => {
      const other = mode === "shared" ? "transfer" : "shared";
      await tab.visit(`${server.url}?threading=${other}`);
      if (other === "shared") expect(await tab.text("#notice")).toMatch(/"shared" cannot be used.*Cross-Origin-/);
      else expect(await tab.text("#threading [aria-current]")).toBe(other);
    });
  });
});
