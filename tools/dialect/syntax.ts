import * as as from "assemblyscript";

/** The project's own files, as opposed to the compiler's library. */
export function projectSources(parser: as.Parser): as.Source[] {
  return parser.sources.filter((source) => !source.isLibrary);
}

/** The top-level statements of the project's own files. */
export function projectStatements(parser: as.Parser): as.Statement[] {
  return projectSources(parser).flatMap((source) => source.statements);
}

/** Visits a node, and then every node below it. */
export function walk(node: as.Node, visit: (node: as.Node) => void): void {
  visit(node);
  for (const child of Object.values(node).flat()) if (child instanceof as.Node) walk(child, visit);
}

/** An error that points to a place in the source. */
export function errorAt({ range }: as.Node, message: string): Error {
  return new Error(`${range.source.normalizedPath}:${range.source.lineAt(range.start)}: ${message}`);
}

/** The text of the block comment that stands right before a node, or nothing. */
export function commentOn({ range }: as.Node): string {
  const before = range.source.text.slice(0, range.start).trimEnd();
  return before.endsWith("*/") ? before.slice(before.lastIndexOf("/*"), -"*/".length) : "";
}

/** The fields that take room in an instance. */
export function fieldsOf({ members }: as.ClassDeclaration): as.FieldDeclaration[] {
  return members.filter((member) => member instanceof as.FieldDeclaration).filter((f) => !f.is(as.CommonFlags.Static));
}

/** The classes with this decorator, by name. The dialect knows types only by name, so no other class may share one. */
export function classesMarked(parser: as.Parser, decorator: string): Map<string, as.ClassDeclaration> {
  const classes = classesIn(projectStatements(parser));
  const marked = new Map(classes.filter((type) => hasDecorator(type, decorator)).map((type) => [type.name.text, type]));
  const namesake = classes.find((type) => (marked.get(type.name.text) ?? type) !== type);
  if (namesake) throw errorAt(namesake, `A @${decorator} class is named ${namesake.name.text} too. Rename one.`);
  return marked;
}

/** The compiler's own view of a class, with its layout. */
export function resolveClass(program: as.Program, declaration: as.ClassDeclaration): as.Class {
  const prototype = program.getElementByDeclaration(declaration) as as.ClassPrototype;
  return program.resolver.resolveClass(prototype, null) as as.Class;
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
