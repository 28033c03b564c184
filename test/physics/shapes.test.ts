// Contacts are seen by their effect: one step parts two shapes by a fifth of their overlap, along the normal.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { Dice } from "../support/Dice.js";
import { expectNear } from "../support/near.js";
import { AXES, Lab, STEP } from "./Lab.js";
import {
  KINDS,
  distanceFromPoint,
  farthestPoint,
  gapAlong,
  randomShape,
  signedDistance,
  solidsOf,
  widthAlong,
} from "./scalarShapes.js";

const SHARE_PER_STEP = 0.2;
const DEEP_OVERLAP = 0.04;
/** Bullet lets a face win over a pair of edges that is shallower by up to this share. */
const EDGE_HANDICAP = 0.05;
const UNTURNABLE = [0, 0, 0];

/** Pairs stand on a grid, clear of each other, and are all solved in one step. */
const PAIRS = 216;
const cell = (i) => new Vector3((i % 6) - 2.5, (Math.floor(i / 6) % 6) - 2.5, Math.floor(i / 36) - 2.5).scale(8);

/** Which features meet follows from the direction of the meeting: any, a face's, or across two edges. */
function meetingDirection(dice, a, b) {
  const axisOf = ({ shape, rotation }) =>
    (shape.kind === "box" ? dice.pick(AXES) : AXES[1]).applyRotationQuaternion(rotation);
  const choices = [
    dice.direction(),
    axisOf(a),
    axisOf(b),
    axisOf(a).cross(axisOf(b)),
    axisOf(a).cross(dice.direction()),
  ];
  return dice
    .pick(choices.filter((choice) => choice.length() > 0.05))
    .normalize()
    .scale(dice.pick([1, -1]));
}

/** Steps pairs of a fixed shape and a loose one, whose facing points start `gap()` apart. */
async function collide(kinds, seed, gap, inertia = UNTURNABLE) {
  const lab = await Lab.open();
  const dice = new Dice(seed);
  const pairs = Array.from({ length: PAIRS }, (_, i) => {
    const [a, b] = kinds.map((kind) => ({ shape: randomShape(dice, kind), rotation: dice.rotation() }));
    // Parallel edges and faces are rare by chance, and the rule in a model's rest pose.
    if (i % 4 === 0) b.rotation = a.rotation;
    if (i % 8 === 0) a.rotation = b.rotation = Quaternion.Identity();
    const direction = meetingDirection(dice, a, b);
    const [solidA, solidB] = solidsOf(a, b);
    a.position = solidA.position = cell(i);
    const onA = a.position.add(farthestPoint(dice, solidA, direction));
    const onB = onA.add(direction.scale(gap(dice, solidA.radius + solidB.radius)));
    b.position = solidB.position = onB.subtract(farthestPoint(dice, solidB, direction.negate()));
    // Either shape may have the lower id.
    if (i % 3 === 0) lab.body({ ...a, mass: 0 });
    const id = lab.body({ ...b, inertia });
    if (i % 3 !== 0) lab.body({ ...a, mass: 0 });
    return { id, a: solidA, b: solidB, label: `pair ${i}` };
  });
  lab.step();
  return pairs.map((pair) => ({ ...pair, state: lab.read(pair.id) }));
}

describe.each(KINDS.flatMap((a) => KINDS.map((b) => [a, b])))("a fixed %s and a loose %s", (...kinds) => {
  const areBoxes = kinds.every((kind) => kind === "box");

  /** Returns the share of the overlap that the contact saw. */
  function expectShortestWayOut({ a, b, state, label }) {
    const depth = -signedDistance(a, b);
    // Deep points move a body without giving it speed, and shallow ones by giving it speed. Boxes can have both.
    const bySpeed = state.velocity.scale(STEP);
    const byPush = state.position.subtract(b.position).subtract(bySpeed);
    const way = (byPush.length() > 1e-3 ? byPush : bySpeed).scale(1 / SHARE_PER_STEP);
    const slack = areBoxes ? EDGE_HANDICAP * depth : 0;
    // The deepest corner of a box may lie beside the other's face, and is then cut off.
    if (areBoxes) expect(way.length(), `${label}: depth`).toBeLessThan(depth + slack + 2e-4);
    else expectNear(way.length(), depth, 2e-4, `${label}: depth`);
    expectNear(-gapAlong(a, b, way.normalizeToNew()), depth, slack + 2e-3, `${label}: overlap along the normal`);
    return way.length() / depth;
  }

  it("part the shortest way from a shallow overlap", async () => {
    const shares = (await collide(kinds, 1, (dice) => -dice.between(0.01, 0.035))).map(expectShortestWayOut);
    expect(shares.filter((share) => share > 0.99).length).toBeGreaterThan(0.75 * PAIRS);
  });

  it("part the shortest way from a deep overlap, too slowly to be thrown apart", async () => {
    const pairs = await collide(kinds, 2, (dice) => -dice.between(0.06, 0.18));
    pairs.forEach(expectShortestWayOut);
    const fastest = areBoxes ? (SHARE_PER_STEP * DEEP_OVERLAP) / STEP : 0;
    for (const { state, label } of pairs) expect(state.velocity.length(), label).toBeLessThanOrEqual(fastest);
  });

  it("part the shortest way when their cores cross", async () => {
    const gap = (dice, radii) => -radii - (kinds.includes("box") ? dice.between(0.02, 0.3) : 0);
    (await collide(kinds, 3, gap)).forEach(expectShortestWayOut);
  });

  it("do not touch in a near miss", async () => {
    for (const { state, label } of await collide(kinds, 4, (dice) => dice.pick([1e-4, 0.003, 0.05]), [1, 1, 1]))
      expectNear([...state.velocity.asArray(), ...state.spin.asArray()], [0, 0, 0, 0, 0, 0], 0, label);
  });

  it("push on a line through the place where they meet", async () => {
    for (const { a, b, state, label } of await collide(kinds, 5, () => -0.01, [1, 1, 1])) {
      // With unit mass and inertia, spin = arm × velocity.
      const normal = state.velocity.normalizeToNew();
      const arm = normal.cross(state.spin).scale(1 / state.velocity.length());
      const place = b.position.add(arm).subtract(normal.scale(widthAlong(b, normal)));
      expect(distanceFromPoint(a, place), label).toBeLessThan(areBoxes ? 0.011 : 0.001);
      expect(distanceFromPoint(b, place), label).toBeLessThan(0.011);
    }
  });
});

describe.each([
  ["along X", [30, 3, 3]],
  ["along Y", [3, 30, 3]],
  ["along Z", [3, 3, 30]],
  ["evenly", [7, 7, 7]],
])("in a crowd that is spread %s", (_, extents) => {
  it("just those bodies move that a test of every pair finds in overlap", async () => {
    const lab = await Lab.open();
    const dice = new Dice(6);
    const crowd = Array.from({ length: 301 }, () => {
      const filter = { groups: dice.pick([1, 2, 4]), mask: dice.pick([0, 3, 5, 6, 7, 7, 7]) };
      const def = { ...filter, shape: randomShape(dice, dice.pick(KINDS)), mass: dice.pick([0, 1, 1]) };
      return { ...def, id: lab.body(def) };
    });
    for (let round = 0; round < 3; round++) {
      for (const body of crowd) {
        Object.assign(body, { position: dice.vector(1).multiplyByFloats(...extents), rotation: dice.rotation() });
        lab.place(body.id, body);
      }
      lab.step();
      const neighbours = crowd.map((body) =>
        crowd
          .filter((other) => other !== body && other.mask & body.groups && other.groups & body.mask)
          .filter((other) => Vector3.Distance(other.position, body.position) < 3.6)
          .map((other) => ({ other, distance: signedDistance(...solidsOf(body, other)) }))
          .filter(({ distance }) => distance < 0.04),
      );
      const verdicts = crowd.flatMap((body) => {
        // A neighbour that a third body moves may be taken out of the way, or into it.
        const mustPart = ({ other, distance }) =>
          distance < -0.001 && (!other.mass || neighbours[other.id].length === 1);
        const isPushed = neighbours[body.id].some(mustPart);
        if (!isPushed && neighbours[body.id].length > 0) return [];
        const hasMoved = Vector3.Distance(lab.read(body.id).position, body.position) > 1e-5;
        expect(hasMoved, `round ${round}, body ${body.id}`).toBe(body.mass > 0 && isPushed);
        return [hasMoved];
      });
      expect(verdicts.filter(Boolean).length).toBeGreaterThan(20);
    }
  });
});
