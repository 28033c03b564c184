import * as as from "assemblyscript";
import {
  addDecorator,
  classesIn,
  classesMarked,
  errorAt,
  fieldsOf,
  parseMembers,
  projectStatements,
  resolveClass,
  typeName,
} from "./syntax.js";

const VECTOR_BYTES = 16;

/** Every other basic type, and each enum and pointer, takes four bytes. */
const BASIC_BYTES: Readonly<Record<string, number>> = { bool: 1, i8: 1, u8: 1, i16: 2, u16: 2, i64: 8, u64: 8, f64: 8 };

/**
 * Makes classes marked `@value` behave like C structs, which AssemblyScript lacks. A field of such a type lies inside
 * its owner, as whole vectors. Reading it gives a view, and assigning to it copies.
 *
 * Fields must be expanded before the compiler lays anything out, so sizes are predicted here and verified afterwards.
 */
export class ValueTypes {
  readonly #values: ReadonlyMap<string, as.ClassDeclaration>;
  readonly #classes: readonly as.ClassDeclaration[];
  readonly #aliases: ReadonlyMap<string, string>;
  /** The predicted size of each value type, in vectors. */
  readonly #vectors = new Map<string, number>();

  constructor(parser: as.Parser) {
    const statements = projectStatements(parser);
    const aliases = statements.filter((node) => node instanceof as.TypeDeclaration);
    this.#values = classesMarked(parser, "value");
    this.#classes = classesIn(statements);
    this.#aliases = new Map(aliases.map(({ name, type }) => [name.text, typeName(type)]));
    for (const name of this.#values.keys()) this.#vectors.set(name, this.#bytesOf(name) / VECTOR_BYTES);
  }

  has(name: string): boolean {
    return this.#values.has(name);
  }

  /** Replaces each field of a value type by its vectors, a getter and a setter. */
  expand(): void {
    for (const owner of this.#classes) {
      if (this.has(owner.name.text)) addDecorator(owner, "unmanaged");
      owner.members = owner.members.flatMap((member) => {
        const type = member instanceof as.FieldDeclaration ? typeName(member.type) : "";
        const vectors = this.#vectors.get(type);
        return vectors ? parseMembers(owner, embeddedField(owner, member.name.text, type, vectors)) : [member];
      });
    }
  }

  /** Throws unless the compiler has given each value type the size that its owners have room for. */
  verify(program: as.Program): void {
    for (const [name, declaration] of this.#values) {
      const predicted = this.#vectors.get(name);
      const actual = Math.ceil(resolveClass(program, declaration).nextMemoryOffset / VECTOR_BYTES);
      if (actual === predicted) continue;
      throw errorAt(declaration, `The compiler gives ${name} ${actual} vectors, and the dialect ${predicted}.`);
    }
  }

  /** Each field is aligned to its own size, or to a vector if it is larger. */
  #bytesOf(name: string): number {
    const alias = this.#aliases.get(name);
    if (alias) return this.#bytesOf(alias);
    const value = this.#values.get(name);
    if (!value) return name === "v128" ? VECTOR_BYTES : (BASIC_BYTES[name] ?? 4);
    const sizes = fieldsOf(value).map((field) => this.#bytesOf(typeName(field.type)));
    const end = sizes.reduce((offset, size) => roundUp(offset, Math.min(size, VECTOR_BYTES)) + size, 0);
    return roundUp(end, VECTOR_BYTES);
  }
}

function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

function embeddedField(owner: as.ClassDeclaration, name: string, type: string, vectors: number): string {
  const slots = Array.from({ length: vectors }, (_, i) => `${name}$${i}`);
  const copy = slots.map((slot, i) => `this.${slot} = load<v128>(changetype<usize>(value), ${i * VECTOR_BYTES});`);
  return `
    ${slots.map((slot) => `${slot}: v128;`).join(" ")}
    @inline get ${name}(): ${type} {
      return changetype<${type}>(changetype<usize>(this) + offsetof<${owner.name.text}>("${slots[0]}"));
    }
    @inline set ${name}(value: ${type}) { ${copy.join(" ")} }`;
}
