import { describe, expect, it } from "vitest";
import { add } from "../../src/support/algebra.js";
import { Dice } from "../support/Dice.js";
import { kernel, send } from "./kernel.js";

const randomBox = (dice, spread) => {
  const lower = dice.triple(-spread, spread);
  return [lower, add(lower, dice.triple(0, 4))];
};
const found = (count) => Array.from({ length: count }, (_, i) => kernel.foundItem(i)).sort((a, b) => a - b);

function meets([lower, upper], origin, move, half) {
  const spans = move.map((rate, i) =>
    [lower[i] - half[i], upper[i] + half[i]].map((side) => (side - origin[i]) / rate).sort((a, b) => (a < b ? -1 : 1)),
  );
  return Math.max(0, ...spans.map(([entry]) => entry)) <= Math.min(1, ...spans.map(([, exit]) => exit));
}

describe.each([
  [0, 10],
  [1, 1],
  [5, 3],
  [700, 10],
  [100, 0],
])("a tree of %i boxes within ±%i", (count, spread) => {
  it("finds what brute force does, in boxes and on paths, as its items move", () => {
    const dice = new Dice(count);
    const boxes = Array.from({ length: count }, () => randomBox(dice, spread));
    const where = (test) => [...boxes.keys()].filter((item) => test(boxes[item]));
    kernel.clearTree();
    for (const box of boxes) {
      send(...box);
      kernel.addToTree();
    }
    kernel.buildTree();
    for (let trial = 0; trial < 100; trial++) {
      const [from, to] = randomBox(dice, spread + 2);
      send(from, to);
      expect(found(kernel.findInBox())).toEqual(where(([l, u]) => l.every((x, i) => x <= to[i] && u[i] >= from[i])));

      const [move, half] = [dice.triple(-9, 9).map((x) => dice.pick([x, x, 0])), dice.triple(0, 1)];
      send(from, move, half);
      expect(found(kernel.findOnPath())).toEqual(where((box) => meets(box, from, move, half)));

      if (!count) continue;
      const item = Math.floor(dice.between(0, count));
      send(...(boxes[item] = randomBox(dice, spread + 5)));
      kernel.moveInTree(item);
    }
  });
});
