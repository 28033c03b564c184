// Vue's `ref` and `reactive` wrap every object that they reach in a proxy, through which a `#private` member throws, and
// which is not equal to its object. These two functions do what Vue's `markRaw` and `toRaw` do, without importing it.

/** Keeps Vue from wrapping the instances of a class and of its subclasses. Every class that apps can reach calls it. */
export function neverProxy(owner: { readonly prototype: object }): void {
  Object.defineProperty(owner.prototype, "__v_skip", { value: true, writable: true, configurable: true });
}

/** Returns the object behind one of Vue's proxies, and any other value as it is. */
export function unproxied<Value>(value: Value): Value {
  const inner = (value as { __v_raw?: Value } | null | undefined)?.__v_raw;
  return inner ? unproxied(inner) : value;
}
