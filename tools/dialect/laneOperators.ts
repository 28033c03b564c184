import type * as as from "assemblyscript";
import { addDecorator, classesIn, projectStatements } from "./syntax.js";

/**
 * Gives `v128` the operators and methods of the class `Lanes` (math/floats.ts), so that kernels read `a * b + c`.
 * The compiler looks up the members of a basic type on its wrapper class, which for `v128` is the empty `V128`.
 */
export function installLaneOperators(parser: as.Parser): void {
  const library = parser.sources.filter((source) => source.isLibrary).flatMap((source) => source.statements);
  const wrapper = classesIn(library).find((type) => type.name.text === "V128");
  const lanes = classesIn(projectStatements(parser)).find((type) => type.name.text === "Lanes");
  if (!wrapper || !lanes) throw new Error("The classes V128 and Lanes must both exist.");
  for (const member of lanes.members) addDecorator(member, "inline");
  wrapper.members.push(...lanes.members.splice(0));
}
