// The measurements from which src/core/garment/body describes the body under a garment.
import { List, Records } from "../../../base/Buffer";
import { highest, inverseOrZero, one, splat, zero } from "../../../math/floats";
import { TaperedCapsule } from "../../../math/TaperedCapsule";
import { Transform } from "../../../math/Transform";
import { Vec3, Vec4, dot, lengthSquared, normalize, vec3, xyzOnly } from "../../../math/vec3";
import { Positions } from "../../../mesh/Positions";
import { carveRelief } from "./carveRelief";
import { fitCapsule } from "./fitCapsule";
import { Cloud } from "./skinClouds";

/** In `facingAwayFrom`, cloth counts for less and less beyond this distance from the capsule (model units). */
const NEAR: f32 = 1;

/** A particle at rest, in model space. */
@shared
@unmanaged
export class ClothPoint {
  position: Vec3;
  outward: Vec3;
}

/** Adds two capsules, one through a cloud and one that holds it, and fills `insets` with the relief of the second. */
export function fitSkin(cloud: Cloud, reliefSize: i32, capsules: Records<TaperedCapsule>, insets: List<f32>): void {
  capsules.resize(2);
  capsules[0].set(fitCapsule(cloud));
  capsules[1].set(capsules[0]);
  carveRelief(capsules[1], cloud, reliefSize, insets);
}

/** The mean cosine by which the cloth around the first of these capsules faces away from it. */
export function facingAwayFrom(capsules: Records<TaperedCapsule>, cloth: Records<ClothPoint>): f32 {
  let sum: f32 = 0;
  let total: f32 = 0;
  for (let i = 0; i < cloth.length; i++) {
    const away = awayFrom(capsules[0], cloth[i].position);
    const distance = NEAR + max<f32>(0, away.w());
    const weight = <f32>1 / (distance * distance * distance * distance);
    sum += weight * dot(away, cloth[i].outward).x();
    total += weight;
  }
  return sum / total;
}

export function isInCapsules(capsules: Records<TaperedCapsule>, x: f32, y: f32, z: f32): bool {
  for (let i = 0; i < capsules.length; i++) if (awayFrom(capsules[i], vec3(x, y, z)).w() < 0) return true;
  return false;
}

/** The unit direction from a capsule's axis to a point, and in the fourth lane the gap from its surface. */
function awayFrom(capsule: TaperedCapsule, point: Vec3): Vec4 {
  const axis = capsule.b - capsule.a;
  const share = (dot(point - capsule.a, axis) * inverseOrZero(dot(axis, axis))).clamp(zero(), one());
  const sphere = capsule.a + axis * share;
  return normalize(point - sphere).withW(splat(sqrt(lengthSquared(point - sphere)) - sphere.w()));
}

/** A box about the origin of its pose. */
@shared
@unmanaged
export class PosedBox {
  pose: Transform;
  half: Vec3;
}

/** The least distance of any of the points from the first of these boxes. It is negative inside. */
export function clearanceOf(boxes: Records<PosedBox>, points: Positions): f32 {
  let least = <f32>Infinity;
  for (let i = 0; i < points.count; i++) {
    const beyond = boxes[0].pose.localPoint(points.at(i)).abs() - boxes[0].half;
    least = min(least, sqrt(lengthSquared(beyond.max(zero()))) + min<f32>(0, highest(xyzOnly(beyond)).x()));
  }
  return least;
}
