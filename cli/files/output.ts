import { randomUUID } from "node:crypto";
import { accessSync, constants, existsSync, linkSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { open, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { FileError, systemReason } from "./FileError.js";

export interface Output {
  readonly path: string;
  /** Whether a file that is already there may be lost. */
  readonly replaces: boolean;
}

const TAKEN = "exists already. Add --force to replace it";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Refuses, before any work is done, a path that could not be written or should not be. */
export function checkOutput({ path, replaces }: Output, inputs: readonly string[]): void {
  let present;
  try {
    accessSync(dirname(path), constants.W_OK);
    present = statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch (cause) {
    throw unwritable(path, cause);
  }
  if (!present) return;
  if (!present.isFile()) throw new FileError(path, `is ${present.isDirectory() ? "a folder" : "not an ordinary file"}`);
  for (const input of inputs) {
    const { dev, ino } = statSync(input, { bigint: true });
    if (dev === present.dev && ino === present.ino) throw new FileError(path, "is an input. Write to another file");
  }
  if (!replaces) throw new FileError(path, TAKEN);
}

/** Writes a draft beside the file, and gives it the file's name only once it is whole and on the disk. */
export async function writeWhole({ path, replaces }: Output, chunks: Iterable<Uint8Array>): Promise<void> {
  const target = existsSync(path) ? realpathSync(path) : path;
  const draft = join(dirname(target), `.yuremono-${randomUUID()}.tmp`);
  const cleanUp = (): void => {
    for (const signal of SIGNALS) process.off(signal, interrupt);
    rmSync(draft, { force: true });
  };
  const interrupt = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    const file = await open(draft, "wx");
    await writeFile(file, chunks)
      .then(() => file.sync())
      .finally(() => file.close());
    if (replaces) renameSync(draft, target);
    else if (!claimName(draft, target)) throw new FileError(path, TAKEN);
  } catch (error) {
    throw (error as NodeJS.ErrnoException).syscall ? unwritable(path, error) : error;
  } finally {
    cleanUp();
  }
}

/** Gives the draft its name if that is still free. A link fails if not, but some file systems have only renames. */
function claimName(draft: string, target: string): boolean {
  try {
    linkSync(draft, target);
  } catch {
    if (existsSync(target)) return false;
    renameSync(draft, target);
  }
  return true;
}

function unwritable(path: string, cause: unknown): FileError {
  return new FileError(path, `cannot be written: ${systemReason(cause)}`, cause);
}
