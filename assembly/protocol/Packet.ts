import { List } from "../base/Buffer";
import { Memory } from "../base/memory";

/** Bytes that cross between the two kernels: commands one way, results the other. */
@unmanaged
export class Packet extends List<v128> {
  /** Adds room for `count` records side by side, and returns the first. It stays valid until the next call. */
  @inline append<T>(count: i32 = 1): T {
    const start = this.length;
    this.resize(start + count * vectorsIn<T>());
    return this.at<T>(start);
  }

  /** The record that starts at this vector. */
  @inline at<T>(vector: i32): T {
    return changetype<T>(this.data + <usize>vector * sizeof<v128>());
  }
}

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

/** Makes the packet this long, for the caller to fill, and returns its address. */
export function resizePacket(packet: Packet, bytes: i32): usize {
  packet.resize(bytes / <i32>sizeof<v128>());
  return packet.data;
}
