import { List } from "./Buffer";

/** Shellsort with Knuth's gaps: plain insertion for the short lists that are usual, and no quadratic cost for long ones. */
export function sortInts<T>(list: List<T>): void {
  let gap = 1;
  while (gap < list.length / 9) gap = 3 * gap + 1;
  for (; gap > 0; gap /= 3) {
    for (let i = gap; i < list.length; i++) {
      const value = list[i];
      let slot = i;
      for (; slot >= gap && list[slot - gap] > value; slot -= gap) list[slot] = list[slot - gap];
      list[slot] = value;
    }
  }
}
