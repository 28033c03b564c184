import { addFloor } from "../../rigid/Ground.js";
import type { Channel } from "../../solver/Channel.js";
import { setBulletBodyDynamic } from "../../solver/bulletBodies.js";
import { World } from "../../solver/World.js";
import type { RigPointer } from "../../wasm/exports.generated.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import { findLinks } from "./links.js";
import { populate } from "./populate.js";
import type { RigDef } from "./RigDef.js";
import type { Role } from "./roles.js";

/** Bodies settle with at least this damping, at which a strand some units long falls without swinging back. */
const MIN_DAMPING = 0.999;

/** Settling takes no more steps than this, nor more than the second figure in steps times bodies and joints. */
const MAX_STEPS = 600;
const MAX_WORK = 200_000;

/**
 * Queues the steps that let a rig's chains fall from the animated pose to where they hang. They run in a world that
 * lasts only that long, so that no time passes for anything that shares the rig's own.
 *
 * @param groundHeight In the world's coordinates.
 */
export function preRoll(
  rig: RigPointer,
  def: RigDef,
  roles: readonly Role[],
  channel: Channel,
  physics: PhysicsSettings,
  groundHeight: number | null,
): void {
  const affordable = Math.min(MAX_STEPS, MAX_WORK / (def.bodies.length + def.joints.length));
  const steps = Math.floor(Math.min(Math.round(physics.settlingTime / physics.fixedTimeStep), affordable));
  const hanging = new Set(findLinks(def, roles).flatMap(({ body }) => (roles[body] === "free" ? [body] : [])));
  if (steps === 0 || hanging.size === 0) return;

  const kernel = channel.kernel.exports;
  const world = new World(channel, physics.world);
  const doubles = populate(world, damped(def)).bodies;
  if (groundHeight !== null) addFloor(world, groundHeight);
  doubles.forEach((double, body) => {
    if (!hanging.has(body)) setBulletBodyDynamic(world, double, false);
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
    const linearDamping = Math.max(body.linearDamping, MIN_DAMPING);
    const angularDamping = Math.max(body.angularDamping, MIN_DAMPING);
    return { ...rest, body: { ...body, linearDamping, angularDamping } };
  });
  return { ...def, bodies };
}
