import { type Kernel, VECTOR_BYTES, WORD_BYTES } from "../wasm/Kernel.js";
import { ReportKind, Report as ReportHead, ReportedPoint } from "../wasm/records.generated.js";
import type { Packet } from "./Packet.js";

/** An event, or part of the answer to a query. assembly/protocol/reports.ts says what each kind holds. */
export interface Report {
  readonly kind: number;
  readonly subject: number;
  readonly other: number;
  readonly points: readonly ReportedPoint[];
  readonly words: Int32Array;
}

const NONE: readonly Report[] = [];
const NO_WORDS = new Int32Array(0);

/** Copies the reports out of a packet of results. */
export function readReports(kernel: Kernel, results: Packet): readonly Report[] {
  let address = kernel.exports.reportsAddress(results.pointer);
  if (address === 0) return NONE;

  const { view } = kernel;
  const end = results.address + results.bytes;
  const reports: Report[] = [];
  while (address < end) {
    const { kind, vectors, subject, other } = ReportHead.read(view, address);
    const start = address + ReportHead.bytes;
    address += vectors * VECTOR_BYTES;
    const points = [];
    let words = NO_WORDS;
    if (kind === ReportKind.Answer) words = kernel.words.slice(start / WORD_BYTES, start / WORD_BYTES + other);
    else for (let at = start; at < address; at += ReportedPoint.bytes) points.push(ReportedPoint.read(view, at));
    reports.push({ kind, subject, other, points, words });
  }
  return reports;
}
