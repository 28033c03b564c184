import * as as from "assemblyscript";
import { addDecorator, classesIn, commentOn, errorAt, projectSources, typeName } from "./syntax.js";
import type { ValueTypes } from "./valueTypes.js";

const FILE_PRAGMA = /^\/\/ @inline-all\b/m;
const OPT_OUT = "@noinline";

/**
 * Marks for inlining what cannot carry `@inline` itself, since TypeScript's tools refuse a decorator on a function:
 *
 * - The methods of `@value` classes, and whatever takes or returns one. `promoteTemporaries` depends on this.
 * - The top-level functions of a file with the line `// @inline-all`, but for those with `@noinline` in their comment.
 */
export function markInlined(parser: as.Parser, values: ValueTypes): void {
  const passesValues = ({ signature }: as.FunctionDeclaration): boolean =>
    [signature.returnType, ...signature.parameters.map(({ type }) => type)].some((type) => values.has(typeName(type)));

  for (const source of projectSources(parser)) {
    const inlinesAll = FILE_PRAGMA.test(source.text);
    let optOuts = 0;
    for (const node of source.statements.filter((statement) => statement instanceof as.FunctionDeclaration)) {
      if (passesValues(node)) addDecorator(node, "inline");
      else if (inlinesAll && commentOn(node).includes(OPT_OUT)) optOuts++;
      else if (inlinesAll) addDecorator(node, "inline");
    }
    if (source.text.split(OPT_OUT).length - 1 !== optOuts)
      throw errorAt(
        source,
        `A ${OPT_OUT} has no effect. It is for a function that only "// @inline-all" would inline.`,
      );

    for (const owner of classesIn(source.statements)) {
      for (const method of owner.members.filter((member) => member instanceof as.FunctionDeclaration))
        if (values.has(owner.name.text) || passesValues(method)) addDecorator(method, "inline");
    }
  }
}
