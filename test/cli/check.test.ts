import { describe, expect, it } from "vitest";
import { check } from "../../cli/check/check.js";
import { toJson } from "../../cli/Outcome.js";
import { corpusModel, hasCorpus } from "../support/corpus.js";
import { ponytail } from "../support/rigs.js";
import { headShake, scratch, silence, turnAboutZ } from "./support.js";

const { modelFile, motionFile } = scratch();

function checked(change = (_rig) => undefined, boneKeys = headShake()) {
  const rig = ponytail();
  for (const joint of rig.joints) Object.assign(joint, { angularMin: [-1, -1, -1], angularMax: [1, 1, 1] });
  change(rig);
  return check(modelFile(rig), motionFile({ boneKeys }), silence);
}

const found = ({ data }) => Object.fromEntries(data.oddities.map(({ id, names }) => [id, names]));
const body = (index, fields) => (rig) => Object.assign(rig.bodies[index], fields);
const joint = (fields) => (rig) => Object.assign(rig.joints[1], { name: "odd", ...fields });
const extraJoint = (fields) => (rig) => rig.joints.push({ name: "odd", ...fields });

/** Two crossed planks that collide, whose faces are this far apart. */
const planks = (gap) => (rig) => {
  body(0, { shape: "box", size: [3, 0.1, 0.1], position: [0, 10, 0], mask: 1 })(rig);
  body(1, {
    shape: "box",
    size: [3, 0.1, 0.1],
    position: [2, 10.2 + gap, 1],
    rotation: [0, 1.5, 0],
    mask: 1,
  })(rig);
  for (const other of rig.bodies.slice(2)) other.group = 1;
};

describe("what check finds odd", () => {
  it("is nothing in a plain rig", async () => {
    const { data, exitCode } = await checked();
    expect([data.oddities, data.warnings, data.unmeasured, exitCode]).toEqual([[], [], [], 0]);
    expect(data.counts).toMatchObject({
      bones: 7,
      bodies: 5,
      simulatedBodies: 4,
      joints: 4,
    });
  });

  it.each([
    ["damping", ["hair2"], body(2, { angularDamping: 2 })],
    ["no-mass", ["hair2"], body(2, { mass: 0 })],
    ["no-size", ["hair2"], body(2, { size: [0] })],
    ["tiny", ["hair2"], body(2, { size: [0.001] })],
    ["friction", ["hair2"], body(2, { friction: 10_000 })],
    [
      "bone-by-name",
      ["hair4"],
      (rig) => (body(4, { name: "hair4", bone: 99 })(rig), (rig.joints[3].position = [0, 7, 1])),
    ],
    [
      "no-bone",
      ["weight"],
      (rig) =>
        rig.bodies.push({
          name: "weight",
          mode: 0,
          mask: 0,
          position: [0, 0, 0],
        }),
    ],
    ["anchor-under-physics", ["tip"], (rig) => rig.bodies.push({ bone: "tip", mode: 0, mask: 0 })],
    ["mode-2-as-1", ["hair2"], body(2, { mode: 2 })],
    ["mode-2-under-physics", ["hair4"], (rig) => (body(4, { mode: 2 })(rig), (rig.bones[5].parent = "hair2"))],
    ["overlap", ["hair1"], planks(-0.1)],
    ["one-sided-mask", ["head"], body(0, { mask: 1 })],
    ["loose", ["hair4"], (rig) => rig.joints.pop()],
    ["inverted-limits", ["odd"], joint({ linearMin: [1, 0, 0] })],
    ["rest-outside-limits", ["odd"], joint({ angularMin: [0.1, 0, 0], angularMax: [1, 0, 0] })],
    ["wide-y-limits", ["odd"], joint({ angularMin: [0, -Math.PI / 2, 0], angularMax: [0, 1, 0] })],
    ["locked-spring", ["odd"], joint({ linearSpring: [5, 0, 0] })],
    ["stiff-spring", ["odd"], joint({ angularSpring: [100_000, 0, 0] })],
    ["far-pivot", ["odd"], joint({ position: [9, 9, 0] })],
    ["mass-ratio", ["odd"], (rig) => (body(1, { mass: 500 })(rig), joint({})(rig))],
    [
      "idle-joint",
      ["odd"],
      (rig) => (rig.bodies.push({ bone: "root", mode: 0, mask: 0 }), extraJoint({ bodyA: "root", bodyB: "head" })(rig)),
    ],
    ["shared-pair", ["odd", "odd"], (rig) => (joint({})(rig), extraJoint({ bodyA: "hair2", bodyB: "hair1" })(rig))],
    ["after-physics", ["hair4"], (rig) => (rig.bones[5].afterPhysics = true)],
    [
      "ik-over-physics",
      ["ik"],
      (rig) =>
        rig.bones.push({
          name: "ik",
          ik: { target: "tip", links: [{ bone: "hair4" }] },
        }),
    ],
  ])("includes %s, and nothing with it", async (id, names, change) => {
    expect(found(await checked(change))).toEqual({ [id]: names });
  });

  it("does not include boxes that nearly touch", async () => {
    expect(found(await checked(planks(0.05)))).toEqual({});
  });

  it("includes the runtime's own warnings", async () => {
    const { data } = await checked(
      (rig) => (body(1, { rotation: [NaN, 0, 0] })(rig), extraJoint({ bodyA: 1, bodyB: 1 })(rig)),
    );
    expect(data.warnings).toEqual([
      expect.stringMatching(/"odd" is ignored: it joins a rigid body to itself/),
      expect.stringMatching(/"hair1" holds numbers that are not finite/),
    ]);
  });

  it("tells an old motion's switches from ones that are meant", async () => {
    const keys = (physics) => [
      { bone: "hair1", frame: 0, physics },
      { bone: "wing", frame: 0, position: [1, 0, 0] },
    ];
    const old = await checked(undefined, [...headShake("legacy"), ...keys("legacy")]);
    expect(found(old)).toEqual({
      "old-switches": ["hair1"],
      "unknown-bone": ["wing"],
    });
    expect(found(await checked(undefined, [...headShake(), ...keys(false)]))["switched-off"]).toEqual(["hair1"]);
  });

  it.skipIf(!hasCorpus)("includes the three bodies with NaN in Appearance Miku", async () => {
    const { data } = await check(modelFile(corpusModel("api-miku").model), undefined, silence);
    expect(data.warnings.filter((warning) => warning.includes("not finite"))).toHaveLength(3);
  });
});

describe("the bones for gaze", () => {
  it("are found as Gaze finds them", async () => {
    const { data } = await checked((rig) => rig.bones.push({ name: "左目" }, { name: "b", englishName: "Neck" }));
    expect(data.gaze).toEqual({
      upperBody: null,
      neck: "b",
      head: "head",
      bothEyes: null,
      leftEye: "左目",
      rightEye: null,
    });
  });

  it("are null without a head", async () => {
    const { data, text } = await check(modelFile({ bones: [{ name: "box" }] }), undefined, silence);
    expect([data.gaze, data.stretch]).toEqual([null, []]);
    expect(text).toContain("No head was found");
  });
});

describe("the measures of a joint", () => {
  /** Nothing moves a body without mass, so the joint shows just what the motion does to `head`. */
  function tether(fields, boneKeys) {
    const bones = [{ name: "head" }, { name: "post" }];
    const bodies = [
      { bone: "head", mode: 0, mask: 0 },
      { bone: "post", mass: 0, mask: 0 },
    ];
    const joints = [{ name: "tether", bodyA: "head", bodyB: "post", ...fields }];
    return check(modelFile({ bones, bodies, joints }), motionFile({ boneKeys }), silence);
  }

  it("give the distance beyond its limits, along its own axes, and when that was most", async () => {
    const keys = [0, 3, 0].map((x, i) => ({
      bone: "head",
      frame: 60 + 45 * i,
      position: [x, 0, 0],
    }));
    const slack = {
      rotation: [0, 0, Math.PI / 2],
      linearMin: [0, -1, 0],
      linearMax: [0, 1, 0],
    };
    const [{ mean, most, frame }] = (await tether(slack, keys)).data.stretch;
    expect(most).toBeCloseTo(2, 2);
    expect(mean).toBeCloseTo(2 / 3, 2);
    expect(frame).toBe(105);
  });

  it("give no shake for a steady turn, and the third difference for a zigzag", async () => {
    const keys = (angleAt) =>
      [...Array(151).keys()].map((frame) => ({
        bone: "head",
        frame,
        rotation: turnAboutZ(angleAt(frame)),
      }));
    const shake = async (angleAt) => (await tether({}, keys(angleAt))).data.shake[0].degrees;
    expect(await shake((frame) => 0.1 * frame)).toBeLessThan(0.01);
    // At 60 Hz the angles are 0, a/2, a, a/2, whose third difference is ±a.
    expect(await shake((frame) => 0.08 * (frame % 2))).toBeCloseTo(((0.08 / 8) * 180) / Math.PI, 2);
  });

  it("rank first the joint from which a heavy body hangs on a light one", async () => {
    const { data } = await checked((rig) => {
      rig.joints.forEach((joint, i) => (joint.name = `joint${i}`));
      rig.bones.push({ name: "steady", parent: "head", position: [2, 10, 0] });
      rig.bodies.push({ bone: "steady", mask: 0 });
      rig.joints.unshift({ name: "steady", bodyA: "head", bodyB: "steady" });
      rig.bodies[4].mass = 1000;
    });
    expect(data.stretch.at(-1).joint).toBe("steady");
    expect(data.stretch[0].mean).toBeGreaterThan(0.1);
  });
});

describe("a name with control codes", () => {
  it("stays text in the report and in its JSON", async () => {
    const name = "\x1b[2J\x9b\u202e\nx";
    const { data, text } = await checked(joint({ name, linearSpring: [1, 1, 1] }));
    for (const output of [text, toJson(data)]) expect(output.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(JSON.parse(toJson(data)).oddities[0].names).toEqual([name]);
  });
});

it("reports what PMX 2.1 has added", async () => {
  const report = await checked((rig) => {
    joint({ type: 5 })(rig);
    Object.assign(rig, { morphs: [{ name: "cards", type: "flip", offsets: [] }], softBodies: [] });
  });
  expect(found(report)).toEqual({ "joint-type": ["odd"], "flip-or-impulse": ["cards"] });
});
