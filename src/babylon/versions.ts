// It imports nothing of Babylon, so that the command line can ask before it loads any.

/** The oldest versions that work, which are where the ranges of `peerDependencies` begin. */
export const OLDEST_PEERS = { "@babylonjs/core": "8.31.0", "babylon-mmd": "1.0.0" } as const;

export type Peer = keyof typeof OLDEST_PEERS;

/** Refuses a version that is too old. A package manager may only have warned of it. */
export function checkPeerVersion(peer: Peer, version: string): void {
  const oldest = OLDEST_PEERS[peer];
  // `localeCompare` would do, but its first call loads collation data, which takes longer than making a small model.
  const parts = version.split(".");
  const differences = oldest.split(".").map((least, i) => parseInt(parts[i]) - parseInt(least));
  if ((differences.find((difference) => difference !== 0) ?? 0) < 0)
    throw new Error(`${peer} ${version} is too old for yuremono, which needs ${oldest} or later.`);
}
