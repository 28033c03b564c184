import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Log } from "../support/Log.js";
import { messageOf } from "../support/text.js";

/**
 * A log that writes to Babylon's `Logger`: faults always, and remarks on files once it is enabled, as in babylon-mmd.
 */
export class BabylonLog implements Log {
  enabled = false;
  readonly onFault = new Observable<Error>();

  log(message: string): void {
    if (this.enabled) Logger.Log(message);
  }

  warn(message: string): void {
    if (this.enabled) Logger.Warn(message);
  }

  error(message: string): void {
    if (this.enabled) Logger.Error(message);
  }

  fault(error: Error, isRepeat = false): void {
    if (!isRepeat) Logger.Error(error.message);
    try {
      this.onFault.notifyObservers(error);
    } catch (second) {
      Logger.Error(`An observer of onErrorObservable threw: ${messageOf(second)}`);
    }
  }
}
