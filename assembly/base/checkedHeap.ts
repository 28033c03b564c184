// The checked build's allocator. Each block lies between a header and a red zone:
//
//   | state, size, poison | the caller's bytes | poison |
//
// Fresh and freed bytes hold poison too, so code that reads them gets a NaN, or a pointer or an index that traps.
// A freed block waits in a quarantine before it is reused, and must come out of it untouched.

/** A NaN as an f32 and, doubled, as an f64. As an address it lies far past the end of the memory. */
const POISON: u32 = 0x7ff5dead;

const RED_ZONE_BYTES: usize = 32;

/** The quarantine is bounded both ways, so that the checked build does not look like a leak. */
const QUARANTINE_BLOCKS = 256;
const QUARANTINE_BYTES: usize = 256 << 10;

/** Unlikely numbers, so that other memory does not pass for a header. */
enum BlockState {
  Live = 0x11fe11fe,
  Freed = 0x0dead0ff,
}

@unmanaged
class BlockHeader {
  state: BlockState;
  size: usize;
  guard: u64;
}

/** A ring of the addresses of freed blocks, oldest first. */
const quarantine = CHECKED ? memory.data(QUARANTINE_BLOCKS * sizeof<usize>(), sizeof<usize>()) : 0;
let oldest = 0;
let waitingBlocks = 0;
let waitingBytes: usize = 0;

if (CHECKED) poison(0, NULL_PAGE_BYTES);

export function allocateChecked(size: usize): usize {
  const address = heap.alloc(offsetof<BlockHeader>() + size + RED_ZONE_BYTES) + offsetof<BlockHeader>();
  const header = headerOf(address);
  header.state = BlockState.Live;
  header.size = size;
  poison(address - sizeof<u64>(), address + size + RED_ZONE_BYTES);
  return address;
}

/** Always moves the block, so that an address that was kept across a list's growth is stale every time. */
export function reallocateChecked(address: usize, size: usize): usize {
  const moved = allocateChecked(size);
  memory.copy(moved, address, min(size, blockSize(address)));
  freeChecked(address);
  return moved;
}

export function freeChecked(address: usize): void {
  assert(isPoisoned(0, NULL_PAGE_BYTES), "Something was written through a null pointer.");
  if (!address) return;
  assert(headerOf(address).state != BlockState.Freed, "A block was freed twice.");
  const size = blockSize(address);
  assert(isPoisoned(address - sizeof<u64>(), address), "Something was written before the start of a block.");
  assert(isPoisoned(address + size, address + size + RED_ZONE_BYTES), "Something was written past the end of a block.");
  headerOf(address).state = BlockState.Freed;
  poison(address, address + size);

  while (waitingBlocks == QUARANTINE_BLOCKS || waitingBytes > QUARANTINE_BYTES) evictOldest();
  store<usize>(quarantine + ((oldest + waitingBlocks++) % QUARANTINE_BLOCKS) * sizeof<usize>(), address);
  waitingBytes += size;
}

/** The number of bytes that were asked for. */
export function blockSize(address: usize): usize {
  assert(headerOf(address).state == BlockState.Live, "The address is not that of a live block.");
  return headerOf(address).size;
}

function evictOldest(): void {
  const address = load<usize>(quarantine + oldest * sizeof<usize>());
  const header = headerOf(address);
  assert(isPoisoned(address, address + header.size), "A block was written to after it was freed.");
  oldest = (oldest + 1) % QUARANTINE_BLOCKS;
  waitingBlocks--;
  waitingBytes -= header.size;
  heap.free(changetype<usize>(header));
}

function headerOf(address: usize): BlockHeader {
  return changetype<BlockHeader>(address - offsetof<BlockHeader>());
}

/** Fills whole words. Bytes that share a word with what lies before `start` are left out, here and in `isPoisoned`. */
function poison(start: usize, end: usize): void {
  for (let at = (start + 3) & ~3; at + sizeof<u32>() <= end; at += sizeof<u32>()) store<u32>(at, POISON);
}

function isPoisoned(start: usize, end: usize): bool {
  for (let at = (start + 3) & ~3; at + sizeof<u32>() <= end; at += sizeof<u32>()) {
    if (load<u32>(at) != POISON) return false;
  }
  return true;
}
