import { type TunedParts, addSpringJoint, addTunedBody, addTunedCollider } from "../../physics/tuned.js";
import type { World } from "../../physics/World.js";
import type { RigDef } from "./RigDef.js";

/** Adds a rig's bodies, colliders and joints to a world. The bodies' ids are in the order of their definitions. */
export function populate(world: World, def: RigDef): TunedParts {
  const bodies = def.bodies.map(({ body }) => addTunedBody(world, body));
  return {
    bodies,
    colliders: def.bodies.flatMap(({ collider }, i) =>
      collider ? [addTunedCollider(world, bodies[i], collider)] : [],
    ),
    joints: def.joints.map(({ a, b, joint }) => addSpringJoint(world, bodies[a], bodies[b], joint)),
  };
}
