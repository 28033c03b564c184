/** The least time between two reports on one task (ms). A log keeps every line, so it gets few. */
const INTERVAL = { terminal: 100, log: 5000 };

const CLEAR_LINE = "\r\x1b[K";

/** Tells how far a long run has come: on one line of a terminal, or in a line now and then of a log. */
export class Progress {
  readonly #stream: Pick<NodeJS.WriteStream, "isTTY" | "write">;
  #task: string | undefined;
  #shownAt = 0;

  constructor(stream: Pick<NodeJS.WriteStream, "isTTY" | "write">) {
    this.#stream = stream;
  }

  /** @param share From 0 to 1, if it is known. */
  report(task: string, share?: number): void {
    const { isTTY } = this.#stream;
    const now = performance.now();
    if (task === this.#task && now - this.#shownAt < (isTTY ? INTERVAL.terminal : INTERVAL.log)) return;
    this.#task = task;
    this.#shownAt = now;
    const line = share === undefined ? task : `${task} ${Math.floor(100 * share)}%`;
    this.#stream.write(isTTY ? CLEAR_LINE + line : `${line}\n`);
  }

  end(): void {
    if (this.#stream.isTTY && this.#task !== undefined) this.#stream.write(CLEAR_LINE);
    this.#task = undefined;
  }
}
