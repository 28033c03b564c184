export { characterDef, characterPmx } from "./character/characterPmx.js";
export { layeredSkirtPmx, robePmx, tailcoatPmx } from "./character/clothesPmx.js";
export { gownDef, gownPmx } from "./character/gownPmx.js";
export { characterTextures } from "./character/looks/materials.js";
export { DANCE_FRAMES, danceVmd } from "./dance/danceVmd.js";
export * from "./formats/index.js";
