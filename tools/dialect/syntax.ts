import * as as from "assemblyscript";

/** The top-level statements of the project's own files. */
export function projectStatements(parser: as.Parser): as.Statement[] {
  return parser.sources.filter((source) => !source.isLibrary).flatMap((source) => source.statements);
}

export function classesIn(statements: readonly as.Statement[]): as.ClassDeclaration[] {
  return statements.filter((statement) => statement instanceof as.ClassDeclaration);
}

export function hasDecorator(declaration: as.DeclarationStatement, name: string): boolean {
  return (
    declaration.decorators?.some((decorator) => (decorator.name as as.IdentifierExpression).text === name) ?? false
  );
}

export function addDecorator(declaration: as.DeclarationStatement, name: string): void {
  if (hasDecorator(declaration, name)) return;
  const { range } = declaration.name;
  const decorator = as.Node.createDecorator(as.Node.createIdentifierExpression(name, range), null, range);
  declaration.decorators = [...(declaration.decorators ?? []), decorator];
}

/** Parses class members as if they stood in the file of `owner`. */
export function parseMembers(owner: as.ClassDeclaration, text: string): as.DeclarationStatement[] {
  const parser = new as.Parser();
  parser.parseFile(`class Members { ${text} }`, owner.range.source.normalizedPath, false);
  return classesIn(parser.sources[0].statements)[0].members;
}

/** The name of a type as written, without its arguments. */
export function typeName(type: as.TypeNode | null): string {
  return type instanceof as.NamedTypeNode ? type.name.identifier.text : "";
}
