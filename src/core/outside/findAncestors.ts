/**
 * For each item, all that it descends from, with each before its own descendants. An item in a cycle is its own
 * ancestor.
 */
export function findAncestors<Item>(items: readonly Item[], parentsOf: (item: Item) => Item[]): Map<Item, Item[]> {
  const ancestors = new Map(
    items.map((item) => {
      // The set grows as it is read.
      const found = new Set(parentsOf(item));
      for (const ancestor of found) for (const parent of parentsOf(ancestor)) found.add(parent);
      return [item, [...found]];
    }),
  );
  // An item has more ancestors than any of its ancestors has.
  const countOf = (item: Item): number => ancestors.get(item)?.length ?? 0;
  for (const list of ancestors.values()) list.sort((a, b) => countOf(a) - countOf(b));
  return ancestors;
}
