/** An observer of one of Babylon's observables. */
export interface Subscription {
  remove(defer: boolean): void;
}

/** Removes an observer, deferred: one that is removed while its observable is notifying makes that skip the next. */
export function unsubscribe(subscription: Subscription | undefined): void {
  subscription?.remove(true);
}
