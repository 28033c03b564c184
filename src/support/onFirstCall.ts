type Methods = Record<string, (...parameters: unknown[]) => unknown> & Record<symbol, number>;

const NOT_WAITING = -1;

/**
 * Calls back once for each of some objects of one class, just before any of these methods is first called on it. An object
 * that cannot wait, or that has a method of its own, is called back at once with no method's name. Returns the function
 * that stops waiting.
 *
 * All objects share one stand-in for each method, so waiting costs no time in a frame and little in the making.
 */
export function onFirstCall<Item extends object>(
  items: readonly Item[],
  methods: readonly string[],
  canWait: (item: Item, index: number) => boolean,
  called: (index: number, method?: string) => void,
): () => void {
  // An object holds its own index, since `this` may be a proxy of it.
  const place = Symbol.for(`yuremono.${methods[0]}`);
  const all = items as readonly Methods[];
  const prototype = Object.getPrototypeOf(items[0] ?? {}) as Methods;
  const originals = methods.map((name) => prototype[name]);
  const standIns = methods.map(
    (name, m) =>
      function (this: Methods, ...parameters: unknown[]): unknown {
        const index = this[place];
        if (index !== NOT_WAITING) {
          release(all[index]);
          called(index, name);
        }
        return originals[m].apply(this, parameters);
      },
  );
  const release = (item: Methods): void => {
    if (!(item[place] >= 0)) return;
    item[place] = NOT_WAITING;
    // Someone else may have wrapped a stand-in since.
    for (let m = 0; m < methods.length; m++) if (item[methods[m]] === standIns[m]) item[methods[m]] = originals[m];
  };

  for (let index = 0; index < items.length; index++) {
    const item = all[index];
    let isPlain = true;
    for (let m = 0; m < methods.length; m++) isPlain &&= item[methods[m]] === originals[m];
    if (isPlain && canWait(items[index], index)) {
      item[place] = index;
      for (let m = 0; m < methods.length; m++) item[methods[m]] = standIns[m];
    } else {
      called(index);
    }
  }
  return () => all.forEach(release);
}
