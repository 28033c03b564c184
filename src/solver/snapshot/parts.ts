// A snapshot's content has two parts: a durable one that every version reads, and an exact one for one kernel alone.
import * as is from "../../support/checks.js";
import { KERNEL_VERSION } from "../../wasm/exports.generated.js";
import { savedRecord } from "./checks.js";
import { type SnapshotKind, crc32, packSnapshot } from "./container.js";

/** What something saves: durable data, and the caches and counters that give the same future bit for bit. */
export interface Parts<Durable, Exact> {
  readonly durable: Durable;
  readonly exact: Exact;
}

interface Content extends Parts<unknown, unknown> {
  readonly stamp: string;
}

const checkContent = savedRecord<Content>({ durable: is.anything, stamp: is.text, exact: is.anything });

/** @param layout Names whatever else, beside the kernel, decides what the exact part means. */
export function packParts(
  kind: SnapshotKind,
  { durable, exact }: Parts<unknown, unknown>,
  layout = "",
): Uint8Array<ArrayBuffer> {
  return packSnapshot(kind, { durable, stamp: stampOf(layout), exact });
}

/** The parts of a content of the present format, neither yet checked. The exact one is undefined under a foreign stamp. */
export function partsOf(content: unknown, layout = ""): Parts<unknown, unknown> {
  const { durable, stamp, exact } = checkContent("content", content as Content);
  return { durable, exact: stamp === stampOf(layout) ? exact : undefined };
}

/** Tells things apart by a description. In a durable part, that must be the same on every machine and in every later version. */
export function fingerprintOf(description: unknown): number {
  return crc32(new TextEncoder().encode(JSON.stringify(description)));
}

function stampOf(layout: string): string {
  return layout ? `${KERNEL_VERSION} ${layout}` : KERNEL_VERSION;
}
