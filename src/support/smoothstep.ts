/** Eases a progress from 0 to 1, so that it starts and ends at rest. */
export function smoothstep(progress: number): number {
  return progress * progress * (3 - 2 * progress);
}
