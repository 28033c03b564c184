// Bullet 3 drops a row whose response is below 1.2e-7, so that chains fell off their joints from masses of 1e8.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { yuremono } from "../../scenes/harness/runtimes.js";
import { expectNear } from "../support/near.js";
import { play, ponytail, positionOf } from "../support/rigs.js";

/** Each mass, and a usual one. Bullet 3 gives no gyroscopic term to bodies as light as 0.001. */
const MASSES = [
  [1e-6, 0.001],
  [1e8, 1],
  [1e14, 1],
  [1e20, 1],
];

/** A strand of boxes beside a ball on the head, whose first joint is rigid. */
async function strandOf(mass, profile) {
  const def = ponytail();
  const [head, ...hair] = def.bodies;
  def.bodies = [
    { ...head, shape: "sphere", size: [0.6, 0, 0], position: [0, 8.5, 0], group: 0, mask: 2 },
    ...hair.map((body) => ({ ...body, mass, shape: "box", size: [0.3, 0.45, 0.2], group: 1, mask: 1, friction: 1 })),
  ];
  Object.assign(def.joints[1], { angularMin: [0, 0, 0], angularMax: [0, 0, 0] });
  const dancer = await play(def, {}, yuremono("inline", profile));
  const errors = [];
  dancer.runtime.onErrorObservable.add((error) => errors.push(error));
  return { ...dancer, errors, tip: () => positionOf(dancer.bone("tip")) };
}

const ACTS = {
  async "swings against a body"({ run, mesh }) {
    run(40, (frame) => mesh.position.set(Math.sin(frame / 9), 0, 1.5 * Math.sin(frame / 7) ** 2));
  },
  async "is dragged over the floor"({ run, mesh, runtime }) {
    runtime.physics.groundHeight = 6.1;
    run(30, (frame) => (mesh.position.x = 0.002 * frame ** 2));
  },
  async "is pulled by a grip"({ run, runtime }) {
    run(5);
    const grabbed = runtime.grab(new Vector3(0, 6.5, 10), new Vector3(0, 0, -1));
    run(3);
    (await grabbed).moveTo(new Vector3(0, 7, 3));
    run(60);
  },
};

describe.each(["babylon-mmd", "mmd"])("in the %s profile, a strand with any mass from 1e-6 to 1e20", (profile) => {
  it.each(Object.keys(ACTS))("%s as one with a usual mass does", async (act) => {
    const tipOf = async (mass) => {
      const strand = await strandOf(mass, profile);
      await ACTS[act](strand);
      expect(strand.errors).toEqual([]);
      return strand.tip();
    };
    for (const [mass, usualMass] of MASSES) {
      const usual = await tipOf(usualMass);
      expect(Vector3.Distance(usual, new Vector3(0, 6, 1))).toBeGreaterThan(0.3);
      expectNear(await tipOf(mass), usual, 0.002, `mass ${mass}`);
    }
  });
});
