import { execFile } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import ts from "typescript";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
export const manifest = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));

/** What an app can import from: "yuremono", "yuremono/cloth" and so on. */
export const entries = Object.keys(manifest.exports)
  .filter((path) => !/\.\w+$|readers|register/.test(path))
  .map((path) => manifest.name + path.slice(1));

/** The entries of an app that has only one renderer. */
export const babylonEntries = entries.filter((entry) => entry !== "yuremono/three");
export const threeEntries = ["yuremono/three", "yuremono/physics"];

const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  target: "ES2022",
  lib: ["ES2022", "DOM"],
  // An app for the browser has no Node types.
  types: [],
  moduleDetection: "force",
};
export const BUNDLER = { module: "ESNext", moduleResolution: "Bundler" };

/** A copy of ./app outside the checkout, with the package's tarball installed and no registry asked. */
export class App {
  root = realpathSync(mkdtempSync(join(tmpdir(), "yuremono-app-")));
  tarball = this.path(`${manifest.name}-${manifest.version}.tgz`);

  static async install() {
    const app = new App();
    cpSync(join(checkout, "test/package/app"), app.root, { recursive: true });
    await app.#pack();
    await app.#unpack();
    return app;
  }

  /** A copy in which npm has installed the tarball beside these versions, by package. That asks the registry. */
  static async installBeside(versions) {
    const app = new App();
    cpSync(join(checkout, "test/package/app"), app.root, { recursive: true });
    await app.#pack();
    const peers = Object.entries(versions).map(([name, version]) => `${name}@${version}`);
    const flags = ["--strict-peer-deps", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
    await app.run("npm", ["install", ...flags, app.tarball, ...peers]);
    return app;
  }

  path(...parts) {
    return join(this.root, ...parts);
  }

  write(name, text) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
    return this.path(name);
  }

  /** Returns the output. Rejects with it unless the program exits by itself, with code 0. */
  async run(program, args, input = undefined) {
    const env = { ...process.env, NODE_PATH: "", NO_COLOR: "1" };
    const running = promisify(execFile)(program, args, { cwd: this.root, env, timeout: 100_000 });
    running.child.stdin.end(input);
    const { stdout } = await running.catch((error) => Promise.reject(new Error(error.message + error.stdout)));
    return stdout.trim();
  }

  /** Runs one of the checkout's development tools in the app. */
  tool(name, ...args) {
    return this.run(join(checkout, "node_modules/.bin", name), args);
  }

  /** Type-checks the app's files and the package's, but not the peers'. Gives the errors by file. */
  checkTypes(files, settings) {
    const { options } = ts.convertCompilerOptionsFromJson({ ...STRICT, ...settings }, this.root);
    const program = ts.createProgram(files, options);
    const isOwn = ({ fileName }) => !/^\.\.|^node_modules.(?!yuremono)/.test(relative(this.root, fileName));
    const explain = ({ file, start, messageText }) =>
      `line ${file.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`;
    const errorsOf = (file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    const own = program.getSourceFiles().filter(isOwn);
    return new Map(own.map((file) => [relative(this.root, file.fileName), errorsOf(file).map(explain)]));
  }

  remove() {
    rmSync(this.root, { recursive: true, force: true });
  }

  /** Packs a copy without scripts: `prepare` would rebuild dist/ under other tests, and npm 10 cannot skip it. */
  async #pack() {
    for (const name of [...manifest.files, "README.md", "LICENSE"])
      cpSync(join(checkout, name), this.path("staged", name), { recursive: true });
    this.write("staged/package.json", JSON.stringify({ ...manifest, scripts: {} }));
    await this.run("npm", ["pack", "./staged", "--offline", "--silent"]);
    rmSync(this.path("staged"), { recursive: true });
  }

  /** Only what the package declares is put beside it, so an import of anything else fails. */
  async #unpack() {
    await this.run("tar", ["-xzf", this.tarball]);
    mkdirSync(this.path("node_modules"));
    renameSync(this.path("package"), this.path("node_modules", manifest.name));
    for (const name of Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })) {
      const link = this.path("node_modules", name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(realpathSync(join(checkout, "node_modules", name)), link, "junction");
    }
  }
}
