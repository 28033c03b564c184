import { describe, expect, it } from "vitest";
import { CORPUS_MODELS, corpusModel, corpusMotion, hasCorpus } from "../support/corpus.js";
import { DEGREE, NO_EYES, at, bust, holding, setUp, turn } from "./support.js";

const EYES_ONLY = { shares: { neck: 0, head: 0 } };
const STANDARD = ["上半身", "首", "頭", "両目", "左目", "右目"];
const OBSCURE = ["a", "b", "c", "d", "e", "f"];

function renamed(names, englishNames = []) {
  const rename = (name) => names[STANDARD.indexOf(name)] ?? name;
  return bust().map(({ name, parent, append, position }) => ({
    name: rename(name),
    englishName: englishNames[STANDARD.indexOf(name)],
    parent: parent && rename(parent),
    append: append && { from: rename(append.from) },
    position,
  }));
}

function eyesWith(changes) {
  return { 左目: changes, 右目: changes };
}

describe("when bones are looked up", () => {
  async function expectEveryPartToTurn(s, [upperBody, neck, head, both, left, right], options = {}) {
    const target = at(50, 0, 10);
    s.gaze({ target, shares: { upperBody: 0.2, neck: 0.3, head: 0.4 }, ...options });
    s.run();
    const parts = [[upperBody], [neck, upperBody], [head, neck], [both, head]];
    expect(parts.map((part) => Math.round(s.angles(...part).yaw))).toEqual([10, 15, 20, 5]);
    expect(Math.max(s.miss(left, target), s.miss(right, target))).toBeLessThan(0.01);
  }

  it.each([
    ["Japanese names", STANDARD],
    ["English names", ["Upper Body", "Neck", "HEAD", "eyes", "eye_L", "RightEye"]],
    ["half-width and full-width forms", ["上半身２", "ｸﾋﾞ", "ｱﾀﾏ", "ｅｙｅｓ", "ｅｙｅ＿Ｌ", "右目 "]],
    ["the file's English names", OBSCURE, ["upper body", "neck", "head", "eyes", "eye_L", "eye_R"]],
    ["Japanese names before misleading English ones", STANDARD, ["head", "head", "neck", "head", "eye_R", "eye_L"]],
  ])("finds them by %s", async (_, names, englishNames) => {
    await expectEveryPartToTurn(await setUp({ bones: renamed(names, englishNames) }), names);
  });

  it("takes them as options, by name or as bones", async () => {
    const s = await setUp({ bones: renamed(OBSCURE) });
    const bones = { upperBody: "a", neck: s.bone("b"), head: "c", bothEyes: "ｄ", leftEye: s.bone("e"), rightEye: "f" };
    await expectEveryPartToTurn(s, OBSCURE, { bones });
  });

  it("lets a bone that is asked for leave its usual role", async () => {
    const s = await setUp();
    s.gaze({ target: at(40), bones: { head: "首" } });
    s.run();
    expect([s.angles("首").yaw, s.angles("頭", "首").yaw]).toEqual([expect.closeTo(40, 1), expect.closeTo(0, 1)]);
  });

  it("with no head, says what it looked for and which option to set", async () => {
    const s = await setUp({ bones: renamed(OBSCURE) });
    expect(() => s.gaze({})).toThrow(/no head.*"頭".*"head".*bones\.head/);
  });
});

describe("when the eyes hang on 両目", () => {
  const target = at(3, -4, 8);
  const holder = { name: "holder", parent: "頭", position: [0, 17, -0.5], before: "左目" };

  it.each([
    ["at a small ratio", 0.07, bust(eyesWith({ append: { from: "両目", ratio: 0.07 } }))],
    ["at a ratio above 1", 1.7, bust(eyesWith({ append: { from: "両目", ratio: 1.7 } }))],
    ["at a negative ratio", -0.4, bust(eyesWith({ append: { from: "両目", ratio: -0.4 } }))],
    [
      "through a chain of appends",
      -0.3,
      bust(eyesWith({ append: { from: "holder", ratio: 0.5 } }), [
        { ...holder, append: { from: "両目", ratio: -0.6 } },
      ]),
    ],
    [
      "through a parent that appends",
      0.5,
      bust(eyesWith({ parent: "holder", append: undefined }), [{ ...holder, append: { from: "両目", ratio: 0.5 } }]),
    ],
    [
      "as its children",
      1,
      bust({ ...eyesWith({ parent: "両目", append: undefined }), 両目: { position: [0, 17, -0.5] } }),
    ],
    ["one through the other", 1, bust({ 右目: { append: { from: "左目" } } })],
  ])("%s, both seem to look at a near target", async (_, ratio, bones) => {
    const s = await setUp({ bones });
    s.gaze({ target, ...EYES_ONLY });
    s.run();
    expect(s.apparentMiss("左目", target, ratio)).toBeLessThan(0.3);
    expect(s.apparentMiss("右目", target, ratio)).toBeLessThan(0.3);
  });

  it("under a bone that the motion turns, they make up for it", async () => {
    const s = await setUp({
      bones: bust(eyesWith({ parent: "holder" }), [holder]),
      motion: holding({ holder: turn(5) }),
    });
    s.gaze({ target: at(30, 10) });
    s.run();
    expect(s.miss("左目", at(30, 10))).toBeLessThan(0.01);
  });

  it("and have unknown names, 両目 still turns them", async () => {
    const s = await setUp({ bones: bust({ 左目: { name: "a" }, 右目: { name: "b" } }) });
    s.gaze({ target: at(7), ...EYES_ONLY });
    s.run();
    expect(s.miss("a", at(7))).toBeLessThan(0.1);
  });
});

describe("when 両目 does not drive the eyes", () => {
  const tip = { name: "tip", parent: "頭", before: "左目" };

  it.each([
    ["as in PMD files, whose link points elsewhere", bust(eyesWith({ append: { from: "tip", ratio: 0.19 } }), [tip])],
    ["because it is missing", bust({ ...eyesWith({ append: undefined }), 両目: null })],
    ["because their ratio is 0", bust(eyesWith({ append: { from: "両目", ratio: 0 } }))],
    ["on one side", bust({ 右目: { append: undefined } })],
  ])("%s, each eye is turned itself", async (_, bones) => {
    const s = await setUp({ bones });
    s.gaze({ target: at(6, 4, 20), ...EYES_ONLY });
    s.run();
    expect(Math.max(s.miss("左目", at(6, 4, 20)), s.miss("右目", at(6, 4, 20)))).toBeLessThan(0.01);
  });
});

describe("when the head is rigged otherwise", () => {
  const between = { name: "between", parent: "首", position: [0, 15.5, 0], before: "頭" };

  it.each([
    ["with no eyes", bust(NO_EYES)],
    ["as the only bone", [{ name: "頭", position: [0, 16, 0] }]],
    ["beside the neck", bust({ 頭: { parent: "上半身" } })],
    ["on a bone that the motion turns", bust({ 頭: { parent: "between" } }, [between]), { between: turn(20, -10, 15) }],
    ["on a bone that appends the neck", bust({ 頭: { parent: "between" } }, [{ ...between, append: { from: "首" } }])],
    ["to undo the neck", bust({ 頭: { append: { from: "首", ratio: -1 } } })],
    [
      "on a bone that appends the head",
      bust({ 頭: { parent: "between" } }, [{ ...between, append: { from: "頭", ratio: 0.5 } }]),
    ],
  ])("%s, it faces the target", async (_, bones, keys) => {
    const s = await setUp({ bones, motion: keys && holding(keys) });
    s.gaze({ target: at(45, 20) });
    s.run();
    expect(s.miss("頭", at(45, 20))).toBeLessThan(0.1);
  });
});

describe.skipIf(!hasCorpus)("when a real model dances", () => {
  const RATIOS = { mei: 1, gene: 0.15, "api-miku": 0.79, uka: 0.07 };

  it.each(CORPUS_MODELS)("%s keeps looking at a target within its limits", async (name) => {
    const s = await setUp({ ...corpusModel(name), motion: corpusMotion("idle"), options: { buildPhysics: false } });
    const target = at(40, 0, 30);
    const hasEyes = name in RATIOS;
    s.gaze({ target, limits: { head: { yaw: (hasEyes ? 30 : 75) * DEGREE }, eyes: { yaw: 30 * DEGREE } } });
    s.run();
    const misses = s.run(2000, () => (hasEyes ? s.apparentMiss("左目", target, RATIOS[name]) : s.miss("頭", target)));
    expect(Math.max(...misses)).toBeLessThan(0.5);
  });
});
