// Dances move the model between two adjacent keys at a camera cut. A fast display shows that leap in many frames.
import { describe, expect, it } from "vitest";
import { writeVmd } from "../../scenes/index.js";
import { CHARACTER, distances, eachSubject, nearlyLargest, standing, watch } from "./support.js";

const RATES = [30, 60, 144, 240];
const CUT = 30;

const cut = writeVmd({
  boneKeys: [0, 15, 16, 300].map((frame) => ({ bone: "全ての親", frame, position: [frame > 15 ? CUT : 0, 0, 0] })),
});

/** How far the bodies get from where they hang, in a second at this rate. `move` takes the seconds so far. */
async function flungBy(fixture, rate, move = (_mesh, _seconds) => {}) {
  const { run, clock, centres, mesh, bone } = await watch(fixture);
  const hanging = () => centres().map((centre) => centre.addInPlaceFromFloats(-bone("センター").worldMatrix[12], 0, 0));
  clock.deltaTime = 1000 / rate;
  run(Math.ceil(rate / 4));
  const rest = hanging();
  let farthest = 0;
  run(rate, (frame) => {
    farthest = Math.max(farthest, nearlyLargest(distances(hanging(), rest)));
    move(mesh, frame / rate);
  });
  return farthest;
}

eachSubject(describe, "api-miku")("when a motion teleports %s between two keys", (_, fixture) => {
  it.each(RATES)("the hair feels nothing at %d Hz", async (rate) => {
    expect(await flungBy({ ...fixture, motion: cut }, rate)).toBeLessThan(0.2);
  });
});

describe("when the root dashes 5 units in 50 ms", () => {
  it("the hair swings about as far at every rate", async () => {
    const dash = (mesh, seconds) => (mesh.position.x = 5 * Math.min(1, seconds / 0.05));
    const swings = [];
    for (const rate of RATES) swings.push(await flungBy(standing(CHARACTER), rate, dash));
    expect(Math.min(...swings)).toBeGreaterThan(1);
    expect(Math.max(...swings)).toBeLessThan(1.5 * Math.min(...swings));
  });
});
