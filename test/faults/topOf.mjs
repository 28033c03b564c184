/** A kernel's memory grows by doubling, which would hide a slow leak. The place of a large new block shows it. */
export function topOf({ exports }) {
  const block = exports.createPoints(100_000);
  const address = exports.pointsAddress(block);
  exports.releasePoints(block);
  return address;
}
