import { addFloor } from "../../physics/actors/Ground.js";
import type { Channel } from "../../physics/Channel.js";
import { setTunedDynamic } from "../../physics/tuned.js";
import { World } from "../../physics/World.js";
import type { RigPointer } from "../../wasm/exports.generated.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import { findLinks } from "./links.js";
import { populate } from "./populate.js";
import type { RigDef } from "./RigDef.js";
import type { Role } from "./roles.js";

/** Bodies settle with at least this damping, at which a strand some units long falls without swinging back. */
const LEAST_DAMPING = 0.999;

/** Settling takes no more steps than this, nor more than the second figure in steps times bodies and joints. */
const MOST_STEPS = 600;
const MOST_WORK = 200_000;

/**
 * Queues the steps that let a rig's chains fall from the animated pose to where they hang. They run in a world that
 * lasts only that long, so that no time passes for anything that shares the rig's own.
 *
 * @param groundHeight In the world's coordinates.
 */
export function settle(
  rig: RigPointer,
  def: RigDef,
  roles: readonly Role[],
  channel: Channel,
  physics: PhysicsSettings,
  groundHeight: number | null,
): void {
  const affordable = Math.min(MOST_STEPS, MOST_WORK / (def.bodies.length + def.joints.length));
  const steps = Math.floor(Math.min(Math.round(physics.settlingTime / physics.fixedTimeStep), affordable));
  const hanging = new Set(findLinks(def, roles).flatMap(({ body }) => (roles[body] === "free" ? [body] : [])));
  if (steps === 0 || hanging.size === 0) return;

  const kernel = channel.kernel.exports;
  const world = new World(channel, physics.world);
  const doubles = populate(world, damped(def)).bodies;
  if (groundHeight !== null) addFloor(world, groundHeight);
  doubles.forEach((double, body) => {
    if (!hanging.has(body)) setTunedDynamic(world, double, false);
    kernel.placeDouble(rig, channel.queue.pointer, body, world.id, double);
  });
  for (let step = 0; step < steps; step++) {
    world.beginStep();
    world.finishStep(0);
  }
  for (const body of hanging) kernel.followDouble(rig, channel.queue.pointer, body, world.id, doubles[body]);
  world.dispose();
}

function damped(def: RigDef): RigDef {
  const bodies = def.bodies.map(({ body, ...rest }) => {
    const linearDamping = Math.max(body.linearDamping, LEAST_DAMPING);
    const angularDamping = Math.max(body.angularDamping, LEAST_DAMPING);
    return { ...rest, body: { ...body, linearDamping, angularDamping } };
  });
  return { ...def, bodies };
}
