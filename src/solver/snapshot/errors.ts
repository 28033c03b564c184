// The two reasons for which a snapshot is refused.
import { messageOf } from "../../support/text.js";

/** The errors that were made here, which `orDamaged` lets through. */
const refusals = new WeakSet<object>();

function refusal(message: string, cause?: unknown): Error {
  const error = new Error(message, { cause });
  refusals.add(error);
  return error;
}

export function damaged(reason: string, cause?: unknown): Error {
  return refusal(`The snapshot is damaged: ${reason}.`, cause);
}

export function foreign(reason: string): Error {
  return refusal(`The snapshot is of another scene: ${reason}.`);
}

/** Reads saved data. Whatever that throws, other than one of these two errors, counts as damage. */
export function orDamaged<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    throw refusals.has(cause as object) ? cause : damaged(messageOf(cause).replace(/\.$/, ""), cause);
  }
}

/** Runs a migration. It reads unchecked text, so a `TypeError` means that a field is missing or of another type. */
export function migrated<Result>(migrate: () => Result): Result {
  try {
    return migrate();
  } catch (cause) {
    throw cause instanceof TypeError ? damaged("its text does not have the fields of its format", cause) : cause;
  }
}

/** Counts a list in words, as in "1 garment" or "2 garments". */
export function counted({ length }: readonly unknown[], noun: string): string {
  return `${length} ${noun}${length === 1 ? "" : "s"}`;
}
