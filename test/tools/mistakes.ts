// An AssemblyScript module, for checks.test.ts. Each export but `behave` makes one mistake that the checked build must catch.
import { List, newList, newRecords } from "../../assembly/base/Buffer";
import { Memory, allocateBytes, releaseBytes } from "../../assembly/base/memory";
import { Points } from "../../assembly/math/Particles";
import { createPacket } from "../../assembly/protocol/Packet";

@unmanaged
class Item {
  mass: f32;
  next: Item;
}

function listOf(length: i32): List<i32> {
  const list = newList<i32>();
  list.zero(length);
  return list;
}

/** Frees enough blocks to push all earlier ones out of the quarantine. */
function churn(): void {
  for (let i = 0; i < 1000; i++) releaseBytes(allocateBytes(16));
}

export function behave(): i32 {
  const list = listOf(3);
  for (let i = 0; i < 100; i++) list.push(i);
  const last = list.pop();
  list.release();
  churn();
  return last;
}

export function readList(index: i32): i32 {
  return listOf(3)[index];
}

export function writeList(index: i32): void {
  const list = listOf(3);
  list[index] = 1;
}

export function readLanes(index: i32): i32 {
  return i32x4.extract_lane(listOf(4).lanes(index), 0);
}

export function readRecord(index: i32): f32 {
  return newRecords<Item>()[index].mass;
}

export function readPacket(vector: i32): f32 {
  return createPacket().at<Item>(vector).mass;
}

export function readPoint(index: i32): f32 {
  return Points.create(1).view[index].x();
}

export function failAssert(): void {
  assert(false, "Two and two must make five.");
}

export function freeTwice(): void {
  const block = allocateBytes(16);
  releaseBytes(block);
  releaseBytes(block);
}

export function freeInside(): void {
  releaseBytes(allocateBytes(64) + 32);
}

export function writeAround(offset: i32): void {
  const block = allocateBytes(16);
  store<i32>(block + offset, 0);
  releaseBytes(block);
}

export function writeFreed(): void {
  const item = Memory.allocate<Item>();
  Memory.release(item);
  item.mass = 1;
  churn();
}

export function readFreed(): f32 {
  const item = Memory.allocate<Item>();
  Memory.release(item);
  return item.mass;
}

export function followFreed(): f32 {
  const item = Memory.allocate<Item>();
  Memory.release(item);
  return item.next.mass;
}

export function readFresh(): f32 {
  return load<f32>(allocateBytes(16));
}

export function readAfterGrowth(): f32 {
  const items = newRecords<Item>();
  const first = items.appendZeroed();
  items.append();
  return first.mass;
}

export function writeNull(): void {
  Memory.allocate<Item>().next.mass = 1;
  churn();
}
