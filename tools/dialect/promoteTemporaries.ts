/** Where `Memory.temporary` (assembly/base/memory.ts) puts its make-believe addresses, which no memory backs. */
export const TEMPORARY_BASE = 0x7a00_0000;
const TEMPORARY_END = 0x7e00_0000;

const isTemporary = (address: number): boolean => address >= TEMPORARY_BASE && address < TEMPORARY_END;
export const splitFunctions = (text: string): string[] => text.split(/^(?= \(func )/m);
const signatureOf = (body: string): string => body.slice(0, body.indexOf("\n"));

/**
 * Turns the temporaries of `@value` types into WebAssembly locals. After inlining and constant folding, each access
 * to one is a `v128` load or store at a constant address, which names its local.
 *
 * @param text An optimised module in Binaryen's text format.
 */
export function promoteTemporaries(text: string): string {
  return splitFunctions(text).map(promoteInFunction).join("");
}

/** Throws if a function still mentions a temporary, which would trap when it ran. */
export function checkNoTemporaries(text: string): void {
  for (const body of splitFunctions(text)) {
    if (![...body.matchAll(/\(i32\.const (\d+)\)/g)].some((match) => isTemporary(Number(match[1])))) continue;
    throw new Error(
      `A temporary has no fixed address in${signatureOf(body)}). ` +
        "A variable of a @value type cannot be rebound in a loop or a branch: call its set() instead. " +
        "Nor can a @noinline function take or return a temporary.",
    );
  }
}

function promoteInFunction(text: string): string {
  const locals = new Set<string>();
  const access = /\(v128\.(load|store)(?: \$\d+)?(?: offset=(\d+))?\s+\(i32\.const (\d+)\)/g;
  const promoted = text.replace(access, (whole, kind: string, offset: string | undefined, base: string) => {
    if (!isTemporary(Number(base))) return whole;
    const local = `$temporary${Number(base) + Number(offset ?? 0)}`;
    locals.add(local);
    return `(local.${kind === "load" ? "get" : "set"} ${local}`;
  });

  const signature = signatureOf(text);
  return signature + [...locals].map((local) => ` (local ${local} v128)`).join("") + promoted.slice(signature.length);
}
