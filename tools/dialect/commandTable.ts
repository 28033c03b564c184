import * as as from "assemblyscript";
import { declareEnum } from "./sharedRecords.js";
import { commentOn, errorAt, projectSources, walk } from "./syntax.js";

const TAG = /@command (\w+) (\w+)( overwrites)?\s*$/;

interface Row {
  readonly effect: number;
  readonly subject: number;
  readonly overwrites: boolean;
}

/**
 * Makes the table by which commands are routed, from the tag `@command <effect> <subject>` that ends the comment of each
 * `CommandKind`. It fills in the kernel's `EFFECTS` and `SUBJECTS`, and returns the table as TypeScript.
 */
export function generateCommandTable(parser: as.Parser): string {
  const source = projectSources(parser).find((file) => findEnum(file, "CommandKind"));
  if (!source) return "";
  const [kinds, effects, subjects] = ["CommandKind", "CommandEffect", "CommandSubject"].map((name) => {
    const found = findEnum(source, name);
    if (found && !found.values.some(({ initializer }) => initializer)) return found;
    throw errorAt(found ?? source, `The table of commands needs an enum ${name} whose members count from 0.`);
  });

  const rows = kinds.values.map((kind): Row => {
    const tag = TAG.exec(commentOn(kind));
    if (!tag) throw errorAt(kind, `The comment of ${kind.name.text} must end in "@command <effect> <subject>".`);
    const valueOf = (type: as.EnumDeclaration, member: string): number => {
      const value = type.values.findIndex(({ name }) => name.text === member);
      if (value < 0) throw errorAt(kind, `${member} is no ${type.name.text}.`);
      return value;
    };
    return { effect: valueOf(effects, tag[1]), subject: valueOf(subjects, tag[2]), overwrites: tag[3] !== undefined };
  });

  fillColumn(source, "EFFECTS", rows, "effect");
  fillColumn(source, "SUBJECTS", rows, "subject");
  return [
    declareEnum(effects),
    declareEnum(subjects),
    "/** What each CommandKind does, and to what. */",
    "export const COMMANDS: readonly { readonly effect: number; readonly subject: number; readonly overwrites: boolean }[] =",
    `  ${JSON.stringify(rows)};`,
    "",
  ].join("\n");
}

function findEnum({ statements }: as.Source, name: string): as.EnumDeclaration | undefined {
  return statements.filter((node) => node instanceof as.EnumDeclaration).find((node) => node.name.text === name);
}

/** Puts a column into the array literal of `const <name> = memory.data<u8>([])`. */
function fillColumn(source: as.Source, name: string, rows: readonly Row[], column: "effect" | "subject"): void {
  let array: as.Expression | undefined;
  walk(source, (node) => {
    if (node instanceof as.VariableDeclaration && node.name.text === name)
      array = (node.initializer as as.CallExpression | null)?.args?.[0];
  });
  if (!(array instanceof as.ArrayLiteralExpression))
    throw errorAt(source, `The table of commands needs "const ${name} = memory.data<u8>([])" to fill in.`);
  const { range } = array;
  array.elementExpressions = rows.map((row) => as.Node.createIntegerLiteralExpression(i64_new(row[column]), range));
}
