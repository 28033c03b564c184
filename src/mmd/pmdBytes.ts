// What a PMD file says of its bones and IK chains, read from its bytes since babylon-mmd's reader loses some of it.

/** The sizes of a file's records, and where their fields start. */
const HEADER_BYTES = 283;
const LISTS_BEFORE_BONES = { vertex: 38, index: 2, material: 70 };
const BONE = { bytes: 39, tail: 22, type: 24, argument: 25 };
const CHAIN = { headBytes: 11, linkCount: 4, linkBytes: 2 };

export const PmdBoneType = {
  /** Turns with the bone that its argument names, as an eye does. */
  followsTurn: 5,
  /** Takes a share of its tail bone's turn, as a twist helper does. Its argument is the share, in percent. */
  sharesTurn: 9,
} as const;

export interface PmdBone {
  readonly tail: number;
  readonly type: number;
  /** A number whose meaning depends on the type. */
  readonly argument: number;
}

export interface PmdChain {
  /** The IK bone. */
  readonly goal: number;
  /** The chain's whole record, as a view of the file. */
  readonly bytes: Uint8Array;
}

export interface PmdSkeleton {
  readonly bones: readonly PmdBone[];
  /** In the file's order, in which MMD solves them. */
  readonly chains: readonly PmdChain[];
}

/** Returns undefined for a file that is no PMD or is cut short, and leaves it to the reader to say so. */
export function readPmdSkeleton(file: Uint8Array): PmdSkeleton | undefined {
  if (String.fromCharCode(...file.subarray(0, 3)) !== "Pmd") return undefined;
  const view = new DataView(file.buffer, file.byteOffset, file.byteLength);
  let at = HEADER_BYTES;
  const take = (bytes: number): number => {
    if (at + bytes > file.length) throw new RangeError("The file is cut short.");
    at += bytes;
    return at - bytes;
  };
  const list = <Item>(read: () => Item): Item[] => Array.from({ length: view.getUint16(take(2), true) }, read);
  try {
    for (const bytes of Object.values(LISTS_BEFORE_BONES)) take(bytes * view.getUint32(take(4), true));
    const bones = list(() => {
      const start = take(BONE.bytes);
      return {
        tail: view.getInt16(start + BONE.tail, true),
        type: file[start + BONE.type],
        argument: view.getInt16(start + BONE.argument, true),
      };
    });
    const chains = list(() => {
      const start = take(CHAIN.headBytes);
      take(CHAIN.linkBytes * file[start + CHAIN.linkCount]);
      return { goal: view.getUint16(start, true), bytes: file.subarray(start, at) };
    });
    return { bones, chains };
  } catch {
    return undefined;
  }
}

/** Returns the chains that are listed after one with a later IK bone. */
export function misplacedChains({ chains }: PmdSkeleton): PmdChain[] {
  return chains.filter(({ goal }, i) => i > 0 && goal < chains[i - 1].goal);
}

/** Returns the chains by their IK bones. Those of one bone keep their order. */
export function chainsByBone({ chains }: PmdSkeleton): PmdChain[] {
  return [...chains].sort((a, b) => a.goal - b.goal);
}

/** Returns a copy of the file with its IK list in the order of the bones. */
export function withSortedChains(file: Uint8Array, skeleton: PmdSkeleton): Uint8Array {
  const copy = new Uint8Array(file);
  let at = skeleton.chains[0].bytes.byteOffset - file.byteOffset;
  for (const { bytes } of chainsByBone(skeleton)) {
    copy.set(bytes, at);
    at += bytes.length;
  }
  return copy;
}
