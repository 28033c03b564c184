// Ways to spoil a snapshot. The disguised ones make its checksum right again, and so reach the code behind it.
import fc from "fast-check";
import { packSnapshot, unpackSnapshot } from "../../src/solver/snapshot/container.js";
import { Dice } from "../support/Dice.js";
import { seeds } from "./support.js";

const FLOATS = Float32Array.of(NaN, Infinity, -Infinity, 3e38, -1e20, 1e9, 1e-40, 2, -1);
const WORDS = [0, 1, 2, 5, -1, 1000, 2 ** 31 - 1, -(2 ** 31), ...new Int32Array(FLOATS.buffer)];
const NUMBERS = [0, 1, 2, -1, 0.5, 1000, 1e-30, 1e9, 1e30, 1e300, Infinity];
const OTHERS = [undefined, null, true, "", "static", [], {}];

/** Every [owner, key] in a tree of plain data. */
function placesIn(owner) {
  if (typeof owner !== "object" || owner === null || ArrayBuffer.isView(owner)) return [];
  return Object.keys(owner).flatMap((key) => [[owner, key], ...placesIn(owner[key])]);
}

const PLAIN = {
  flipBit(bytes, dice) {
    const at = dice.whole(0, bytes.length - 1);
    return bytes.with(at, bytes[at] ^ (1 << dice.whole(0, 7)));
  },
  cut: (bytes, dice) => bytes.slice(0, dice.whole(0, bytes.length - 1)),
};

const DISGUISED = {
  changeValue({ content }, dice) {
    const [owner, key] = dice.pick(placesIn(content));
    const old = owner[key];
    const alike = { number: NUMBERS, boolean: [!old] }[typeof old];
    owner[key] = dice.pick(alike && dice.chance(0.9) ? alike : OTHERS);
  },
  changeList({ content }, dice) {
    const lists = placesIn(content).map(([owner, key]) => owner[key]);
    const list = dice.pick(lists.filter((list) => Array.isArray(list) && list.length > 0));
    list.splice(dice.whole(0, list.length - 1), dice.whole(0, 1), ...(dice.chance(0.5) ? [dice.pick(list)] : []));
  },
  changeWords({ blocks }, dice) {
    const block = dice.pick(blocks.filter(({ length }) => length > 0));
    for (let left = dice.pick([1, 3, 30]); left > 0; left--) block[dice.whole(0, block.length - 1)] = dice.pick(WORDS);
  },
  dropWords({ content }, dice) {
    const [owner, key] = dice.pick(placesIn(content).filter(([owner, key]) => owner[key]?.byteLength > 0));
    const start = dice.whole(0, owner[key].length - 1);
    const end = start + dice.pick([1, 7, Infinity]);
    owner[key] = owner[key].filter((_, at) => at < start || at >= end);
  },
};

export const damages = fc
  .tuple(fc.noBias(fc.constantFrom(...Object.keys(PLAIN), ...Object.keys(DISGUISED))), seeds)
  .map(([name, seed]) => ({
    isDisguised: name in DISGUISED,
    apply(kind, bytes) {
      if (name in PLAIN) return PLAIN[name](bytes, new Dice(seed));
      const parts = unpackSnapshot(kind, bytes);
      // Half are from another kernel, and so are restored from their durable part.
      if (seed % 2) Object.assign(parts.content, { stamp: "another kernel", exact: null });
      DISGUISED[name](parts, new Dice(seed));
      return packSnapshot(kind, parts.content);
    },
    [fc.toStringMethod]: () => `${name} with the seed ${seed}`,
  }));
