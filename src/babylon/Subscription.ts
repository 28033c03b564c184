/** An observer of one of Babylon's observables. */
export interface Subscription {
  remove(defer: boolean): void;
}

/** Deferred, because an observer taken out at once, while its observable is notifying, makes that skip the next one. */
export function unsubscribe(subscription: Subscription | undefined): void {
  subscription?.remove(true);
}
