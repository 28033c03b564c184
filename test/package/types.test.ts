import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { App, BUNDLER, checkout, entries } from "./App.js";

let app;
beforeAll(async () => (app = await App.install()));
afterAll(() => app?.remove());

describe("the shipped declarations", () => {
  it.each([BUNDLER, { module: "NodeNext" }])("pass a strict check without skipLibCheck, under %o", (settings) => {
    const imports = entries.map((entry, i) => `export * as entry${i} from "${entry}";`);
    const errors = app.checkTypes([app.write("all.ts", imports.join("\n"))], settings);
    expect([...errors.keys()]).toContain(join("node_modules/yuremono/dist/entries/index.d.ts"));
    expect([...errors].filter(([, list]) => list.length > 0)).toEqual([]);
  });
});

it("an app with both renderers gets each one's own types from its runtime, and either from a body", () => {
  const code = `
    import type { Bone } from "three";
    import type * as babylon from "yuremono";
    import type * as three from "yuremono/three";
    declare const runtimes: [babylon.MmdWorkerRuntime, three.MmdWorkerRuntime];
    const ray = [{ x: 0, y: 0, z: 0 }, { x: 0, y: 0, z: 1 }] as const;
    export const first: babylon.RuntimeBone | undefined = (await runtimes[0].touch(...ray))?.bone;
    export const second: Bone | undefined = (await runtimes[1].grab(...ray))?.bone;
    export const either: babylon.RuntimeBone | Bone | undefined = runtimes[1].models[0].bodies[0].bone;
    // @ts-expect-error
    export const wrong: Bone | undefined = (await runtimes[0].touch(...ray))?.bone;`;
  expect(app.checkTypes([app.write("both.ts", code)], BUNDLER).get("both.ts")).toEqual([]);
});

describe("the manual's samples", () => {
  /** A fence that says more, such as "ts assemblyscript", is not TypeScript for apps. */
  const BLOCK = /^ *```(?:ts|typescript)\r?\n([^]*?)^ *```/gm;
  const docs = readdirSync(join(checkout, "docs")).filter((name) => name.endsWith(".md"));
  const samples = ["README.md", ...docs.map((name) => join("docs", name))].flatMap((page) => {
    const text = readFileSync(join(checkout, page), "utf8");
    return [...text.matchAll(BLOCK)].map(({ 1: code, index }) => {
      const line = text.slice(0, index).split("\n").length;
      // Blank lines in front make an error's line that of the page.
      return { page, line, file: `${page}.${line}.ts`, code: "\n".repeat(line) + code };
    });
  });

  let errors;
  beforeAll(() => {
    const files = samples.map(({ file, code }) => app.write(file, code));
    const wrong = app.write("wrong.ts", "runtime.createMmdModel(motion);");
    errors = app.checkTypes([...files, wrong, app.path("samples.d.ts")], BUNDLER);
  });

  it("are checked against real types", () => {
    expect(errors.get("samples.d.ts")).toEqual([]);
    expect(errors.get("wrong.ts")).toEqual([expect.stringMatching(/MmdAnimation.* is not assignable to .*Mesh/)]);
  });

  it.each(samples)("$page, at line $line, compiles", ({ file }) => {
    expect(errors.get(file), "Names that samples share go in test/package/app/samples.d.ts").toEqual([]);
  });
});
