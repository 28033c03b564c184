import type { ILogger } from "babylon-mmd/esm/Loader/Parser/ILogger.js";
import { quote } from "../../support/text.js";

/**
 * Returns a log that escapes its messages, for babylon-mmd's binders, which pass on names just as the files have them.
 */
export function plainTextLog(log: ILogger): ILogger {
  const escape = (message: string): string => quote(message).slice(1, -1);
  return {
    log: (message) => log.log(escape(message)),
    warn: (message) => log.warn(escape(message)),
    error: (message) => log.error(escape(message)),
  };
}
