import * as as from "assemblyscript";
import { classesMarked, errorAt, fieldsOf, hasDecorator, projectStatements, resolveClass, typeName } from "./syntax.js";

interface Field {
  readonly name: string;
  readonly type: string;
}

/** How scripts hold and reach one kind of field. `at` is an expression for its address. */
interface Access {
  readonly type: string;
  read(at: string): string;
  write(at: string, value: string): string;
}

const scalar = (kind: string): Access => ({
  type: "number",
  read: (at) => `view.get${kind}(${at}, true)`,
  write: (at, value) => `view.set${kind}(${at}, ${value}, true);`,
});

const vector = (type: string): Access => ({
  type,
  read: (at) => `read${type}(view, ${at})`,
  write: (at, value) => `writeVector(view, ${at}, ${value});`,
});

const nested = (type: string): Access => ({
  type,
  read: (at) => `${type}.read(view, ${at})`,
  write: (at, value) => `${type}.write(view, ${at}, ${value});`,
});

const BASIC: Readonly<Record<string, Access>> = {
  f32: scalar("Float32"),
  f64: scalar("Float64"),
  i32: scalar("Int32"),
  u32: scalar("Uint32"),
  bool: {
    type: "boolean",
    read: (at) => `view.getUint8(${at}) !== 0`,
    write: (at, value) => `view.setUint8(${at}, ${value} ? 1 : 0);`,
  },
  Vec3: vector("Vec3"),
  Vec4: vector("Four"),
  Quat: vector("Four"),
  Floats: vector("Four"),
  Ints: {
    type: "Four",
    read: (at) => `readInts(view, ${at})`,
    write: (at, value) => `writeInts(view, ${at}, ${value});`,
  },
};

/**
 * Lets scripts read and write the classes marked `@shared`, by the names of their fields, so that each layout is
 * defined once. Create it before the value types are expanded.
 */
export class SharedRecords {
  readonly #records: ReadonlyMap<as.ClassDeclaration, readonly Field[]>;
  readonly #enums: readonly as.EnumDeclaration[];

  constructor(parser: as.Parser) {
    const shared = classesMarked(parser, "shared");
    const enums = projectStatements(parser).filter((node) => node instanceof as.EnumDeclaration);
    const describe = (field: as.FieldDeclaration): Field => {
      const type = typeName(field.type);
      const record = shared.get(type);
      const namesakes = enums.filter(({ name }) => name.text === type);
      if (namesakes.length > 1) throw errorAt(field, `Several enums are named ${type}. Rename all but one.`);
      if (type in BASIC || namesakes.length > 0 || (record && hasDecorator(record, "value")))
        return { name: field.name.text, type };
      const allowed = `${Object.keys(BASIC).join(", ")}, an enum or a @shared @value class`;
      throw errorAt(field, `Scripts cannot reach a field of type ${type}. Use ${allowed}.`);
    };
    for (const type of shared.values())
      if (type.extendsType) throw errorAt(type, "A @shared class cannot extend another. Embed a @value class instead.");
    this.#records = new Map([...shared.values()].map((type) => [type, fieldsOf(type).map(describe)]));
    const used = new Set([...this.#records.values()].flat().map(({ type }) => type));
    this.#enums = enums.filter(({ name }) => used.has(name.text));
  }

  /** A TypeScript module with an interface and a `Layout` for each record, and the enums that they hold. */
  declare(program: as.Program): string {
    return [
      "// Generated from the @shared classes in assembly/ by `npm run build`.",
      'import type { Four, Vec3 } from "../support/tuples.js";',
      'import { type Layout, readFour, readInts, readVec3, writeInts, writeVector } from "./Layout.js";',
      ...this.#enums.map(declareEnum),
      ...[...this.#records].map(([type, fields]) => this.#declareRecord(program, type, fields)),
      "",
    ].join("\n");
  }

  #declareRecord(program: as.Program, declaration: as.ClassDeclaration, fields: readonly Field[]): string {
    const name = declaration.name.text;
    const instance = resolveClass(program, declaration);
    const parts = fields.map(({ name, type }) => {
      const isEnum = this.#enums.some((node) => node.name.text === type);
      const isNested = !isEnum && !(type in BASIC);
      const access = isNested ? nested(type) : (BASIC[type] ?? BASIC.i32);
      const offset = instance.offsetof(isNested ? `${name}$0` : name);
      return { name, access, offset, at: `at + ${offset}` };
    });
    return `
export interface ${name} { ${parts.map(({ name, access }) => `readonly ${name}: ${access.type};`).join(" ")} }
export const ${name}: Layout<${name}> = {
  bytes: ${Math.ceil(instance.nextMemoryOffset / 16) * 16},
  offsets: { ${parts.map(({ name, offset }) => `${name}: ${offset}`).join(", ")} },
  read: (view, at) => ({ ${parts.map(({ name, access, at }) => `${name}: ${access.read(at)}`).join(", ")} }),
  write(view, at, record) { ${parts.map(({ name, access, at }) => access.write(at, `record.${name}`)).join(" ")} },
};`;
  }
}

/** A TypeScript constant with the members of an enum. */
export function declareEnum({ name, values }: as.EnumDeclaration): string {
  let next = 0;
  const members = values.map(({ name, initializer }) => {
    if (initializer) next = integerOf(initializer);
    return `${name.text}: ${next++}`;
  });
  return `export const ${name.text} = { ${members.join(", ")} } as const;`;
}

function integerOf(expression: as.Expression): number {
  const value = Number(expression.range.toString().replaceAll("_", ""));
  if (Number.isInteger(value)) return value | 0;
  throw errorAt(expression, "An enum that scripts share may give its members only plain integers as values.");
}
