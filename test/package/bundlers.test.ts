import { readFileSync, readdirSync } from "node:fs";
import { promisify } from "node:util";
import { build, createServer, preview } from "vite";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import webpack from "webpack";
import { chromiumPath, launchChromium } from "../../scenes/harness/chromium.js";
import { App } from "./App.js";
import { expectPlayed, scene } from "./scene.js";

const ANY_PORT = { host: "127.0.0.1", port: 0 };
const SUB_PATH = "/some/folder/";
const ISOLATED = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

const FILES = "node_modules/yuremono/dist";

/** A worker's script that has its solver run this statement at one of its calls. */
const failingAfter = (calls, statement) => `
  const { Instance } = WebAssembly;
  let calls = 0;
  WebAssembly.Instance = function (module) {
    const { exports } = new Instance(module);
    function execute(...given) {
      if (given[2] === 0 && ++calls === ${calls}) ${statement}
      return exports.execute(...given);
    }
    return { exports: { ...exports, execute } };
  };`;

/** Runs in the page. It ends a worker that asks for it, which gives no event, and then hurries the page's intervals. */
function killWorkersOnRequest() {
  const { Worker, setInterval } = globalThis;
  const ticks = [];
  globalThis.setInterval = (tick, delay) => (ticks.push(tick), setInterval(tick, delay));
  globalThis.Worker = function (...given) {
    const worker = new Worker(...given);
    worker.onmessage = ({ data }) =>
      data === "kill me" && (worker.terminate(), ticks.forEach((tick) => setInterval(tick, 10)));
    return worker;
  };
}

describe.skipIf(!chromiumPath)("the installed package in Chromium", () => {
  let app, browser;
  beforeAll(async () => {
    app = await App.install();
    browser = await launchChromium();
  });
  afterAll(async () => {
    await browser?.close();
    app?.remove();
  });

  /** Serves a folder of the app on a sub-path until the test ends. */
  async function host(outDir, options = {}) {
    const server = await preview({
      root: app.root,
      base: SUB_PATH,
      build: { outDir },
      preview: { ...ANY_PORT, ...options },
    });
    onTestFinished(() => server.close());
    return server.resolvedUrls.local[0];
  }

  /** Opens the page, and calls one of the functions that the app leaves on `window`. */
  async function call(url, name, argument, prepare = undefined) {
    const page = await browser.newPage();
    try {
      if (prepare) await page.addInitScript(prepare);
      await page.goto(url, { timeout: 0 });
      return await page.evaluate(([name, argument]) => globalThis[name](argument), [name, argument]);
    } finally {
      await page.close();
    }
  }
  const play = (url, options = undefined) => call(url, "play", { ...scene, options });

  describe("from Vite's dev server", () => {
    it.each(["/", SUB_PATH])("plays at %s, pre-bundled, with no configuration", async (base) => {
      const server = await createServer({
        root: app.root,
        base,
        logLevel: "error",
        server: { ...ANY_PORT, watch: null },
      });
      onTestFinished(() => server.close());
      await server.listen();
      expectPlayed(await play(server.resolvedUrls.local[0]), "transfer");
      expect(readdirSync(app.path("node_modules/.vite/deps"))).toContain("yuremono.js");
    });
  });

  describe("built by Vite", () => {
    beforeAll(() => build({ root: app.root, base: SUB_PATH, logLevel: "error", build: { outDir: "vite" } }));

    it("plays on a sub-path with no configuration", async () => {
      expectPlayed(await play(await host("vite")), "transfer");
    });

    it("shares memory with its worker where the page is isolated", async () => {
      expectPlayed(await play(await host("vite", { headers: ISOLATED })), "shared");
    });

    it("plays on a second worker, whose first frame is posted before it has started", async () => {
      const crowd = { ...scene, copies: 2, options: { maxWorkers: 2 } };
      expectPlayed(await call(await host("vite"), "play", crowd), "transfer");
    });

    describe("under a content security policy", () => {
      const under = (policy) => host("vite", { headers: { "Content-Security-Policy": policy } });

      it("plays if that allows WebAssembly", async () => {
        expectPlayed(await play(await under("default-src 'self' 'wasm-unsafe-eval'")), "transfer");
      });

      it("runs inline, and says why, if that forbids workers", async () => {
        const url = await under("default-src 'self' 'wasm-unsafe-eval'; worker-src 'none'");
        const outcome = await play(url);
        expectPlayed(outcome, "inline");
        expect(outcome.fallbackReason).toMatch(/^No worker could start.*content security policy/i);
      });

      it("blames the policy, not the file or the engine, if it does not", async () => {
        await expect(play(await under("default-src 'self'"))).rejects.toThrow(/\.wasm: .*Content Security/i);
      });
    });

    describe.each([
      ["transfer", {}],
      ["shared", ISOLATED],
    ])("with a %s worker", (threading, headers) => {
      it.each([
        ["traps", "throw new WebAssembly.RuntimeError('unreachable');", /unreachable/],
        ["dies", "for (postMessage('kill me'); ; );", /did not answer within 15 s/],
      ])("goes on inline from where it was when that %s in mid-run", async (name, fault, reason) => {
        app.write("vite/mortal/worker.js", readFileSync(app.path(FILES, "worker.js")));
        app.write(`vite/mortal/${name}.js`, `import "./worker.js";\n${failingAfter(15, fault)}`);
        const options = { threading, workerUrl: `mortal/${name}.js` };
        const outcome = await call(
          await host("vite", { headers }),
          "play",
          { ...scene, options },
          killWorkersOnRequest,
        );
        // The step that the worker took down with it is lost time.
        expectPlayed(outcome, "inline", 1);
        expect(outcome.fallbackReason).toMatch(reason);
      });
    });

    describe("with files that the app hosts", () => {
      it("takes URLs relative to the page", async () => {
        for (const name of ["yuremono.wasm", "worker.js"])
          app.write(`vite/copies/${name}`, readFileSync(app.path(FILES, name)));
        const options = { wasmUrl: "copies/yuremono.wasm", workerUrl: "copies/worker.js" };
        expectPlayed(await play(await host("vite"), options), "transfer");
      });

      it.each([
        ["transfer", {}],
        ["shared", ISOLATED],
      ])("takes them from another origin, in %s mode", async (threading, headers) => {
        const cdn = await host(FILES, { cors: true });
        const options = { wasmUrl: `${cdn}yuremono.wasm`, workerUrl: `${cdn}worker.js` };
        expectPlayed(await play(await host("vite", { headers }), options), threading);
      });

      it("runs inline and names CORS if that origin withholds the worker", async () => {
        const workerUrl = `${await host(FILES, { cors: false })}worker.js`;
        const outcome = await play(await host("vite"), { workerUrl });
        expectPlayed(outcome, "inline");
        expect(outcome.fallbackReason).toContain(`${workerUrl}. Another origin must allow CORS`);
      });

      it("names the URL if the server answers it with the app's page", async () => {
        const url = await host("vite");
        await expect(play(url, { wasmUrl: "gone.wasm" })).rejects.toThrow(
          `${url}gone.wasm should be WebAssembly, but the server sent an HTML page`,
        );
      });
    });
  });

  describe("built by webpack", () => {
    async function bundle(name, config) {
      const stats = await promisify(webpack)({
        context: app.root,
        mode: "production",
        entry: `./src/${name}.js`,
        output: { path: app.path(`webpack-${name}`) },
        performance: false,
        ...config,
      });
      expect(stats.toString("errors-warnings")).toBe("webpack compiled successfully");
      app.write(`webpack-${name}/index.html`, `<!doctype html><script src="main.js"></script>`);
      return host(`webpack-${name}`);
    }

    it("runs cloth on a sub-path with no configuration", async () => {
      const { threading, height } = await call(await bundle("cloth", {}), "drop", { steps: 12 });
      expect(threading).toBe("transfer");
      expect(height).toBeCloseTo(-(9.81 * 0.2 ** 2) / 2, 1);
      expect(readFileSync(app.path("webpack-cloth/main.js"), "utf8")).not.toContain(app.root);
    });

    it("plays on a sub-path with only the rule that babylon-mmd itself needs", async () => {
      const url = await bundle("index", {
        module: { rules: [{ test: /\.js$/, include: /babylon-mmd/, resolve: { fullySpecified: false } }] },
        // Minifying Babylon would take most of this file's time.
        optimization: { minimize: false },
      });
      expectPlayed(await play(url), "transfer");
    });
  });
});
