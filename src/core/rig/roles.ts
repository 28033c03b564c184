import type { Hierarchy } from "../skeleton/Hierarchy.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import type { RigDef } from "./RigDef.js";

/**
 * - `anchor`: follows its bone, as its file says.
 * - `free`: is simulated, as its file says.
 * - `held`: switched off, and follows its bone.
 * - `steered`: switched off below a body that still swings. It stays dynamic and is steered to its animated pose.
 */
export type Role = "anchor" | "held" | "steered" | "free";

export const NO_BODY = -1;

export function followsBone(role: Role): boolean {
  return role === "anchor" || role === "held";
}

/** Whether a body with this role is not switched off. */
export function isAsInFile(role: Role): boolean {
  return role === "anchor" || role === "free";
}

/** @param states One for each body; 0 switches it off. */
export function assignRoles({ bodies }: RigDef, hierarchy: Hierarchy, states: Uint8Array): Role[] {
  const firstBodyOn = new Map(bodies.map(({ bone }, i) => [bone, i] as const).reverse());
  const isOff = (body: number | undefined): boolean =>
    body !== undefined && !bodies[body].isAnchor && states[body] === 0;
  const findSupport = hierarchy.searchUp((bone) => !isOff(firstBodyOn.get(bone)));
  return bodies.map(({ isAnchor, bone }, body) => {
    if (isAnchor) return "anchor";
    if (!isOff(body)) return "free";
    const above = findSupport(hierarchy.parentOf(bone));
    const support = above === NO_BONE ? undefined : firstBodyOn.get(above);
    return support === undefined || bodies[support].isAnchor ? "held" : "steered";
  });
}
