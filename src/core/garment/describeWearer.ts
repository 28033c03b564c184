import type { WearerData } from "../../solver/ClothData.js";
import type { Rig } from "../rig/Rig.js";
import type { GarmentPlan } from "./planGarment.js";

/** A particle makes no more room than this (model units, 3 cm), so that a large bow does not hold things off the skirt. */
const MAX_ROOM = 0.375;

/** Returns the function that says what a garment's world must know of it, under the ids that the rig then has. */
export function describeWearer({ worn, swinging }: GarmentPlan, rig: Rig, pushesBodies: boolean): () => WearerData {
  const inWorld = (room: number): number => Math.min(room, MAX_ROOM) * rig.def.scale;
  const particles = worn.map(({ outward, height, depth }) => ({
    outward,
    height: inWorld(height),
    depth: inWorld(depth),
  }));
  const isReplaced = rig.def.bodies.map(({ isAnchor, bone }) => !isAnchor && swinging.has(bone));
  return () => ({
    wearer: rig.pointer,
    pushesBodies,
    particles,
    bodies: rig.parts.bodies.map((id, body) => ({ id, isReplaced: isReplaced[body] })),
  });
}
