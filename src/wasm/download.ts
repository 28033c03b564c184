/**
 * A download has stalled if nothing comes in this many ticks on end, which even a poor mobile link does not need.
 * Counting ticks and not time leaves out whatever stops this thread: a breakpoint, a frozen tab, a sleeping machine.
 */
const MAX_SILENT_TICKS = 60;
/** The length of a watchdog's tick, in milliseconds. */
const TICK = 1000;

/**
 * Fetches a file, for however long its bytes keep coming.
 *
 * @param onResponse Is shown a good response before its body is read.
 */
export async function download(url: URL, onResponse?: (response: Response) => void): Promise<Uint8Array<ArrayBuffer>> {
  const request = new AbortController();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let silentTicks = 0;
  let bytes = 0;

  async function receive(): Promise<Uint8Array<ArrayBuffer>> {
    const response = await fetch(url, { signal: request.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    onResponse?.(response);
    // A polyfilled fetch may have no streams.
    if (!response.body) return new Uint8Array(await response.arrayBuffer());
    const reader = response.body.getReader();
    for (;;) {
      silentTicks = 0;
      const { done, value } = await reader.read();
      if (done) return new Uint8Array(await new Blob(chunks).arrayBuffer());
      chunks.push(value);
      bytes += value.length;
    }
  }

  let watchdog: ReturnType<typeof setInterval> | undefined;
  const stall = new Promise<never>((_resolve, reject) => {
    watchdog = setInterval(() => {
      if (++silentTicks <= MAX_SILENT_TICKS) return;
      const seconds = (MAX_SILENT_TICKS * TICK) / 1000;
      reject(new Error(`the download stalled after ${bytes} bytes, and nothing more came for ${seconds} s`));
      request.abort();
    }, TICK);
  });
  try {
    return await Promise.race([stall, receive()]);
  } finally {
    clearInterval(watchdog);
  }
}
