import * as as from "assemblyscript";
import { typeName } from "./syntax.js";

/** TypeScript declarations for the module's exports. Each class becomes a pointer type that mixes with no other. */
export function declareExports(program: as.Program): string {
  const pointers = new Set<string>();
  const typeOf = (node: as.TypeNode): string => {
    const name = typeName(node);
    if (name === "void") return name;
    if (!/^[A-Z]/.test(name)) return name === "bool" ? "boolean | number" : "number";
    pointers.add(name);
    return `${name}Pointer`;
  };

  const members: string[] = [];
  const visit = (file: as.File): void => {
    for (const [name, element] of file.exports ?? []) {
      if (!(element instanceof as.FunctionPrototype)) continue;
      const { parameters, returnType } = element.functionTypeNode;
      const list = parameters.map((parameter) => `${parameter.name.text}: ${typeOf(parameter.type)}`);
      members.push(`  ${name}(${list.join(", ")}): ${typeOf(returnType)};`);
    }
    file.exportsStar?.forEach(visit);
  };
  for (const file of program.filesByName.values()) if (file.source.sourceKind === as.SourceKind.UserEntry) visit(file);

  return [
    "// Generated from assembly/index.ts by `npm run build`.",
    ...[...pointers].map((name) => `export type ${name}Pointer = number & { readonly pointsTo: "${name}" };`),
    "export interface KernelExports {",
    "  readonly memory: WebAssembly.Memory;",
    ...members,
    "}",
    "",
  ].join("\n");
}
