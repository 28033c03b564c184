import type { PmxBodyDef, Vec3 } from "../../formats/index.js";
import { eulerAlong } from "../../math/rotation.js";
import { distance, mix, subtract } from "../../math/vector.js";
import * as at from "../landmarks.js";
import { onSide, SIDES, type Side } from "../sides.js";
import { Group, maskOf, SKIRT_MASK } from "./groups.js";

const UPPER: PmxBodyDef = { mode: 0, friction: 0, group: Group.upperBody, mask: maskOf(Group.hair, Group.longHair) };

export const LOWER_COLLIDER: PmxBodyDef = {
  ...UPPER,
  group: Group.lowerBody,
  mask: maskOf(Group.longHair, Group.skirtTop) | SKIRT_MASK,
};

/** The radii of the bodies below the waist. */
export type LowerRadii = Readonly<Record<"hips" | "thigh" | "shin", number>>;

/** Well wider than the skin, as cloth sags between the boxes that carry it. */
const PADDED: LowerRadii = { hips: 1.4, thigh: 1, shin: 0.85 };

/** Thinner than the skin, as in most published models, so that legs show through a skirt that rests on them. */
export const UNDER_THE_SKIN: LowerRadii = { hips: 0.9, thigh: 0.5, shin: 0.35 };

/** The capsule whose caps are centred on two points. */
export function capsule(top: Vec3, bottom: Vec3, radius: number): PmxBodyDef {
  return {
    shape: "capsule",
    size: [radius, distance(top, bottom)],
    position: mix(top, bottom, 0.5),
    rotation: eulerAlong(subtract(top, bottom)),
  };
}

/** The bodies that follow the skeleton. A bone's first body bears its name. */
export function colliders(radii: LowerRadii = PADDED): PmxBodyDef[] {
  return [
    { ...UPPER, bone: "頭", size: [1.7], position: at.SKULL_CENTER },
    { ...UPPER, name: "頬", bone: "頭", size: [1.4], position: [0, 16.75, -0.15] },
    { ...UPPER, bone: "首", ...capsule(at.HEAD, at.NECK, 0.45) },
    { ...UPPER, bone: "上半身2", shape: "box", size: [1.05, 0.8, 0.85], position: [0, 13.9, 0] },
    { ...UPPER, bone: "上半身", ...capsule(at.CHEST, at.WAIST, 1) },
    { ...LOWER_COLLIDER, bone: "下半身", ...capsule([0.35, 10.35, 0], [-0.35, 10.35, 0], radii.hips) },
    ...SIDES.flatMap((side) => limbColliders(side, radii)),
  ];
}

function limbColliders(side: Side, radii: LowerRadii): PmxBodyDef[] {
  const limb = (bone: string, top: Vec3, bottom: Vec3, radius: number): PmxBodyDef => ({
    bone: side.name + bone,
    ...capsule(onSide(side, top), onSide(side, bottom), radius),
  });
  const [elbow, wrist] = [at.alongArm(at.ELBOW_REACH), at.alongArm(at.WRIST_REACH)];
  return [
    { ...UPPER, ...limb("肩", at.COLLARBONE, at.SHOULDER, 0.45) },
    { ...UPPER, ...limb("腕", at.SHOULDER, elbow, 0.5) },
    { ...UPPER, ...limb("ひじ", elbow, wrist, 0.45) },
    { ...LOWER_COLLIDER, ...limb("足", at.HIP, at.KNEE, radii.thigh) },
    { ...LOWER_COLLIDER, ...limb("ひざ", at.KNEE, at.ANKLE, radii.shin) },
  ];
}
