import { readFileSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import ts from "typescript";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { App, checkout, entries } from "./App.js";

const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  target: "ES2022",
  lib: ["ES2022", "DOM"],
  // An app for the browser has no Node types.
  types: [],
  moduleDetection: "force",
};
const BUNDLER = { module: "ESNext", moduleResolution: "Bundler" };

let app;
beforeAll(async () => (app = await App.install()));
afterAll(() => app?.remove());

/** Type-checks the app's files and the package's, but not the peers'. Gives the errors by file. */
function check(files, settings) {
  const { options } = ts.convertCompilerOptionsFromJson({ ...STRICT, ...settings }, app.root);
  const program = ts.createProgram(files, options);
  const own = program.getSourceFiles().filter(({ fileName }) => !relative(app.root, fileName).startsWith(".."));
  const explain = ({ file, start, messageText }) =>
    `line ${file.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`;
  const errorsOf = (file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  return new Map(own.map((file) => [relative(app.root, file.fileName), errorsOf(file).map(explain)]));
}

describe("the shipped declarations", () => {
  it.each([BUNDLER, { module: "NodeNext" }])("pass a strict check without skipLibCheck, under %o", (settings) => {
    const imports = entries.map((entry, i) => `export * as entry${i} from "${entry}";`);
    const errors = check([app.write("all.ts", imports.join("\n"))], settings);
    expect([...errors.keys()]).toContain(join("node_modules/yuremono/dist/entries/index.d.ts"));
    expect([...errors].filter(([, list]) => list.length > 0)).toEqual([]);
  });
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
    errors = check([...files, wrong, app.path("samples.d.ts")], BUNDLER);
  });

  it("are checked against real types", () => {
    expect(errors.get("samples.d.ts")).toEqual([]);
    expect(errors.get("wrong.ts")).toEqual([expect.stringMatching(/MmdAnimation.* is not assignable to .*Mesh/)]);
  });

  it.each(samples)("$page, at line $line, compiles", ({ file }) => {
    expect(errors.get(file), "Names that samples share go in test/package/app/samples.d.ts").toEqual([]);
  });
});
