import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, it } from "vitest";
import { PUPPET, namesOf, wave, wriggle } from "./rigs.js";
import { boneOf, expectSame } from "./scenario.js";

/** Every bone gets seeded keys. */
function expectSamePoses(bones, arrange) {
  return expectSame(async (app) => {
    const model = await app.dancer({ bones }, { boneKeys: wriggle(namesOf({ bones })) });
    arrange?.(model);
    app.note("order", ...model.sortedRuntimeBones.map(({ name }) => name));
    app.clock.deltaTime = 70;
    app.render(10, () => app.notePose(model));
  });
}

const ARM = [
  { name: "root", position: [0, 1, 0] },
  { name: "a", parent: "root", position: [1, 2, 0] },
  { name: "b", parent: "a", position: [3, 2, 1] },
  { name: "c", parent: "b", position: [5, 2, 0] },
];
const extra = (name, more) => ({ name, parent: "root", position: [-1, 3, 1], ...more });
const reach = (ik, more) =>
  extra("goal", {
    position: [3, 3, -1],
    ik: { target: "c", iterations: 4, links: [{ bone: "b" }, { bone: "a" }], ...ik },
    ...more,
  });

describe("bones are posed as under MmdRuntime", () => {
  it.each(
    Object.entries({
      "transform orders against the file's order": [
        extra("x", { transformOrder: 2, append: { from: "y" } }),
        extra("y", { transformOrder: 1, parent: "z" }),
        extra("z"),
      ],
      "a child solved before its parent": [extra("x", { parent: "y" }), extra("y", { transformOrder: 1 })],
      "appended rotation": [1, 0.4, -1, 2, 0].map((ratio) => extra(`x${ratio}`, { append: { from: "b", ratio } })),
      "appended moves": [1, -0.5].map((ratio) => extra(`x${ratio}`, { append: { from: "b", ratio, move: true } })),
      "local appends": [
        extra("x", { append: { from: "b", ratio: 0.7, local: true } }),
        extra("y", { append: { from: "x", ratio: 0.7, local: true, move: true, rotation: true } }),
      ],
      "chains of appends": [
        extra("x", { append: { from: "b", ratio: 0.5, move: true, rotation: true } }),
        extra("y", { append: { from: "x", ratio: -0.8, move: true } }),
        extra("z", { append: { from: "y", ratio: 0.6, move: true, rotation: true } }),
      ],
      "an append from a bone solved later": [
        extra("x", { append: { from: "y", move: true, rotation: true } }),
        extra("w", { append: { from: "z" } }),
        extra("y", { append: { from: "b" } }),
        extra("z"),
      ],
      "fixed axes": [
        extra("x", { fixedAxis: [1, 2, 0] }),
        extra("y", { fixedAxis: [0, 0, 0] }),
        extra("z", { fixedAxis: [0, -1, 0], append: { from: "x", ratio: 0.5 } }),
      ],
      "an append from an IK link": [reach(), extra("x", { append: { from: "b", ratio: 0.5 } })],
      "branches off an IK chain": [
        extra("x", { parent: "a" }),
        extra("y", { parent: "c", append: { from: "b" } }),
        reach(),
      ],
      "IK that skips a bone": [reach({ links: [{ bone: "a" }] })],
      "IK with a small step": [reach({ maxStep: 0.05 })],
      "IK with one iteration": [reach({ iterations: 1 })],
      "two chains over one link": [reach(), { ...reach({ links: [{ bone: "b" }] }), name: "other" }],
      "a toe chain below a leg chain": [
        extra("toe", { parent: "c", position: [6, 1, 0] }),
        reach(),
        extra("toeIk", { parent: "goal", ik: { target: "toe", iterations: 3, links: [{ bone: "c" }] } }),
      ],
      "after-physics bones": [
        extra("x", { parent: "c", afterPhysics: true, append: { from: "a", ratio: 0.5 } }),
        extra("y", { parent: "x", afterPhysics: true }),
        extra("z", { parent: "y" }),
      ],
      "IK after physics": [reach({}, { afterPhysics: true })],
    }),
  )("with %s", (_, bones) => expectSamePoses([...ARM, ...bones]));

  it.each([
    ["in the order YXZ", [-1, -0.3, -0.4], [0.5, 0.6, 0.2]],
    ["in the order ZYX", [-2, -0.3, -0.4], [0.5, 0.6, 0.2]],
    ["in the order XZY", [-2, -0.3, -0.4], [0.5, 1.7, 0.2]],
    ["to a hinge about X", [-3, 0, 0], [-0.1, 0, 0]],
    ["to a hinge about Y", [0, 0.1, 0], [0, 2, 0]],
    ["to a hinge about Z", [0, 0, -1], [0, 0, 1]],
    ["to nothing", [0, 0, 0], [0, 0, 0]],
    ["with the bounds swapped", [0.5, 0.6, 0.2], [-1, -0.3, -0.4]],
  ])("with an IK link limited %s", (_, min, max) =>
    expectSamePoses([...ARM, reach({ links: [{ bone: "b", limit: { min, max } }, { bone: "a" }] })]),
  );

  describe("with legs, which are solved side by side", () => {
    const KNEE = { min: [-3.14, 0, 0], max: [-0.01, 0, 0] };
    const leg = (n, { goalOn = "root", knee = { limit: KNEE }, iterations = 6 } = {}) => [
      { name: `thigh${n}`, parent: "root", position: [n, 7, 0] },
      { name: `knee${n}`, parent: `thigh${n}`, position: [n, 4, -0.3] },
      { name: `ankle${n}`, parent: `knee${n}`, position: [n, 1, 0] },
      { name: `toe${n}`, parent: `ankle${n}`, position: [n, 0, -1] },
      {
        name: `goal${n}`,
        parent: goalOn,
        position: [n, 3, 0],
        ik: { target: `ankle${n}`, iterations, links: [{ bone: `knee${n}`, ...knee }, { bone: `thigh${n}` }] },
      },
      {
        name: `toeGoal${n}`,
        parent: `goal${n}`,
        position: [n, 2, -1],
        ik: { target: `toe${n}`, iterations: 3, links: [{ bone: `ankle${n}` }] },
      },
    ];

    it.each(
      Object.entries({
        "more than fill the lanes": [0, 1, 2, 3, 4].flatMap((n) => leg(n)),
        "differ in their limits": [...leg(0), ...leg(1, { knee: { limit: { min: [-1.6, 0, 0], max: [-1.4, 0, 0] } } })],
        "have limits beyond a half turn": [-180, -3.5].flatMap((lower, n) =>
          leg(n, { knee: { limit: { min: [lower, 0, 0], max: [-0.5 - n, 0, 0] } } }),
        ),
        "differ in their iterations": [...leg(0), ...leg(1, { iterations: 1 })],
        "differ in their joints": [...leg(0), ...leg(1, { knee: {} })],
        "reach for an earlier leg": [...leg(0), ...leg(1, { goalOn: "toe0" })],
        "are read before their turn": [
          ...leg(0).slice(0, 4),
          extra("x", { append: { from: "knee0" } }),
          ...leg(0).slice(4),
        ],
        "are read between two turns": [
          ...leg(0).slice(0, 5),
          extra("x", { append: { from: "ankle0" } }),
          ...leg(0).slice(5),
          ...leg(1),
        ],
      }),
    )("that %s", (_, bones) => expectSamePoses([ARM[0], ...bones]));

    it("below a scaled bone", () =>
      expectSamePoses([ARM[0], ...leg(0), ...leg(1)], (model) => {
        boneOf(model, "root").linkedBone.scaling.set(1.3, 0.8, 1);
      }));
  });

  it("with scaled bones, also in an IK chain", () =>
    expectSamePoses([...ARM, reach(), extra("x"), extra("y", { parent: "x" })], (model) => {
      boneOf(model, "x").linkedBone.scaling = new Vector3(2, 0.5, -1);
      boneOf(model, "a").linkedBone.scaling.set(1.2, 0.9, 1.1);
    }));
});

describe("IK switches work as under MmdRuntime", () => {
  it("when the app sets them", () =>
    expectSame(async (app) => {
      const model = await app.dancer(PUPPET, wave());
      for (const state of [1, 0, 1]) {
        model.ikSolverStates[boneOf(model, "legIk").ikSolverIndex] = state;
        app.render(1, () => app.notePose(model));
      }
    }));

  it("when a motion keys them, along with visibility", () =>
    expectSame(async (app) => {
      const propertyKeys = [2, 4, 6].map((frame) => ({
        frame,
        visible: frame !== 4,
        ik: { legIk: frame === 4, arm: true },
      }));
      const model = await app.dancer(PUPPET, { ...wave(), propertyKeys });
      app.render(16, () => {
        app.note("switches", model.ikSolverStates, model.mesh.metadata.meshes[0].visibility);
        app.notePose(model);
      });
    }));
});
