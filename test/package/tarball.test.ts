import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { build, createServer } from "vite";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { App, checkout, entries, manifest } from "./App.js";
import { expectPlayed, scene } from "./scene.js";

let app;
beforeAll(async () => (app = await App.install()));
afterAll(() => app?.remove());

const installed = (name) => app.path("node_modules/yuremono", name);
const node = (args, input = undefined) => app.run(process.execPath, args, input);

describe("the tarball", () => {
  it("passes publint", async () => {
    expect(await app.tool("publint", app.tarball, "--strict")).toContain("All good");
  });

  it("passes @arethetypeswrong/cli as a package of ES modules", async () => {
    const report = await app.tool("attw", app.tarball, "--profile", "esm-only", "--format", "ascii");
    expect(report).toContain('"yuremono/cloth"');
  });

  it("holds no module whose source is gone", () => {
    const modules = readdirSync(installed("dist"), { recursive: true }).filter((name) => name.endsWith(".d.ts"));
    expect(modules).toContain(join("entries", "index.d.ts"));
    expect(modules.filter((name) => !existsSync(join(checkout, "src", name.replace(".d.ts", ".ts"))))).toEqual([]);
  });

  it("holds its licence and that of the code in its worker", () => {
    expect(readFileSync(installed("LICENSE"), "utf8")).toContain(`${manifest.license} License`);
    expect(readFileSync(installed("NOTICE"), "utf8")).toMatch(/Comlink[^]*Apache License\s+Version 2.0/);
    expect(readFileSync(installed("dist/worker.js"), "utf8")).toMatch(/Copyright \d+ Google/);
  });
});

describe("in Node", () => {
  it("a model plays with its physics in a worker", async () => {
    const output = await node(["--import", "yuremono/register", "src/node.js"], JSON.stringify(scene));
    expectPlayed(JSON.parse(output.split("\n").at(-1)), "shared");
  });

  it("the command line checks a model", async () => {
    const model = app.write("ball.pmx", Uint8Array.from(scene.pmx));
    expect(await node([installed(manifest.bin.yuremono), "check", model])).toContain("ball.pmx");
  });

  it("the files to host can be found by name", async () => {
    const script = `["yuremono/worker.js", "yuremono/yuremono.wasm"].map((name) => require.resolve(name)).join()`;
    expect(await node(["--print", script])).toBe([installed("dist/worker.js"), installed("dist/yuremono.wasm")].join());
  });
});

describe("where Vite 7's dev server has moved the code without mending its paths", () => {
  it("both files are still found", async () => {
    app.write("node_modules/.vite/deps/moved.mjs", readFileSync(installed("dist/wasm/packagedFiles.js")));
    const script = `const { wasm, worker } = (await import("./node_modules/.vite/deps/moved.mjs")).packagedFiles();
      console.log(url.fileURLToPath(wasm), url.fileURLToPath(worker));`;
    const found = await node(["--input-type=module", "--eval", `import url from "node:url"; ${script}`]);
    expect(found).toBe(`${installed("dist/yuremono.wasm")} ${installed("dist/worker.js")}`);
  });
});

describe("in server-side rendering", () => {
  const importAll = entries.map((entry) => `await import("${entry}");`).join("\n");

  it("importing starts nothing, fetches nothing and adds no global", async () => {
    const script = `
      const calls = [];
      globalThis.fetch = () => calls.push("fetch");
      WebAssembly.compile = () => calls.push("compile");
      process.on("worker", () => calls.push("worker"));
      const before = Reflect.ownKeys(globalThis);
      ${importAll}
      process.on("exit", () => {
        console.log(JSON.stringify([...calls, ...Reflect.ownKeys(globalThis).filter((key) => !before.includes(key))]));
      });`;
    expect(JSON.parse(await node(["--input-type=module", "--eval", script]))).toEqual([]);
  });

  it("Vite can load a module that imports the package", async () => {
    const page = app.write("src/page.js", `${importAll} export { MmdWorkerRuntime } from "yuremono";`);
    const server = await createServer({
      root: app.root,
      logLevel: "error",
      optimizeDeps: { noDiscovery: true },
      server: { middlewareMode: true, ws: false, watch: null },
    });
    onTestFinished(() => server.close());
    expect((await server.ssrLoadModule(page)).MmdWorkerRuntime.create).toBeTypeOf("function");
  });
});

describe("a bundle", () => {
  const PARTS = {
    Babylon: /\/node_modules\/(@babylonjs|babylon-mmd)\//,
    "three.js": /\/node_modules\/three\//,
    "the runtime": /\/yuremono\/dist\/(babylon\/MmdWorkerRuntime|core\/Runtime)/,
    gaze: /\/yuremono\/dist\/(babylon|three|core)\/gaze\//,
    cloth: /\/yuremono\/dist\/(cloth\/|babylon\/garment\/|core\/garment\/|three\/garment\/Garment)/,
    "the debug view": /\/yuremono\/dist\/babylon\/debug\//,
  };

  /** What is imported, from where, and the only parts that may come with it. Each entry needs a row for `*`. */
  const IMPORTS = [
    ["*", "yuremono", ["Babylon", "the runtime", "gaze"]],
    ["{ MmdWorkerRuntime }", "yuremono", ["Babylon", "the runtime"]],
    ["*", "yuremono/cloth", ["cloth"]],
    ["*", "yuremono/three", ["three.js", "the runtime", "gaze", "cloth"]],
    ["{ MmdWorkerRuntime }", "yuremono/three", ["three.js", "the runtime"]],
    ["*", "yuremono/physics", []],
    ["*", "yuremono/debug", ["Babylon", "the debug view"]],
  ];

  it("keeps yuremono/readers, which exports nothing", async () => {
    const input = app.write("src/corrected.js", 'import "yuremono/readers";');
    const options = { write: false, minify: false, rolldownOptions: { input } };
    const { output } = await build({ root: app.root, logLevel: "error", build: options });
    expect(output[0].code).toMatch(/^correctReaders\(\);$/m);
  });

  it("is checked for every entry", () => {
    const checked = IMPORTS.filter(([names]) => names === "*").map(([, entry]) => entry);
    expect(checked.sort()).toEqual(entries.toSorted());
  });

  it.each(IMPORTS)("of %s from %s holds only %j", async (names, entry, parts) => {
    const input = app.write("src/part.js", `export ${names} from "${entry}";`);
    const { output } = await build({
      root: app.root,
      logLevel: "error",
      build: { write: false, minify: false, rolldownOptions: { input, preserveEntrySignatures: "strict" } },
    });
    const modules = output.flatMap((chunk) => Object.entries(chunk.modules ?? {}));
    const kept = modules.filter(([, { renderedLength }]) => renderedLength > 0).map(([path]) => path);
    expect(Object.keys(PARTS).filter((part) => kept.some((path) => PARTS[part].test(path)))).toEqual(parts);
  });
});
