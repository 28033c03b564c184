// The package in an app that has only three.js, at the oldest version that it admits.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { App, BUNDLER, manifest, threeEntries } from "./App.js";
import { expectPlayed, scene } from "./scene.js";

const oldest = (name) => [name, manifest.peerDependencies[name].match(/[\d.]+/)[0]];

let app;
beforeAll(async () => (app = await App.installBeside(Object.fromEntries(["three", "@types/three"].map(oldest)))));
afterAll(() => app?.remove());

describe("in a three.js app", () => {
  it("nothing of Babylon is installed", () => {
    expect(readdirSync(app.path("node_modules")).filter((name) => /babylon/.test(name))).toEqual([]);
  });

  it("a model plays in plain Node, with its physics in a worker", async () => {
    const output = await app.run(process.execPath, ["src/three.js"], JSON.stringify(scene));
    expectPlayed(JSON.parse(output.split("\n").at(-1)), "shared");
  });

  it("Vite bundles it, with the worker and the kernel", async () => {
    const input = app.write("src/all.js", threeEntries.map((entry) => `export * from "${entry}";`).join("\n"));
    const rolldownOptions = { input, preserveEntrySignatures: "strict" };
    const { output } = await build({ root: app.root, logLevel: "error", build: { write: false, rolldownOptions } });
    expect(output.map(({ fileName }) => fileName).join()).toMatch(/(?=.*worker.*\.js)(?=.*\.wasm)/);
  });

  it("the declarations pass a strict check, and a body's model and bone are three.js's", () => {
    const code = `${threeEntries.map((entry, i) => `export * as entry${i} from "${entry}";`).join("\n")}
      import type { Bone } from "three";
      import type { Body } from "yuremono/physics";
      import type { MmdWorkerModel } from "yuremono/three";
      declare const body: Body;
      export const owner: [MmdWorkerModel | undefined, Bone | undefined] = [body.model, body.bone];`;
    const errors = app.checkTypes([app.write("all.ts", code)], BUNDLER);
    expect([...errors.keys()]).toContain(join("node_modules/yuremono/dist/entries/three.d.ts"));
    expect([...errors].filter(([name, list]) => list.length > 0 || /babylon/.test(name))).toEqual([]);
  });

  it("the command line says in one line what to install", async () => {
    const command = app.run(process.execPath, [join("node_modules/yuremono", manifest.bin.yuremono), "bench"]);
    await expect(command).rejects.toThrow(
      /\nyuremono: .* Run: npm install "@babylonjs\/core@.*" "babylon-mmd@[^"]*"\n$/,
    );
  });
});
