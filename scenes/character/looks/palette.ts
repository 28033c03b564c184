import type { Vec3 } from "../../formats/index.js";

const rgb = (hex: number): Vec3 => [(hex >> 16) / 255, ((hex >> 8) & 0xff) / 255, (hex & 0xff) / 255];

export const PALETTE = {
  white: rgb(0xffffff),
  skin: rgb(0xffeee2),
  skinShadow: rgb(0xfad0c4),
  skinLine: rgb(0xb8756c),
  blush: rgb(0xffb0b0),
  flush: rgb(0xf2738a),
  lash: rgb(0x4a2438),
  brow: rgb(0xb85f7c),
  lip: rgb(0xa84a56),
  mouth: rgb(0xc2485e),
  tongue: rgb(0xff9fa0),
  eyeShadow: rgb(0xc4c0e0),
  irisDark: rgb(0x1c2560),
  iris: rgb(0x2f7fd0),
  irisGlow: rgb(0x9cf4ee),
  hair: rgb(0xffc2cf),
  hairRoot: rgb(0xfbadc2),
  hairShadow: rgb(0xe283ab),
  hairTip: rgb(0xd9b8f7),
  hairShine: rgb(0xfff2f2),
  hairLine: rgb(0xa8507a),
  linen: rgb(0xfffcf8),
  linenLine: rgb(0x77709c),
  navy: rgb(0x46539a),
  navyLight: rgb(0x6578c4),
  navyLine: rgb(0x20234e),
  red: rgb(0xf0506e),
  redLine: rgb(0x8a2244),
  gold: rgb(0xffd680),
  capeDawn: rgb(0xf3e2ff),
  capeDusk: rgb(0xb0a8f8),
  capeLining: rgb(0xff9db4),
  leather: rgb(0x7a4650),
  leatherLine: rgb(0x3a2030),
} as const;

/** What a colour is multiplied by in the shade. */
export const SHADES = {
  none: PALETTE.white,
  warm: rgb(0xfadad4),
  rose: rgb(0xeed6e8),
  cool: rgb(0xd2d2ee),
} as const;
