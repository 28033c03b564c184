// The package beside the oldest versions of its peers that it admits.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { chromiumPath } from "../../scenes/harness/chromium.js";
import { writePmd } from "../../scenes/index.js";
import { OLDEST_PEERS, checkPeerVersion } from "../../src/babylon/versions.js";
import { tugOfWar } from "../files/support.js";
import { App, BUNDLER, babylonEntries, checkout, manifest } from "./App.js";
import { testDrawnMorphs } from "./morphs.js";
import { expectPlayed, scene } from "./scene.js";

/** What docs/deployment.md tells an app on an older babylon-mmd to add. */
const VITE_CONFIG = { resolve: { alias: [{ find: /^(babylon-mmd\/.+)\.pure\.js$/, replacement: "$1.js" }] } };

let app;
beforeAll(async () => (app = await App.installBeside(OLDEST_PEERS)));
afterAll(() => app?.remove());

const play = (script = "src/node.js") =>
  app.run(process.execPath, ["--import", "yuremono/register", script], JSON.stringify(scene));
const command = (...args) => app.run(process.execPath, [join("node_modules/yuremono", manifest.bin.yuremono), ...args]);

/** Changes one of the installed files until the test ends. */
function alter(name, change) {
  const text = readFileSync(app.path("node_modules", name), "utf8");
  onTestFinished(() => void app.write(join("node_modules", name), text));
  app.write(join("node_modules", name), change(text));
}

describe("beside the oldest peers", () => {
  it("which are where the manifest's ranges begin", () => {
    const starts = Object.entries(manifest.peerDependencies).map(([name, range]) => [name, range.match(/[\d.]+/)[0]]);
    expect(Object.fromEntries(starts)).toMatchObject(OLDEST_PEERS);
  });

  it("nothing of three.js is installed", () => {
    expect(["three", "@types/three"].filter((name) => existsSync(app.path("node_modules", name)))).toEqual([]);
  });

  it("a model plays in Node", async () => {
    expectPlayed(JSON.parse((await play()).split("\n").at(-1)), "shared");
  });

  it("a garment is made after the scene has cleared its cached data", async () => {
    expect(await play("src/cleared.js")).toMatch(/particles: [1-9]/);
  });

  it("yuremono/readers corrects the PMD reader", async () => {
    app.write("model.pmd", writePmd(tugOfWar(["west", "east"])));
    expect(await play("src/readers.js")).toContain("parents: -1,0,1,0,0,0");
  });

  it("the command line bakes a motion", async () => {
    const files = ["pmx", "vmd"].map((kind) => app.write(`ball.${kind}`, Uint8Array.from(scene[kind])));
    expect(await command("bake", ...files, "--output", "baked.vmd")).toContain("baked.vmd");
  });

  it("the declarations pass a strict check, and babylon-mmd's own types accept the runtime", () => {
    const imports = babylonEntries.map((entry, i) => `export * as entry${i} from "${entry}";`);
    const accepted = readFileSync(join(checkout, "test/drop-in/accepted.check.ts"), "utf8");
    const files = [
      app.write("all.ts", imports.join("\n")),
      app.write("accepted.ts", accepted.replace("../../src/entries/index.js", "yuremono")),
    ];
    const errors = app.checkTypes(files, BUNDLER);
    expect([...errors.keys()]).toContain(join("node_modules/yuremono/dist/entries/index.d.ts"));
    expect([...errors].filter(([, list]) => list.length > 0)).toEqual([]);
  });

  describe.skipIf(!chromiumPath)("in Chromium, built by Vite with the manual's alias", () => {
    it("which is this one", () => {
      const [{ find }] = VITE_CONFIG.resolve.alias;
      expect(readFileSync(join(checkout, "docs/deployment.md"), "utf8")).toContain(`{ find: ${find}, replacement`);
    });

    testDrawnMorphs(() => app, VITE_CONFIG);
  });
});

describe("a version that is too old is told so", () => {
  it("by the numbers in it, not by their digits", () => {
    for (const version of ["8.31.0", "8.100.0", "9.0.0-rc.1", "10.0.0"]) checkPeerVersion("@babylonjs/core", version);
    for (const version of ["8.30.9", "8.4.0", "7.54.3"])
      expect(() => checkPeerVersion("@babylonjs/core", version)).toThrow(`${version} is too old`);
  });

  it("by the command line", async () => {
    alter("babylon-mmd/package.json", (text) => JSON.stringify({ ...JSON.parse(text), version: "0.68.0" }));
    await expect(command("bench")).rejects.toThrow("babylon-mmd 0.68.0 is too old for yuremono, which needs 1.0.0");
  });

  it("by a runtime, of Babylon", async () => {
    alter("@babylonjs/core/Engines/abstractEngine.js", (text) => text.replaceAll("8.31.0", "8.16.2"));
    await expect(play()).rejects.toThrow("@babylonjs/core 8.16.2 is too old for yuremono, which needs 8.31.0");
  });

  it("by a runtime, of a babylon-mmd that lacks what it imports", async () => {
    alter("babylon-mmd/esm/Runtime/mmdRuntimeAnimationHandle.js", () => "export {};");
    await expect(play()).rejects.toThrow("could not load babylon-mmd. It needs version 1.0.0 or later");
  });
});
