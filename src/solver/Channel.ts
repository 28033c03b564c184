import { messageOf } from "../support/text.js";
import { type Kernel, WORD_BYTES } from "../wasm/Kernel.js";
import { ReportKind } from "../wasm/records.generated.js";
import { Packet } from "./Packet.js";
import { withdrawUnused } from "./queue/withdrawUnused.js";
import { type Report, readReports } from "./reports.js";
import { SolverHost } from "./SolverHost.js";
import { InlineTransport } from "./transport/InlineTransport.js";
import type { Transport } from "./transport/Transport.js";

/** An inline solver that traps is replaced this many times. After that the cause is taken to be there for good. */
const MAX_RESTARTS = 3;

/** A queue may grow by this many bytes, and double, before it is searched for things that came and went unused. */
const UNSWEPT_BYTES = 64 * 1024;

/** What a channel needs of a world. */
interface Client {
  readonly resultBytes: number;
  readonly load: number;
  readonly isLender?: boolean;
  /** Is given every event on the channel, and handles those whose tags it knows. It must not throw. */
  handleReport(report: Report): void;
  /** Is called when `deliveredBatch` has moved on. */
  readonly onDelivered?: () => void;
  /** Queues all that a new solver needs in order to go on from the front buffer. See `World.recover`. */
  recover(isFirstTry: boolean): void;
}

interface PendingQuery {
  readonly hits: Report[];
  answer(words: Int32Array): void;
  reject(error: unknown): void;
}

/**
 * The main thread's end of the way to one solver. Commands gather in `queue` and leave in numbered batches. The
 * solver writes each batch's results to a back buffer of the transport's, and `swap` makes them the `front`.
 *
 * While results are on time, one batch is in flight. When they are not, a second may wait behind it at the worker.
 * Otherwise the worker would idle for a frame and then get two frames' steps at once, which would make it late again.
 *
 * A solver that is lost is replaced by an inline one. To readers of the front buffer that is only a late result.
 */
export class Channel {
  readonly kernel: Kernel;
  /** Why the mode is not the one asked for. */
  fallbackReason: string | null;
  readonly queue: Packet;
  readonly front: Packet;
  /** The batch that commands queued now will leave in. Only the channel sets it, and the next. */
  openBatch = 1;
  /** The last batch whose effect the front buffer shows. */
  frontBatch = 0;
  private readonly onFault: ((error: Error) => void) | undefined;
  private readonly worlds: (Client | undefined)[] = [];
  private readonly queries = new Map<number, PendingQuery>();
  /** Reports that have been swapped in and not yet passed on. A listener may itself cause a swap. */
  private readonly undelivered: (readonly Report[])[] = [];
  private currentTransport: Transport;
  private tagCount = 0;
  private lastDelivered = 0;
  /** The batches whose results the transport owes. Those that a lost solver had are not among them. */
  private inFlight = 0;
  /** Whether the last `swap` left a batch in flight. */
  private isBehind = false;
  /** The calls of `catchUp` under way. They wait for an idle solver, so meanwhile no batch goes behind another. */
  private waiting = 0;
  /** Whether the last `submit` found the solver busy. */
  private isHeldBack = false;
  /** The replacing of a lost solver, while that goes on. It never rejects. */
  private recovery: Promise<void> | undefined;
  private restarts = 0;
  /** The bytes that were left in the queue when it was last swept. */
  private sweptBytes = 0;
  /** Why there will be no more results. */
  private end: Error | undefined;

  constructor(
    kernel: Kernel,
    transport: Transport,
    fallbackReason: string | null = null,
    onFault?: (error: Error) => void,
  ) {
    this.kernel = kernel;
    this.currentTransport = this.watched(transport);
    this.onFault = onFault;
    this.fallbackReason = fallbackReason;
    this.queue = new Packet(kernel);
    this.front = new Packet(kernel);
  }

  get transport(): Transport {
    return this.currentTransport;
  }

  /** The last batch whose reports have all been passed on. */
  get deliveredBatch(): number {
    return this.lastDelivered;
  }

  /** The milliseconds that the solver spent on the batch in the front buffer. */
  get solverTime(): number {
    return this.frontBatch > 0 ? this.kernel.exports.solverTime(this.front.pointer) : 0;
  }

  /** Whether a batch has left and has yet to be swapped in. */
  get isBusy(): boolean {
    return this.frontBatch < this.openBatch - 1;
  }

  /** The load of all the channel's worlds: a measure of what their steps cost. */
  get load(): number {
    let load = 0;
    for (const world of this.worlds) load += world?.load ?? 0;
    return load;
  }

  get lastTag(): number {
    return this.tagCount;
  }

  /** A number by which reports can name a thing. No other thing on this channel has it. */
  takeTag(): number {
    return this.takeTags(1);
  }

  /** Takes this many tags in a row, and returns the first. */
  takeTags(count: number): number {
    const first = (this.tagCount + 1) | 0;
    this.tagCount = (this.tagCount + count) | 0;
    return first;
  }

  openWorld(world: Client): number {
    const free = this.worlds.indexOf(undefined);
    const id = free < 0 ? this.worlds.length : free;
    this.worlds[id] = world;
    return id;
  }

  closeWorld(id: number): void {
    this.worlds[id] = undefined;
  }

  /**
   * Makes each back buffer that the solver has finished with the front, and passes on its reports. Never waits.
   *
   * @returns False if any results that were owed had not come.
   */
  swap(): boolean {
    // A listener may send a batch, which is for the next swap.
    const last = this.openBatch - 1;
    while (this.frontBatch < last && !this.end) {
      const back = this.currentTransport.receive();
      if (!back) break;
      this.takeResults(back);
    }
    this.isBehind = this.frontBatch < last;
    return !this.isBehind;
  }

  /** Withdraws the things that came and went unused, seldom enough for each to cost a constant time. */
  sweepQueue(): void {
    if (this.queue.bytes < 2 * this.sweptBytes + UNSWEPT_BYTES) return;
    withdrawUnused(this.kernel, this.queue);
    this.sweptBytes = this.queue.bytes;
  }

  /** Sends the queue, unless the solver has no room for it: then it keeps for the next call. */
  submit(): void {
    this.isHeldBack = false;
    const commands = this.queue.read();
    if (commands.length === 0) return;
    if (this.end) return this.queue.clear();
    this.isHeldBack = this.recovery !== undefined || (this.isBusy && !this.hasRoom());
    if (!this.isHeldBack) this.send(commands);
  }

  /** Resolves once the front buffer shows every command for which `submit` has been called. Rejects if it never will. */
  async catchUp(): Promise<void> {
    this.waiting++;
    try {
      while (!this.end && (this.isBusy || this.isHeldBack || this.recovery)) {
        if (this.isHeldBack) this.submit();
        // A transport that rejects has been disposed or has reported its failure, and the next turn sees to either.
        await (this.recovery ?? this.currentTransport.finished().catch(() => undefined));
        this.swap();
      }
    } finally {
      this.waiting--;
    }
    if (this.end) throw this.end;
  }

  /**
   * Puts a query to the solver. Those that are asked together leave together, without waiting for a frame.
   *
   * @param enqueue Queues the query's command, with this tag for its id.
   * @param interpret Runs among the events, at the query's place in their order.
   */
  ask<Result>(
    enqueue: (tag: number) => void,
    interpret: (hits: readonly Report[], words: Int32Array) => Result,
  ): Promise<Result> {
    const tag = this.takeTag();
    enqueue(tag);
    return new Promise((resolve, reject) => {
      const hits: Report[] = [];
      this.queries.set(tag, { hits, answer: (words) => resolve(interpret(hits, words)), reject });
      if (this.queries.size === 1) queueMicrotask(() => void this.fetchAnswers());
    });
  }

  /** Ends the solver. Queries that it has not answered reject. */
  dispose(): void {
    this.currentTransport.dispose();
    this.stop(new Error("The physics world was disposed before it could answer."));
  }

  private takeResults(back: Int32Array): void {
    this.front.write(back);
    this.frontBatch = this.openBatch - 1 - --this.inFlight;
    const reports = readReports(this.kernel, this.front);
    if (reports.length > 0 && this.undelivered.push(reports) === 1) this.deliverReports();
    if (this.undelivered.length > 0) return;
    this.lastDelivered = this.frontBatch;
    for (let id = 0; id < this.worlds.length; id++) this.worlds[id]?.onDelivered?.();
  }

  /** Whether the queue may go behind the batch in flight. */
  private hasRoom(): boolean {
    if (!this.isBehind || this.waiting > 0) return false;
    return this.currentTransport.hasRoomFor(Math.max(this.queue.bytes / WORD_BYTES, this.resultWords()));
  }

  private resultWords(): number {
    let bytes = 0;
    for (let id = 0; id < this.worlds.length; id++)
      bytes += this.worlds[id]?.resultBytes ?? this.kernel.exports.resultBytes(0, 0, 0);
    return (bytes / WORD_BYTES) | 0;
  }

  private send(commands = this.queue.read()): void {
    const transport = this.currentTransport;
    transport.send(commands, transport.threading === "inline" ? 0 : this.resultWords());
    this.inFlight++;
    this.queue.clear();
    this.sweptBytes = 0;
    this.openBatch++;
  }

  private watched(transport: Transport): Transport {
    transport.onFailure = (cause) => void (this.recovery = this.recover(cause));
    return transport;
  }

  /** Replaces a lost solver by an inline one. All that follows the wait happens between frames. */
  private async recover(cause: Error): Promise<void> {
    const wasInWorker = this.currentTransport.threading !== "inline";
    let outcome = `Physics ${wasInWorker ? "goes on inline" : "starts again"} from its last results.`;
    const faultNow = (): Error => new Error(`${cause.message.replace(/\.$/, "")}. ${outcome}`, { cause });
    try {
      const host = await SolverHost.start(this.kernel.module);
      this.swap();
      if (this.end) return;
      if (!wasInWorker && ++this.restarts > MAX_RESTARTS) throw new Error(`it has failed ${this.restarts} times`);
      if (wasInWorker) this.fallbackReason = cause.message;
      this.currentTransport = this.watched(new InlineTransport(host));
      this.rejectQueries(faultNow());
      this.queue.clear();
      for (const world of this.worlds) if (world?.isLender) world.recover(wasInWorker);
      for (const world of this.worlds) if (!world?.isLender) world?.recover(wasInWorker);
      this.recovery = undefined;
      this.isHeldBack = false;
      this.inFlight = 0;
      this.send();
    } catch (error) {
      if (this.end) return;
      outcome = `Physics has stopped: ${messageOf(error)}.`;
      this.stop(faultNow());
    }
    this.onFault?.(faultNow());
  }

  private stop(reason: Error): void {
    this.end = reason;
    this.rejectQueries(reason);
  }

  private async fetchAnswers(): Promise<void> {
    try {
      while (this.queries.size > 0) {
        this.submit();
        await this.catchUp();
      }
    } catch (error) {
      this.rejectQueries(error);
    }
  }

  private rejectQueries(error: unknown): void {
    for (const query of this.queries.values()) query.reject(error);
    this.queries.clear();
  }

  private deliverReports(): void {
    for (; this.undelivered.length > 0; this.undelivered.shift()) {
      for (const report of this.undelivered[0]) {
        if (report.kind === ReportKind.Hit || report.kind === ReportKind.Answer) this.noteAnswer(report);
        else for (const world of this.worlds) world?.handleReport(report);
      }
    }
  }

  private noteAnswer(report: Report): void {
    const query = this.queries.get(report.subject);
    if (report.kind === ReportKind.Hit) return void query?.hits.push(report);
    this.queries.delete(report.subject);
    query?.answer(report.words);
  }
}
