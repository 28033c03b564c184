import type { BulletJointDef } from "../../solver/bulletDefs.js";
import { dot, scale } from "../../support/algebra.js";
import type { Vec3 } from "../../support/tuples.js";
import type { RigDef, RigJointDef } from "./RigDef.js";
import { type Role, followsBone } from "./roles.js";

/** How a simulated body hangs from the next one towards its anchor. See Link in the kernel. */
export interface Link {
  readonly body: number;
  readonly parent: number;
  readonly joint: Vec3;
  readonly jointInParent: Vec3;
  readonly lever: Vec3;
  readonly play: number;
}

/** How far a joint lets its sides slide apart. */
export function playOf({ linear: { lower, upper } }: BulletJointDef): number {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++)
    squared += lower[axis] > upper[axis] ? Infinity : Math.max(-lower[axis], upper[axis]) ** 2;
  return Math.sqrt(squared);
}

/** The bodies that joints tie to an anchor, each by its shortest way there. Parents come before their children. */
export function findLinks({ bodies, joints }: RigDef, roles: readonly Role[]): Link[] {
  const jointsOf = bodies.map((): RigJointDef[] => []);
  joints.forEach((joint) => (jointsOf[joint.a].push(joint), jointsOf[joint.b].push(joint)));
  const reached = new Set<number>();
  roles.forEach((role, body) => followsBone(role) && reached.add(body));
  const links: Link[] = [];
  // The set grows as it is read.
  reached.forEach((parent) =>
    jointsOf[parent].forEach(({ a, b, joint }) => {
      const body = a === parent ? b : a;
      const { mass, inertia } = bodies[body].body;
      if (mass === 0 || reached.has(body)) return;
      reached.add(body);
      const { position } = a === parent ? joint.frameB : joint.frameA;
      const jointInParent = (a === parent ? joint.frameA : joint.frameB).position;
      const reach = dot(position, position) + Math.max(inertia[0], inertia[1], inertia[2]) / mass;
      const lever = scale(position, reach > 0 ? -1 / reach : 0);
      links.push({ body, parent, joint: position, jointInParent, lever, play: playOf(joint) });
    }),
  );
  return links;
}
