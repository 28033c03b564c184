// Capsules and spheres against each other, from the closest points of their core segments
// (Ericson, Real-Time Collision Detection, 5.1.9). A sphere is a segment of no length.
import { EPSILON, one, splat } from "../../../math/floats";
import { Vec3x4 } from "../../../math/Vec3x4";
import { Shape } from "../../../geometry/Solid";
import { CROSSED_DISTANCE, ColliderQuad } from "./ColliderQuad";
import { ContactSet } from "./ContactSet";
import { PairList } from "./PairList";

export function collideRoundPairs(pairs: PairList, contacts: ContactSet, keepsSphereContacts: bool): void {
  for (let i = 0; i < pairs.count; i += 4) {
    const a = pairs.first.quad<ColliderQuad>(i);
    const b = pairs.second.quad<ColliderQuad>(i);
    const sizeA = a.size;
    const sizeB = b.size;
    const axisA = a.axis(1);
    const axisB = b.axis(1);
    const centerA = a.center;
    const between = b.center - centerA;

    const cosine = axisA.dot(axisB);
    const alongA = axisA.dot(between);
    const alongB = axisB.dot(between);
    const sineSquared = one() - cosine * cosine;
    const onLineA = ((alongA - alongB * cosine) / sineSquared) & (sineSquared > splat(EPSILON));
    const onB = (onLineA.clamp(-sizeA.y, sizeA.y) * cosine - alongB).clamp(-sizeB.y, sizeB.y);
    const onA = (onB * cosine + alongA).clamp(-sizeA.y, sizeA.y);
    const gap = between + axisB * onB - axisA * onA;

    const length = gap.lengthSquared().sqrt();
    const distance = length - sizeA.w - sizeB.w;
    let lanes = (distance < a.breakingThreshold.min(b.breakingThreshold)).bits() & pairs.realLanes(i);
    if (!lanes) continue;

    const normal = gap * (one() / length);
    const crossed = length < splat(CROSSED_DISTANCE);
    if (crossed.any()) {
      // Cores that cross part at right angles to both.
      const across = Vec3x4.choose(sineSquared > splat(CROSSED_DISTANCE), axisA.cross(axisB).normalized(), a.axis(0));
      normal.set(Vec3x4.choose(crossed, across, normal));
    }
    const surfaceA = centerA + axisA * onA + normal * sizeA.w;
    for (; lanes; lanes &= lanes - 1) {
      const lane = ctz(lanes);
      const first = pairs.first[i + lane];
      const second = pairs.second[i + lane];
      // As in Bullet, two spheres gain a point only in overlap.
      const areSpheres = first.shape == Shape.Sphere && second.shape == Shape.Sphere;
      if (!areSpheres || keepsSphereContacts) contacts.open(first, second);
      else contacts.openEmpty(first, second);
      if (!areSpheres || distance.lane(lane) <= 0)
        contacts.add(surfaceA.lane(lane), normal.lane(lane), distance.lane(lane));
      contacts.close();
    }
  }
}
