import * as as from "assemblyscript";
import { classesIn, hasDecorator, projectStatements, typeName } from "./syntax.js";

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
};

/**
 * Lets scripts read and write the classes marked `@shared`, by the names of their fields, so that each layout is
 * defined once. Create it before the value types are expanded.
 */
export class SharedRecords {
  readonly #records: ReadonlyMap<as.ClassDeclaration, readonly Field[]>;
  readonly #enums: readonly as.EnumDeclaration[];

  constructor(parser: as.Parser) {
    const statements = projectStatements(parser);
    const shared = classesIn(statements).filter((type) => hasDecorator(type, "shared"));
    this.#records = new Map(shared.map((type) => [type, fieldsOf(type)]));
    const used = new Set([...this.#records.values()].flat().map(({ type }) => type));
    this.#enums = statements.filter((node) => node instanceof as.EnumDeclaration).filter((e) => used.has(e.name.text));
  }

  /** A TypeScript module with an interface and a `Layout` for each record, and the enums that they hold. */
  declare(program: as.Program): string {
    return [
      "// Generated from the @shared classes in assembly/ by `npm run build`.",
      'import type { Four, Vec3 } from "../support/tuples.js";',
      'import { type Layout, readFour, readVec3, writeVector } from "./Layout.js";',
      ...this.#enums.map(declareEnum),
      ...[...this.#records].map(([type, fields]) => this.#declareRecord(program, type, fields)),
      "",
    ].join("\n");
  }

  #declareRecord(program: as.Program, declaration: as.ClassDeclaration, fields: readonly Field[]): string {
    const name = declaration.name.text;
    const prototype = program.getElementByDeclaration(declaration) as as.ClassPrototype;
    const instance = program.resolver.resolveClass(prototype, null) as as.Class;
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

function fieldsOf({ members }: as.ClassDeclaration): Field[] {
  const fields = members.filter((member) => member instanceof as.FieldDeclaration);
  return fields.map(({ name, type }) => ({ name: name.text, type: typeName(type) }));
}

/** Members must count from zero. */
function declareEnum({ name, values }: as.EnumDeclaration): string {
  return `export const ${name.text} = { ${values.map((value, i) => `${value.name.text}: ${i}`).join(", ")} } as const;`;
}
