import * as as from "assemblyscript";
import { errorAt, projectSources, walk } from "./syntax.js";

/** Takes each `assert(…);` out of the source. Under `--noAssert` alone, the compiler still evaluates the condition. */
export function removeAsserts(parser: as.Parser): void {
  for (const source of projectSources(parser)) {
    walk(source, (node) => {
      if (isAssert(node)) throw errorAt(node, "An assert must be a statement of its own, in braces or in a case.");
      if (node instanceof as.BlockStatement || node instanceof as.SwitchCase || node instanceof as.Source)
        node.statements = node.statements.filter(
          (s) => !(s instanceof as.ExpressionStatement && isAssert(s.expression)),
        );
    });
  }
}

function isAssert(node: as.Node): boolean {
  return node instanceof as.CallExpression && (node.expression as as.IdentifierExpression).text === "assert";
}
