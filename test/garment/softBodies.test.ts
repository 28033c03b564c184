import { expect, it } from "vitest";
import { writePmx } from "../../scenes/index.js";
import { fabrics } from "../../src/entries/cloth.js";
import { describeSoftBodies } from "../../src/mmd/softBodies.js";
import { parsePmx } from "../scenes/parse.js";
import { banner } from "./rigs.js";

const softnessOf = (pmx) => describeSoftBodies(pmx)[0].fabric.stretchCompliance / fabrics.cotton.stretchCompliance;

it.each([
  [1, 1],
  [0.5, 2],
  [0.05, 20],
  [0, 100],
  [-1, 100],
])(
  "a soft body's stiffness of %f, which babylon-mmd reads as an integer, is %f times as soft as cotton",
  async (stiffness, softness) => {
    const pmx = await parsePmx(writePmx(banner({ softBodies: [{ material: "cloth", stiffness }] })));
    expect(softnessOf(pmx)).toBeCloseTo(softness, 4);
    // A reader that gives the float itself works too.
    pmx.softBodies[0].material.lst = stiffness;
    expect(softnessOf(pmx)).toBeCloseTo(softness, 4);
  },
);
