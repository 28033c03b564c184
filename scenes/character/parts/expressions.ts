/** The face's controls, in MMD units unless noted. */
export interface Expression {
  /** 0 for open eyes, 1 for shut ones. */
  eyesShut: number;
  /** The height of the middle of a shut eye's line above its corners. */
  lidArch: number;
  browLift: number;
  /** How far the inner ends of the brows rise. */
  browWorry: number;
  /** Half the mouth's width, in radians of azimuth. */
  mouthWidth: number;
  mouthOpen: number;
  /** How far the corners of the mouth rise. */
  mouthCurl: number;
}

export const NEUTRAL: Expression = {
  eyesShut: 0,
  lidArch: 0,
  browLift: 0,
  browWorry: 0,
  mouthWidth: 0.14,
  mouthOpen: 0,
  mouthCurl: 0.06,
};

interface ExpressionMorph {
  name: string;
  englishName: string;
  panel: "brow" | "eye" | "mouth";
  change: Partial<Expression>;
  /** The one side it moves. Default: both. */
  only?: "左" | "右";
}

const HAPPY_EYES = { eyesShut: 1, lidArch: 0.22 };

export const EXPRESSION_MORPHS: readonly ExpressionMorph[] = [
  { name: "まばたき", englishName: "blink", panel: "eye", change: { eyesShut: 1, lidArch: -0.16 } },
  { name: "笑い", englishName: "smile", panel: "eye", change: HAPPY_EYES },
  { name: "ウィンク", englishName: "wink", panel: "eye", change: HAPPY_EYES, only: "左" },
  { name: "ウィンク右", englishName: "wink right", panel: "eye", change: HAPPY_EYES, only: "右" },
  { name: "あ", englishName: "a", panel: "mouth", change: { mouthOpen: 0.27, mouthWidth: 0.19 } },
  { name: "い", englishName: "i", panel: "mouth", change: { mouthOpen: 0.08, mouthWidth: 0.22 } },
  { name: "う", englishName: "u", panel: "mouth", change: { mouthOpen: 0.1, mouthWidth: 0.07, mouthCurl: 0 } },
  { name: "お", englishName: "o", panel: "mouth", change: { mouthOpen: 0.24, mouthWidth: 0.11, mouthCurl: -0.06 } },
  { name: "にやり", englishName: "grin", panel: "mouth", change: { mouthWidth: 0.21, mouthCurl: 0.11 } },
  { name: "上", englishName: "brows up", panel: "brow", change: { browLift: 0.1 } },
  { name: "困る", englishName: "troubled", panel: "brow", change: { browWorry: 0.14 } },
];

export const WIDE_PUPILS = "瞳大";
