import type { Contents, World } from "../../physics/World.js";
import type { RigDef } from "./RigDef.js";

/** Adds a rig's bodies, colliders and joints to a world. The bodies' ids are in the order of their definitions. */
export function populate(world: World, def: RigDef): Contents {
  const bodies = def.bodies.map(({ body }) => world.addBody(body));
  return {
    bodies,
    colliders: def.bodies.flatMap(({ collider }, i) => (collider ? [world.addCollider(bodies[i], collider)] : [])),
    joints: def.joints.map(({ a, b, joint }) => world.addJoint(bodies[a], bodies[b], joint)),
  };
}
