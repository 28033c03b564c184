import { describe, expect, it } from "vitest";
import { Packet } from "../../src/solver/Packet.js";
import { compileKernel } from "../../src/wasm/compileKernel.js";
import { Kernel } from "../../src/wasm/Kernel.js";

const [SHORT, LONG] = [new Int32Array(400), new Int32Array(500_000)];

/** Always the release build: the checked one's heap moves every block that is resized. */
async function startKernel() {
  return Kernel.instantiate(await compileKernel(new URL("../../dist/yuremono.wasm", import.meta.url)));
}

describe("a packet", () => {
  it.each([1, 3])("leaves the room of %i long batches to whatever needs memory next", async (count) => {
    const kernel = await startKernel();
    const packet = new Packet(kernel);
    for (let i = 0; i < count; i++) packet.write(LONG);
    for (let i = 0; i < (count === 1 ? 1 : 20); i++) packet.write(SHORT);
    const size = kernel.words.length;
    kernel.exports.zeroedBytes(0.9 * LONG.byteLength);
    expect(kernel.words.length).toBe(size);
  });

  it("takes little more room than its words while it grows, and keeps them when it shrinks", async () => {
    const kernel = await startKernel();
    const packet = new Packet(kernel);
    packet.write(SHORT.map((_, i) => i));
    // Just past a power of two times the first size, where doubling would waste most.
    const bytes = 1025 * SHORT.byteLength;
    while (packet.bytes < bytes) kernel.exports.resizePacket(packet.pointer, packet.bytes + SHORT.byteLength);
    expect(kernel.words.byteLength).toBeLessThan(2 * bytes);
    kernel.exports.resizePacket(packet.pointer, SHORT.byteLength);
    kernel.exports.shrinkPacket(packet.pointer);
    expect(packet.read()).toEqual(SHORT.map((_, i) => i));
  });

  it("keeps its room while long batches come in every few frames", async () => {
    const kernel = await startKernel();
    const packet = new Packet(kernel);
    const addresses = Array.from({ length: 60 }, (_, frame) => {
      packet.write(frame % 4 ? SHORT : LONG);
      // This would take any room that the packet gave back, and so move it.
      kernel.exports.zeroedBytes(LONG.byteLength / 20);
      return packet.address;
    });
    expect(new Set(addresses.slice(4)).size).toBe(1);
  });
});
