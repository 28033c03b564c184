export type * from "./PmxDef.js";
export type { Vec2, Vec3, Vec4 } from "./tuples.js";
export type * from "./VmdDef.js";
export { type PmdDef, writePmd } from "./writePmd.js";
export { writePmx } from "./writePmx.js";
export { writeVmd } from "./writeVmd.js";
