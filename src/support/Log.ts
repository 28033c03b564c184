/** Where remarks on files go. An app may have silenced them. */
export interface Remarks {
  log(message: string): void;
  warn(message: string): void;
  error(message: string): void;
}

/** Where a runtime's remarks and faults go. */
export interface Log extends Remarks {
  /**
   * Reports an error that the frame survives. It is never silenced.
   *
   * @param isRepeat The app's observers hear of a fault each time; the console only once.
   */
  fault(error: Error, isRepeat?: boolean): void;
}
