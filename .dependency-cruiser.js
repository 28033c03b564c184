// Which folder may import which, types included. `npm run lint` enforces it.

/** The kernel's folders, and for each the others that it may import. */
const MATH = ["base", "math"];
const SHARED = [...MATH, "protocol", "body", "geometry"];
const SOLVERS = ["solvers/bullet", "solvers/softstep", "solvers/cloth"];
const POSING = [...SHARED, "skeleton", "animation"];
const KERNEL = {
  base: [],
  math: ["base"],
  protocol: MATH,
  mesh: [...MATH, "protocol"],
  geometry: [...MATH, "protocol"],
  body: [...MATH, "protocol", "geometry"],
  ...Object.fromEntries(SOLVERS.map((solver) => [solver, SHARED])),
  world: [...SHARED, ...SOLVERS],
  skeleton: SHARED,
  animation: [...SHARED, "skeleton"],
  rig: [...POSING, "mesh"],
  garment: [...POSING, "mesh", "rig"],
};

/** The same for the scripts. */
const SOLVING = ["support", "wasm", "solver"];
const CORE = [...SOLVING, "rigid", "cloth", "core"];
const SCRIPTS = {
  support: [],
  wasm: ["support"],
  solver: ["support", "wasm"],
  rigid: SOLVING,
  cloth: SOLVING,
  core: CORE,
  mmd: CORE,
  babylon: [...CORE, "mmd"],
  three: [...CORE, "mmd"],
  entries: [...CORE, "mmd", "babylon", "three"],
};

const under = (root, folders) => `^${root}/(${folders.join("|")})/`;
const forbid = (name, comment, from, to) => ({ name, comment, severity: "error", from, to });

/** No list names a folder that follows it, so these rules also rule out cycles between the folders. */
function layers(root, table) {
  const folders = Object.keys(table);
  return [
    ...Object.entries(table).map(([folder, allowed], row) => {
      const later = allowed.find((other) => !folders.slice(0, row + 1).includes(other));
      if (later) throw new Error(`${root}/${folder} is allowed ${later}, which is not listed before it.`);
      return forbid(
        `layer-${root}/${folder}`,
        `It may import only these folders: ${allowed.join(", ") || "none"}.`,
        { path: under(root, [folder]) },
        { pathNot: [under(root, [folder, ...allowed]), "node_modules/"], dependencyTypesNot: ["core"] },
      );
    }),
    forbid(
      `unlisted-folder-in-${root}`,
      "Give the folder a row in .dependency-cruiser.js.",
      {},
      { path: `^${root}/.+/`, pathNot: under(root, folders) },
    ),
  ];
}

export default {
  forbidden: [
    ...layers("assembly", KERNEL),
    ...layers("src", SCRIPTS),
    forbid(
      "picture-feeds-back",
      "What the solver is given must not depend on what is only shown.",
      { path: "^(assembly|src/core)/rig/input/" },
      { path: "^(assembly|src/core)/rig/display/", reachable: true },
    ),
    forbid(
      "renderer-outside-its-folder",
      "Only src/babylon and the entries may name Babylon.js or babylon-mmd.",
      { path: "^(src|worker)/", pathNot: under("src", ["babylon", "entries"]) },
      { path: "node_modules/(@babylonjs|babylon-mmd)/" },
    ),
    forbid(
      "three-outside-its-folder",
      "Only src/three may name three.js.",
      { path: "^(src|worker)/", pathNot: under("src", ["three"]) },
      { path: "node_modules/(@types/)?three" },
    ),
    forbid(
      "worker-beyond-the-solver",
      "The worker hosts the solver, and knows nothing of models.",
      { path: "^worker/" },
      { path: "^src/", pathNot: under("src", SOLVING) },
    ),
    forbid(
      "ships-what-does-not",
      "Nothing that ships may import the benchmarks, the tests, the demo or the tools.",
      { path: "^(assembly|src|worker|cli|scenes)/" },
      { path: "^(bench|test|demo|tools)/" },
    ),
    forbid("unresolved", "No rule can judge an import that is not found.", {}, { couldNotResolve: true }),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: "node_modules|\\.generated\\.ts$" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "types", "default"] },
  },
};
