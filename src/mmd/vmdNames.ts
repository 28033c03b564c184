// A VMD file names bones and morphs in fields of a fixed width. MMD cuts a longer name to fit, even inside a character.

/** The widths of those fields, in bytes of Shift-JIS. */
export const NAME_BYTES = { track: 15, ikSwitch: 20 } as const;

/** What a decoder makes of a character's first byte without its second. */
const HALF_CHARACTER = "\ufffd";

/** ASCII and half-width katakana take one byte of Shift-JIS, and every other character takes two. */
const SINGLE_BYTE = /[\0-\x7f\uff61-\uff9f]/;

/** Returns a name as it reads after being written to a field of this many bytes. */
export function cutName(name: string, width: number): string {
  if (2 * name.length <= width) return name;
  let kept = "";
  let free = width;
  for (const character of name) {
    const bytes = SINGLE_BYTE.test(character) ? 1 : 2;
    if (bytes > free) return free > 0 ? kept + HALF_CHARACTER : kept;
    kept += character;
    free -= bytes;
  }
  return name;
}

/** Takes a name from a motion, and returns the indices of all that it may mean. The first of them takes the keys. */
export type NameFinder = (name: string) => readonly number[];

/**
 * Returns a finder among a model's names. Whole names come before cut ones, and then the file's order counts.
 *
 * @param names Undefined for what cannot be meant.
 */
export function createNameFinder(names: readonly (string | undefined)[], width: number): NameFinder {
  const meanings = new Map<string, number[]>();
  const learn = (name: string, index: number): unknown =>
    meanings.get(name)?.push(index) ?? meanings.set(name, [index]);
  names.forEach((name, index) => name !== undefined && learn(name, index));
  names.forEach((name, index) => {
    const cut = name && cutName(name, width);
    if (cut !== name) learn(cut as string, index);
  });
  return (name) => meanings.get(name) ?? [];
}
