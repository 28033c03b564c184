// The figure's textures, each with the mapping that puts it on the mesh where that is not a surface's own (u, v).
import type { Vec2, Vec3 } from "../../formats/index.js";
import type { Painter } from "../../formats/writeBmp.js";
import { lerp, smoothstep, TURN } from "../../math/curves.js";
import { mix } from "../../math/vector.js";
import { PALETTE } from "./palette.js";

export interface Painting {
  /** In pixels. */
  size: Vec2;
  paint: Painter;
}

type Layer = readonly [color: Vec3, opacity: number];

const layered = (base: Vec3, ...layers: Layer[]): Vec3 =>
  layers.reduce<Vec3>((below, [color, opacity]) => mix(below, color, opacity), base);

/** 1 inside an ellipse, fading to 0 over the last `softness` of its radius. */
function spot([x, y]: Vec2, center: Vec2, radii: Vec2, softness: number): number {
  return smoothstep(1, 1 - softness, Math.hypot((x - center[0]) / radii[0], (y - center[1]) / radii[1]));
}

const stripe = (at: number, center: number, halfWidth: number): number =>
  smoothstep(1.15 * halfWidth, 0.85 * halfWidth, Math.abs(at - center));

/** A picture that changes only from top to bottom. */
const gradient = (paint: (v: number) => Vec3): Painting => ({ size: [4, 256], paint: (_, v) => paint(v) });

/** The cosine to the light below which a surface is in the shade, and the half width of that edge. */
const TERMINATOR = { cosine: 0.22, softness: 0.06 };

export function toonRamp(shade: Vec3): Painting {
  const { cosine, softness } = TERMINATOR;
  return gradient((v) => mix(shade, PALETTE.white, smoothstep(cosine - softness, cosine + softness, 1 - v)));
}

/** The face is painted straight on from the front. */
const FACE_FRAME = { top: 19.6, side: 4.2 };

export const faceUv = ([x, y]: Vec3): Vec2 => [0.5 + x / FACE_FRAME.side, (FACE_FRAME.top - y) / FACE_FRAME.side];

export const FACE: Painting = {
  size: [160, 160],
  paint(u, v) {
    const at: Vec2 = [Math.abs(u - 0.5) * FACE_FRAME.side, FACE_FRAME.top - v * FACE_FRAME.side];
    return layered(
      PALETTE.skin,
      [PALETTE.blush, 0.75 * spot(at, [1.02, 16.44], [0.5, 0.26], 0.9)],
      [PALETTE.skinShadow, smoothstep(17.62, 17.8, at[1])],
      [PALETTE.skinLine, 0.6 * spot(at, [0, 16.6], [0.04, 0.04], 0.7)],
    );
  },
};

export const IRIS: Painting = {
  size: [128, 128],
  paint(u, v) {
    const at: Vec2 = [2 * u - 1, 1 - 2 * v];
    return layered(
      mix(PALETTE.irisDark, PALETTE.iris, smoothstep(0.75, -0.2, at[1])),
      [PALETTE.irisGlow, 0.95 * spot(at, [0, -0.72], [0.85, 0.62], 0.75)],
      [PALETTE.irisDark, 0.3 * spot(at, [0, 0.05], [0.62, 0.6], 0.08)],
      [PALETTE.irisDark, 0.9 * spot(at, [0, 0.05], [0.34, 0.38], 0.15)],
      [PALETTE.irisDark, smoothstep(0.86, 0.95, Math.hypot(...at))],
      [PALETTE.white, spot(at, [-0.36, 0.36], [0.3, 0.23], 0.15)],
      [PALETTE.white, 0.9 * spot(at, [0.42, -0.36], [0.14, 0.11], 0.3)],
    );
  },
};

export const EYE_WHITE = gradient((v) => mix(PALETTE.eyeShadow, PALETTE.white, smoothstep(0.3, 0.42, v)));
export const MOUTH = gradient((v) => mix(PALETTE.mouth, PALETTE.tongue, smoothstep(0.4, 0.55, v)));

/** Hair is painted by height, so that the ring of light lines up from lock to lock. */
const HAIR_FRAME = { top: 21.5, bottom: 9.5 };

export const hairUv = ([, y]: Vec3, u: number): Vec2 => [
  u,
  (HAIR_FRAME.top - y) / (HAIR_FRAME.top - HAIR_FRAME.bottom),
];

export const HAIR: Painting = {
  size: [64, 256],
  paint(u, v) {
    const y = lerp(HAIR_FRAME.top, HAIR_FRAME.bottom, v);
    const ringHalfWidth = 0.17 * Math.abs(Math.cos(2 * TURN * u)) * (0.7 + 0.3 * Math.cos(10 * TURN * u)) + 0.01;
    // A lock's two edges lie a quarter and three quarters of the way round it.
    const edge = smoothstep(0.12, 0.2, Math.abs(u - 0.5));
    return layered(
      PALETTE.hair,
      [PALETTE.hairRoot, smoothstep(18.3, 19.9, y)],
      [PALETTE.hairTip, smoothstep(15.5, 10.5, y)],
      [PALETTE.hairShadow, 0.55 * edge],
      [PALETTE.hairShine, 0.85 * stripe(y, 18.85, ringHalfWidth)],
    );
  },
};

export const COLLAR = gradient((v) => layered(PALETTE.navy, [PALETTE.linen, stripe(v, 0.78, 0.055)]));

/** One fold of the skirt, with its crease down the middle. */
export const SKIRT: Painting = {
  size: [32, 256],
  paint: (u, v) =>
    layered(
      mix(PALETTE.navy, PALETTE.navyLight, smoothstep(0.1, 1, v)),
      [PALETTE.linen, stripe(v, 0.84, 0.007)],
      [PALETTE.linen, stripe(v, 0.9, 0.018)],
      [PALETTE.navyLine, 0.3 * smoothstep(0.02, 0.3, v) * smoothstep(0.16, 0, Math.abs(u - 0.5))],
    ),
};

/** An open edge gets no outline, so the frill's is painted on. */
export const FRILL = gradient((v) => layered(PALETTE.linen, [PALETTE.linenLine, 0.7 * smoothstep(0.9, 0.96, v)]));

/** A four-pointed star. */
function sparkle([x, y]: Vec2, center: Vec2, size: number): number {
  return smoothstep(1.06, 0.94, Math.sqrt(Math.abs(x - center[0]) / size) + Math.sqrt(Math.abs(y - center[1]) / size));
}

const CAPE_SCALLOPS = 10;

/** The outside is on the picture's left and the lining on its right, each from the cape's edge to its middle. */
export const capeUv = (fromEdge: number, v: number, isLining: boolean): Vec2 => [
  isLining ? 0.995 - 0.49 * fromEdge : 0.005 + 0.49 * fromEdge,
  0.005 + 0.99 * v,
];

export const CAPE: Painting = {
  size: [384, 320],
  paint(u, v) {
    const fromEdge = (Math.min(u, 1 - u) - 0.005) / 0.49;
    // Across one scallop and down the cape, both in scallops' widths.
    const at: Vec2 = [((fromEdge * CAPE_SCALLOPS) / 2 + 1) % 1, 6.5 * v];
    const trim = Math.max(smoothstep(0.965, 0.97, v), smoothstep(0.035, 0.03, fromEdge));
    if (u > 0.5) return layered(mix(PALETTE.red, PALETTE.capeLining, smoothstep(0.2, 1, v)), [PALETTE.gold, trim]);
    const scallop = 5.25 + 0.32 * Math.sin(Math.PI * at[0]);
    return layered(
      mix(PALETTE.capeDawn, PALETTE.capeDusk, smoothstep(0.1, 0.85, v)),
      [PALETTE.navy, smoothstep(-0.015, 0.015, at[1] - scallop)],
      [PALETTE.gold, stripe(at[1], scallop, 0.035)],
      [PALETTE.gold, sparkle(at, [0.5, 5.93], 0.26)],
      [PALETTE.linen, sparkle([Math.min(at[0], 1 - at[0]), at[1]], [0, 5.75], 0.15)],
      [PALETTE.white, sparkle(at, [0.5, 4.85], 0.24)],
      [PALETTE.gold, trim],
    );
  },
};
