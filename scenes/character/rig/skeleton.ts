import type { PmxBoneDef, PmxIkDef, Vec3 } from "../../formats/index.js";
import { radians } from "../../math/curves.js";
import * as at from "../landmarks.js";
import { onSide, SIDES, type Side } from "../sides.js";

/** A knee bends only backwards, and never quite straightens, so that IK knows which way to fold it. */
const KNEE_LIMIT = { min: [radians(-180), 0, 0], max: [radians(-0.5), 0, 0] } as const;

/** MMD's standard bones, less the fingers, which come with the hands. */
export function skeleton(): PmxBoneDef[] {
  return [
    { name: "全ての親", englishName: "master" },
    { name: "センター", englishName: "center", parent: "全ての親", position: at.CENTER },
    { name: "グルーブ", englishName: "groove", parent: "センター", position: at.CENTER },
    { name: "下半身", englishName: "lower body", parent: "グルーブ", position: at.WAIST },
    { name: "上半身", englishName: "upper body", parent: "グルーブ", position: at.WAIST },
    { name: "上半身2", englishName: "upper body 2", parent: "上半身", position: at.CHEST },
    { name: "首", englishName: "neck", parent: "上半身2", position: at.NECK },
    { name: "頭", englishName: "head", parent: "首", position: at.HEAD },
    { name: "両目", englishName: "eyes", parent: "頭", position: [0, at.EYE_PIVOT[1], at.EYE_PIVOT[2]] },
    ...SIDES.flatMap(pairedBones),
  ];
}

function pairedBones(side: Side): PmxBoneDef[] {
  const own = (name: string): string => side.name + name;
  const bone = (name: string, englishName: string, parent: string, position: Vec3): PmxBoneDef => ({
    name: own(name),
    englishName: `${side.englishName} ${englishName}`,
    parent,
    position: onSide(side, position),
  });
  const legIk: PmxIkDef = {
    target: own("足首"),
    links: [{ bone: own("ひざ"), limit: KNEE_LIMIT }, { bone: own("足") }],
  };
  const toeIk: PmxIkDef = { target: own("つま先"), links: [{ bone: own("足首") }], iterations: 3, maxStep: 4 };
  return [
    { ...bone("目", "eye", "頭", at.EYE_PIVOT), append: { from: "両目" } },
    bone("肩", "shoulder", "上半身2", at.COLLARBONE),
    bone("腕", "arm", own("肩"), at.SHOULDER),
    bone("ひじ", "elbow", own("腕"), at.alongArm(at.ELBOW_REACH)),
    bone("手首", "wrist", own("ひじ"), at.alongArm(at.WRIST_REACH)),
    bone("足", "leg", "下半身", at.HIP),
    bone("ひざ", "knee", own("足"), at.KNEE),
    bone("足首", "ankle", own("ひざ"), at.ANKLE),
    bone("つま先", "toe", own("足首"), at.TOE),
    { ...bone("足ＩＫ", "leg IK", "全ての親", at.ANKLE), ik: legIk },
    { ...bone("つま先ＩＫ", "toe IK", own("足ＩＫ"), at.TOE), ik: toeIk },
  ];
}
