import { characterPmx, characterTextures, danceVmd, gownPmx } from "../../scenes/index.js";

/** The project's own character and dance, generated as the files that someone might have dropped. */
export function builtInFiles(): { opening: File[]; spare: File[] } {
  const textures = characterTextures({ cape: true });
  return {
    opening: [
      new File([characterPmx({ cape: true })], "Yure.pmx"),
      new File([danceVmd()], "Yure's dance.vmd"),
      ...textures,
    ],
    // As heavy as recent models are, so that the two runtimes lie far apart.
    spare: [new File([gownPmx()], "Yure in a gown.pmx"), ...textures],
  };
}
