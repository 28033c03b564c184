// Finds, for each tuned body, a kinematic one that spring joints tie it to: a union-find whose roots are kinematic
// wherever they can be.
import { Body } from "../body/Body";
import { List } from "../base/Buffer";
import { SpringJoint } from "../solvers/bullet/SpringJoint";

/** Sets the `anchor` of every body. Free slots hold null. */
export function findAnchors(bodies: List<Body | null>, joints: List<SpringJoint | null>): void {
  for (let id = 0; id < bodies.length; id++) {
    const body = bodies[id];
    if (body) body.anchor = body;
  }
  for (let id = 0; id < joints.length; id++) {
    const joint = joints[id];
    if (!joint) continue;
    const a = rootOf(joint.bodyA);
    const b = rootOf(joint.bodyB);
    if (b.isDynamic) b.anchor = a;
    else if (a.isDynamic) a.anchor = b;
  }
  for (let id = 0; id < bodies.length; id++) {
    const body = bodies[id];
    if (body) body.anchor = rootOf(body);
  }
}

function rootOf(body: Body): Body {
  for (; body.anchor != body; body = body.anchor) body.anchor = body.anchor.anchor;
  return body;
}
