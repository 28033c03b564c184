import { relative, sep } from "node:path";

/** The one file that may use the private members of Babylon.js and babylon-mmd. */
const PRIVATES = "src/babylon/privates.ts";

/** `src/core/rig/Rig.ts` belongs to `src/core`, and `cli/bake/bake.ts` to `cli`. */
function layerOf(path) {
  const [root, folder] = path.split("/");
  return root === "src" ? `${root}/${folder}` : root;
}

/** An ESLint rule: a member whose name begins with an underscore is used only in the layer that declares it. */
export const internalMembers = {
  meta: { type: "problem", schema: [] },
  create(context) {
    const pathOf = (file) => relative(context.cwd, file).replaceAll(sep, "/");
    const here = pathOf(context.filename);
    const { getTypeAtLocation } = context.sourceCode.parserServices;
    const check = (node, owner) => {
      const name = node.name ?? node.value;
      const declaration = getTypeAtLocation(owner).getNonNullableType().getProperty(name)?.declarations?.[0];
      const home = declaration ? pathOf(declaration.getSourceFile().fileName) : here;
      if (home.includes("node_modules/")) {
        if (here !== PRIVATES) context.report({ node, message: `${name} is private. Use it through ${PRIVATES}.` });
      } else if (layerOf(home) !== layerOf(here)) {
        context.report({ node, message: `${name} is internal to ${layerOf(home)}.` });
      }
    };
    return {
      "MemberExpression > Identifier.property[name=/^_/]": (node) => check(node, node.parent.object),
      "MemberExpression > Literal.property[value=/^_/]": (node) => check(node, node.parent.object),
      "ObjectPattern > Property > Identifier.key[name=/^_/]": (node) => check(node, node.parent.parent),
    };
  },
};
