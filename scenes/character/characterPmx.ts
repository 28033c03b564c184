import { writePmx, type PmxDef } from "../formats/index.js";
import { loft } from "../modelling/shapes.js";
import { describeFigure } from "./describeFigure.js";
import { addSkirt, type SkirtDef } from "./parts/skirt.js";

const KNEE_LENGTH_SKIRT: SkirtDef = {
  solid: loft([
    [6.6, 3.35, 3.15, 0],
    [8.5, 2.8, 2.55, 0],
    [10.3, 2.1, 1.82, 0],
    [11.3, 1.55, 1.3, 0],
    [12.05, 0.98, 0.8, 0],
  ]),
  foldDepth: 0.28,
  lattice: {
    columns: 16,
    rows: 4,
    top: 11.3,
    bottom: 6.6,
    fill: 1,
    selfColliding: false,
    halfThickness: 0.1,
    mass: [1.2, 0.4],
    damping: 0.95,
    droopDegrees: 0,
    downSpring: 60,
    acrossSpring: 0,
  },
};

export interface CharacterOptions {
  /** Adds the material "cape", which has no bones of its own and is meant to become cloth. */
  cape?: boolean;
}

/** The character as a description, for a test to alter before `writePmx`. */
export function characterDef({ cape = false }: CharacterOptions = {}): PmxDef {
  return describeFigure({
    name: "ゆれ",
    englishName: "Yure",
    dress: (figure) => addSkirt(figure, KNEE_LENGTH_SKIRT),
    hairDetail: 1,
    cape,
  });
}

/** The project's own character, with a rig of the size and style of a typical MMD model's. */
export function characterPmx(options?: CharacterOptions): Uint8Array<ArrayBuffer> {
  return writePmx(characterDef(options));
}
