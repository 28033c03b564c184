import type { Vec3 } from "../../support/tuples.js";
import type { RigDef } from "./RigDef.js";
import { type Role, followsBone } from "./roles.js";

/** How a simulated body hangs from the next one towards its anchor. See Link in the kernel. */
export interface Link {
  readonly body: number;
  readonly parent: number;
  readonly joint: Vec3;
  readonly jointInParent: Vec3;
  readonly lever: Vec3;
}

/** The bodies that joints tie to an anchor, each by its shortest way there. Parents come before their children. */
export function findLinks({ bodies, joints }: RigDef, roles: readonly Role[]): Link[] {
  const jointsOf = bodies.map((): number[] => []);
  joints.forEach(({ a, b }, index) => [a, b].forEach((body) => jointsOf[body].push(index)));
  const reached = new Set([...roles.keys()].filter((body) => followsBone(roles[body])));
  const links: Link[] = [];
  // The set grows as it is read.
  for (const parent of reached) {
    for (const index of jointsOf[parent]) {
      const { a, b, joint } = joints[index];
      const [body, { position }, above] =
        a === parent ? [b, joint.frameB, joint.frameA] : [a, joint.frameA, joint.frameB];
      const { mass, inertia } = bodies[body].body;
      if (reached.has(body) || mass === 0) continue;
      reached.add(body);
      const [x, y, z] = position;
      const reach = x * x + y * y + z * z + Math.max(...inertia) / mass;
      const share = reach > 0 ? -1 / reach : 0;
      links.push({
        body,
        parent,
        joint: position,
        jointInParent: above.position,
        lever: [x * share, y * share, z * share],
      });
    }
  }
  return links;
}
