import { describe, expect, it } from "vitest";
import { curtain } from "../../scenes/cloth.js";
import { NO_AIR, joined, mapPoints, openWorld, pointsOf } from "./support.js";

describe("a cloth of more particles than one tile of constraints holds", () => {
  it("moves a sheet that spans two tiles exactly as its twin within the first", async () => {
    const world = await openWorld();
    const sheet = curtain.sheet(30);
    const count = sheet.positions.length / 3;
    const twin = { ...sheet, positions: mapPoints(sheet.positions, ([x, y]) => [x, y, 1]) };
    const pins = [...sheet.firstRow, ...sheet.firstRow.map((vertex) => vertex + count)];
    const cloth = world.addCloth({ ...joined(sheet, twin), pins, fabric: NO_AIR, substeps: 2, maxStretch: Infinity });
    for (let step = 0; step < 10; step++) await world.step();
    const places = pointsOf(cloth.positions).map(([x, y]) => [x, y]);
    expect(places.at(-1)[1]).toBeLessThan(-2.01);
    expect(places.slice(count)).toEqual(places.slice(0, count));
  });
});
