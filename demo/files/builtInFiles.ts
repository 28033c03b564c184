import { characterPmx, characterTextures, danceVmd } from "../../bench/scenes/index.js";

/** The project's own character and dance, generated as the files that someone might have dropped. */
export function builtInFiles(): File[] {
  return [
    new File([characterPmx({ cape: true })], "Yure.pmx"),
    new File([danceVmd()], "Yure's dance.vmd"),
    ...characterTextures({ cape: true }),
  ];
}
