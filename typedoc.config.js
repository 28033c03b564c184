import { readFileSync } from "node:fs";
import { Converter } from "typedoc";

const { name, exports } = JSON.parse(readFileSync("package.json", "utf8"));

/** Entries that are run or served, not imported from. */
const WITHOUT_API = ["./readers", "./register", "./worker.js", "./yuremono.wasm", "./package.json"];

/** Calls each module what apps import it as, in place of its path in src/. */
function nameModules(app) {
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const module of project.children) module.name = module.name === "index" ? name : `${name}/${module.name}`;
  });
}

export default {
  entryPoints: Object.entries(exports)
    .filter(([path]) => !WITHOUT_API.includes(path))
    .map(([, { types }]) => types.replace(/^\.\/dist\/(.*)\.d\.ts$/, "src/$1.ts")),
  tsconfig: "src/tsconfig.json",
  plugin: [nameModules],
  out: "docs/api",
  readme: "none",
  excludeInternal: true,
  // These only carry a renderer's own types into the core's.
  intentionallyNotExported: [
    "RendererTypes",
    "AnyRenderer",
    "BabylonTypes",
    "ThreeTypes",
    "MeshVertexSet",
    "MeshVertexLimit",
  ],
  disableSources: true,
  treatWarningsAsErrors: true,
};
