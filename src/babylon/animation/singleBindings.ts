import type { IMmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import type { MmdCompositeAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdCompositeAnimation.js";
import { spanBindingsOf } from "../privates.js";
import { unsubscribe } from "../Subscription.js";

/** Visits a bound animation, or each span of a composite, including the spans that are added later. */
export function forEachSingleBinding(
  binding: IMmdRuntimeModelAnimation,
  visit: (single: IMmdRuntimeModelAnimation) => void,
): void {
  const spans = spanBindingsOf(binding);
  if (!spans) return visit(binding);
  const enter = (span: IMmdRuntimeModelAnimation | null | undefined): void => {
    if (span) forEachSingleBinding(span, visit);
  };
  spans.forEach(enter);
  // The composite's own observer is the earlier one, and has bound the new span by then.
  const observer = (binding.animation as MmdCompositeAnimation).onSpanAddedObservable.add(() => enter(spans.at(-1)));
  const dispose = binding.dispose?.bind(binding);
  binding.dispose = () => {
    unsubscribe(observer);
    dispose?.();
  };
}
