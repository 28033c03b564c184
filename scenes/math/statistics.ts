/** The value that this share of the values lies below, without interpolation. */
export function quantile(values: readonly number[], share: number): number {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/** The arithmetic mean, or 0 if there are no values. */
export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / Math.max(values.length, 1);
}
