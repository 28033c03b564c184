import type { Timing } from "./timing.js";

/** One comparison. Further fields give the times and the quality behind it. */
export interface Row extends Record<string, string | number> {
  readonly scene: string;
  readonly peer: string;
  /** The peer's time or size over ours. */
  readonly ratio: number;
}

/** The row that compares two timings, by their medians. */
export function compare(scene: string, ours: Timing, peer: string, theirs: Timing): Row {
  return {
    scene,
    peer,
    ratio: theirs.median / ours.median,
    medianUs: ours.median,
    peerMedianUs: theirs.median,
    p99Us: ours.p99,
    peerP99Us: theirs.p99,
  };
}

/** Lays rows out as aligned text, with a new heading wherever the columns change. */
export function formatTable(rows: readonly Row[]): string {
  const tables = new Map<string, Row[]>();
  for (const row of rows) {
    const columns = Object.keys(row).join();
    tables.set(columns, [...(tables.get(columns) ?? []), row]);
  }
  return [...tables.values()].map(align).join("\n\n");
}

function align(rows: readonly Row[]): string {
  const text = (value: string | number): string =>
    typeof value === "number" ? String(Number(value.toPrecision(3))) : value;
  const lines = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(text))];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  return lines
    .map((cells) =>
      cells
        .map((cell, column) => cell.padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
