/** One kind of odd thing, and everything in the files that has it. */
export interface Oddity {
  /** A fixed name for programs, which should not depend on the wording of the rest. */
  readonly id: string;
  readonly what: string;
  /** What the runtime does about it. */
  readonly handling: string;
  /** The names of the bodies, joints or bones that have the oddity. */
  readonly names: readonly string[];
}

/** Returns a function that finds an oddity among these things. */
export function among<Thing extends { readonly name: string }>(
  things: readonly Thing[],
): (id: string, what: string, handling: string, isOdd: (thing: Thing) => boolean) => Oddity {
  return (id, what, handling, isOdd) => ({ id, what, handling, names: things.filter(isOdd).map(({ name }) => name) });
}
