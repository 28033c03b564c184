import { List } from "../base/Buffer";
import { Memory } from "../base/memory";

/** A packet keeps this much room whatever it holds (vectors), or else this many times its recent length. */
const KEPT_VECTORS = 4096;
const KEPT_FACTOR = 4;

/** Bytes that cross between the two kernels: commands one way, results the other. */
@unmanaged
export class Packet extends List<v128> {
  /** The most vectors that the packet has held since it last gave its room back. */
  private peak: i32;
  /** The most that it has held lately. It falls by an eighth with each use. */
  private recent: i32;

  /** Empties the packet, and gives its room back after an unusually long batch, such as a snapshot or a frame of seconds. */
  renew(): void {
    const length = this.length;
    this.clear();
    this.peak = max(this.peak, length);
    if (this.peak > KEPT_FACTOR * this.recent) this.giveRoomBack();
    this.recent = max(length, this.recent - (this.recent >> 3));
  }

  giveRoomBack(): void {
    if (this.peak <= KEPT_VECTORS) return;
    this.shrinkTo(<usize>this.length * sizeof<v128>());
    this.peak = 0;
  }

  /** Adds room for `count` records side by side, and returns the first. It stays valid until the packet grows again. */
  @inline append<T>(count: i32 = 1): T {
    return changetype<T>(this.extend(count * vectorsIn<T>()));
  }

  /** Adds room for this many vectors, and returns their address. */
  @inline extend(vectors: i32): usize {
    const start = this.length;
    this.resize(start + vectors);
    return this.addressOf(start);
  }

  /** The record that starts at this vector. */
  @inline at<T>(vector: i32): T {
    assert(this.holds(vector, vectorsIn<T>()), "The record is outside the packet.");
    return changetype<T>(this.addressOf(vector));
  }

  /** The address of a vector, or of the packet's end. */
  @inline addressOf(vector: i32): usize {
    assert(this.holds(vector, 0), "The place is outside the packet.");
    return this.data + <usize>vector * sizeof<v128>();
  }
}

/** The length of a record in a packet. */
export function vectorsIn<T>(): i32 {
  return <i32>(Memory.stride<T>() / sizeof<v128>());
}

export function createPacket(): Packet {
  return Memory.allocate<Packet>();
}

export function packetAddress(packet: Packet): usize {
  return packet.data;
}

export function packetBytes(packet: Packet): i32 {
  return packet.length * <i32>sizeof<v128>();
}

/** Gives back the room that the packet's words do not take. */
export function shrinkPacket(packet: Packet): void {
  packet.giveRoomBack();
}

/** Like `resizePacket`, for a packet whose contents are done with. */
export function renewPacket(packet: Packet, bytes: i32): usize {
  packet.renew();
  return resizePacket(packet, bytes);
}

/** Makes the packet this long, for the caller to fill, and returns its address. */
export function resizePacket(packet: Packet, bytes: i32): usize {
  packet.resize(bytes / <i32>sizeof<v128>());
  return packet.data;
}
