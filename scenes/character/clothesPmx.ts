// The character in clothes that are hard to simulate as cloth, each in a way that published models are.
import { writePmx } from "../formats/index.js";
import { describeFigure, type Outfit } from "./describeFigure.js";
import { addLayeredSkirt } from "./parts/layeredSkirt.js";
import { addRobe } from "./parts/robe.js";
import { addTailcoat } from "./parts/tailcoat.js";
import { UNDER_THE_SKIN } from "./rig/colliders.js";

function dressedPmx(name: string, englishName: string, dress: Outfit["dress"]): Uint8Array<ArrayBuffer> {
  return writePmx(describeFigure({ name, englishName, dress, hairDetail: 1, lowerRadii: UNDER_THE_SKIN }));
}

/**
 * The character in a skirt of three close sheets, with loose bows and buckles. The skirt has about this many vertices,
 * and its shape and its rig do not depend on them.
 */
export function layeredSkirtPmx(vertices: number = 1500): Uint8Array<ArrayBuffer> {
  if (!(vertices >= 500 && vertices <= 50_000))
    throw new RangeError(`A layered skirt has from 500 to 50,000 vertices, not ${vertices}`);
  return dressedPmx("ゆれ（重ねスカート）", "Yure in a layered skirt", (figure) => addLayeredSkirt(figure, vertices));
}

/** The character in a long, narrow robe, so coarse that a shin fits between its vertices. */
export function robePmx(): Uint8Array<ArrayBuffer> {
  return dressedPmx("ゆれ（着物）", "Yure in a robe", addRobe);
}

/** The character in a coat with tails, over trousers that are far wider than the bodies of her legs. */
export function tailcoatPmx(): Uint8Array<ArrayBuffer> {
  return dressedPmx("ゆれ（燕尾服）", "Yure in a tailcoat", addTailcoat);
}
