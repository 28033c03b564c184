import type { PmxMaterialDef, Vec3 } from "../../formats/index.js";
import { writeBmp } from "../../formats/writeBmp.js";
import {
  CAPE,
  COLLAR,
  EYE_WHITE,
  FACE,
  FRILL,
  HAIR,
  IRIS,
  MOUTH,
  SKIRT,
  toonRamp,
  type Painting,
} from "./paintings.js";
import { PALETTE, SHADES } from "./palette.js";

const OUTLINE_SIZE = 0.7;

interface Look {
  fill: Vec3 | Painting;
  /** Default: none, which keeps the face free of hard shadows. */
  shade?: keyof typeof SHADES;
  outline?: Vec3;
  opacity?: number;
  doubleSided?: boolean;
}

const LOOKS = {
  face: { fill: FACE, outline: PALETTE.skinLine },
  eyeWhite: { fill: EYE_WHITE },
  iris: { fill: IRIS },
  lash: { fill: PALETTE.lash, doubleSided: true },
  brow: { fill: PALETTE.brow },
  lip: { fill: PALETTE.lip },
  mouth: { fill: MOUTH },
  neck: { fill: PALETTE.skinShadow, outline: PALETTE.skinLine },
  skin: { fill: PALETTE.skin, shade: "warm", outline: PALETTE.skinLine },
  hair: { fill: HAIR, shade: "rose", outline: PALETTE.hairLine },
  underHair: { fill: PALETTE.hairShadow, shade: "rose", doubleSided: true },
  linen: { fill: PALETTE.linen, shade: "cool", outline: PALETTE.linenLine },
  frill: { fill: FRILL, shade: "cool", outline: PALETTE.linenLine, doubleSided: true },
  navy: { fill: PALETTE.navy, shade: "cool", outline: PALETTE.navyLine },
  collar: { fill: COLLAR, shade: "cool", outline: PALETTE.navyLine, doubleSided: true },
  skirt: { fill: SKIRT, shade: "cool", outline: PALETTE.navyLine, doubleSided: true },
  ribbon: { fill: PALETTE.red, shade: "rose", outline: PALETTE.redLine },
  gold: { fill: PALETTE.gold, shade: "warm" },
  leather: { fill: PALETTE.leather, shade: "cool", outline: PALETTE.leatherLine },
  cape: { fill: CAPE, shade: "rose", outline: PALETTE.linenLine },
  flush: { fill: PALETTE.flush, opacity: 0 },
} satisfies Record<string, Look>;

export type MaterialName = keyof typeof LOOKS;

const looks = (): [MaterialName, Look][] => Object.entries(LOOKS) as [MaterialName, Look][];
const texturePath = (material: string): string => `${material}.bmp`;
const toonPath = (shade: string): string => `toon-${shade}.bmp`;

export function materials(indices: ReadonlyMap<MaterialName, readonly number[]>): PmxMaterialDef[] {
  const worn = looks().filter(([name]) => indices.has(name));
  return worn.map(([name, { fill, shade = "none", outline, opacity = 1, doubleSided = false }]) => ({
    name,
    englishName: name,
    indices: indices.get(name) ?? [],
    diffuse: [...("paint" in fill ? PALETTE.white : fill), opacity],
    toon: toonPath(shade),
    doubleSided,
    ...("paint" in fill && { texture: texturePath(name) }),
    ...(outline && { edge: { color: [...outline, 1], size: OUTLINE_SIZE } }),
  }));
}

/** The textures and toon ramps of the character and the gown, for the PMX loader's `referenceFiles` option. */
export function characterTextures({ cape = false }: { cape?: boolean } = {}): File[] {
  const worn = looks().filter(([name]) => cape || name !== "cape");
  return [
    ...worn.flatMap(([name, { fill }]) => ("paint" in fill ? [imageFile(texturePath(name), fill)] : [])),
    ...Object.entries(SHADES).map(([name, shade]) => imageFile(toonPath(name), toonRamp(shade))),
  ];
}

function imageFile(path: string, { size, paint }: Painting): File {
  const file = new File([writeBmp(size, paint)], path, { type: "image/bmp" });
  // The loader finds files by this property, which only a folder picker sets.
  return Object.defineProperty(file, "webkitRelativePath", { value: path });
}
