import { type BulletParts, addSpringJoint, addBulletBody, addBulletCollider } from "../../solver/bulletBodies.js";
import type { World } from "../../solver/World.js";
import type { RigDef } from "./RigDef.js";

/** Adds a rig's bodies, colliders and joints to a world. The bodies' ids are in the order of their definitions. */
export function populate(world: World, def: RigDef): BulletParts {
  const bodies = def.bodies.map(({ body }) => addBulletBody(world, body));
  return {
    bodies,
    colliders: def.bodies.flatMap(({ collider }, i) =>
      collider ? [addBulletCollider(world, bodies[i], collider)] : [],
    ),
    joints: def.joints.map(({ a, b, joint }) => addSpringJoint(world, bodies[a], bodies[b], joint)),
  };
}
