import * as as from "assemblyscript";
import { addDecorator, classesIn, commentOn, errorAt, projectSources, typeName } from "./syntax.js";
import type { ValueTypes } from "./valueTypes.js";

const FILE_PRAGMA = /^\/\/ @inline-all\b/m;
const OPT_OUT = "@noinline";

/**
 * Marks for inlining what cannot carry `@inline` itself, since TypeScript's tools refuse a decorator on a function:
 *
 * - The methods of `@value` classes, and whatever takes or returns one. `promoteTemporaries` depends on this.
 * - The top-level functions of a file with the line `// @inline-all`.
 *
 * `@noinline` in a function's comment opts out. The values that it is given must then lie in memory, and not be temporaries.
 */
export function markInlined(parser: as.Parser, values: ValueTypes): void {
  const passesValues = ({ signature }: as.FunctionDeclaration): boolean =>
    [signature.returnType, ...signature.parameters.map(({ type }) => type)].some((type) => values.has(typeName(type)));
  const functionsIn = (nodes: readonly as.Node[], inlinesAll: boolean): as.FunctionDeclaration[] =>
    nodes.filter((node) => node instanceof as.FunctionDeclaration).filter((node) => inlinesAll || passesValues(node));

  for (const source of projectSources(parser)) {
    const candidates = [
      ...functionsIn(source.statements, FILE_PRAGMA.test(source.text)),
      ...classesIn(source.statements).flatMap(({ members, name }) => functionsIn(members, values.has(name.text))),
    ];
    const inlined = candidates.filter((node) => !commentOn(node).includes(OPT_OUT));
    if (source.text.split(OPT_OUT).length - 1 !== candidates.length - inlined.length)
      throw errorAt(source, `A ${OPT_OUT} has no effect. It is for a function that the dialect would inline.`);
    for (const node of inlined) addDecorator(node, "inline");
  }
}
