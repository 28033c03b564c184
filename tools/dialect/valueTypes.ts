import * as as from "assemblyscript";
import { addDecorator, classesIn, hasDecorator, parseMembers, projectStatements, typeName } from "./syntax.js";

const VECTOR_BYTES = 16;
const SCALAR_BYTES = 4;
const VECTOR_TYPES = new Set(["v128", "Floats", "Mask", "Vec3", "Vec4", "Quat"]);

/**
 * Makes classes marked `@value` behave like C structs, which AssemblyScript lacks:
 *
 * - A field of such a type lies inside its owner. Reading it gives a view, assigning to it copies.
 *   Put vectors before numbers. Each number is counted as 32 bits, so a wider one must fit in the padding.
 * - Their methods, functions that take or return one, and everything in math/ are inlined, so that
 *   `promoteTemporaries` can keep intermediate values in registers. A long function in math/ opts out with
 *   the tag `@called` in its comment.
 */
export function expandValueTypes(parser: as.Parser): void {
  const statements = projectStatements(parser);
  const classes = classesIn(statements);
  const values = new Map(classes.filter((type) => hasDecorator(type, "value")).map((type) => [type.name.text, type]));

  const byteSize = (name: string): number => {
    const fields = values.get(name)?.members.filter((member) => member instanceof as.FieldDeclaration);
    if (!fields) return VECTOR_TYPES.has(name) ? VECTOR_BYTES : SCALAR_BYTES;
    const bytes = fields.reduce((sum, field) => sum + byteSize(typeName(field.type)), 0);
    return Math.ceil(bytes / VECTOR_BYTES) * VECTOR_BYTES;
  };
  const vectorCounts = new Map([...values.keys()].map((name) => [name, byteSize(name) / VECTOR_BYTES]));

  const inlineIfNeeded = (node: as.Statement, always: boolean): void => {
    if (!(node instanceof as.FunctionDeclaration)) return;
    const types = [node.signature.returnType, ...node.signature.parameters.map((parameter) => parameter.type)];
    const isMath = node.range.source.normalizedPath.includes("/math/") && !isMarkedAsCalled(node);
    if (always || isMath || types.some((type) => values.has(typeName(type)))) addDecorator(node, "inline");
  };

  for (const statement of statements) inlineIfNeeded(statement, false);
  for (const owner of classes) {
    const isValue = values.has(owner.name.text);
    if (isValue) addDecorator(owner, "unmanaged");
    owner.members = owner.members.flatMap((member) => {
      inlineIfNeeded(member, isValue);
      const type = member instanceof as.FieldDeclaration ? typeName(member.type) : "";
      const vectors = vectorCounts.get(type);
      return vectors ? parseMembers(owner, embeddedField(owner, member.name.text, type, vectors)) : [member];
    });
  }
}

function isMarkedAsCalled({ range }: as.FunctionDeclaration): boolean {
  return /@called\s*\*\/\s*$/.test(range.source.text.slice(0, range.start));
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
