import { addFloor } from "../../../rigid/Ground.js";
import { setBulletBodyDynamic } from "../../../solver/bulletBodies.js";
import type { SimulatedCloth } from "../../../solver/SimulatedCloth.js";
import { World } from "../../../solver/World.js";
import { WORD_BYTES } from "../../../wasm/Kernel.js";
import { ClothPreRoll, CommandKind } from "../../../wasm/records.generated.js";
import type { KernelRig } from "../KernelRig.js";
import { populate } from "../populate.js";
import type { RigDef } from "../RigDef.js";
import type { RigTuning } from "../tuning/RigTuning.js";
import type { WorldFrame } from "../WorldFrame.js";

/** A pre-roll takes no more steps than this, nor more than the second figure in steps times bodies and joints. */
const MAX_STEPS = 600;
const MAX_WORK = 200_000;

/** Cloth has no long swings to die down, and gets this share of the time. Its steps times particles have this bound. */
const CLOTH_TIME_SHARE = 0.5;
const MAX_CLOTH_WORK = 50_000;

/**
 * Queues the steps that let a rig's chains fall from the animated pose to where they hang. They run on copies of the
 * bodies, in a world that lasts only that long, so that no time passes for anything that shares the rig's own.
 */
export function preRoll(
  rig: KernelRig,
  tuning: RigTuning,
  { settlingTime: seconds, floorHeight, addScenery }: WorldFrame,
): void {
  const { def, roles, links, pointer } = rig;
  const { channel, settings } = rig.world;
  const affordable = Math.min(MAX_STEPS, MAX_WORK / (def.bodies.length + def.joints.length));
  const steps = Math.floor(Math.min(Math.round(seconds / settings.timeStep), affordable));
  const hanging = new Set(links.flatMap(({ body }) => (roles[body] === "free" ? [body] : [])));
  if (steps === 0 || hanging.size === 0 || !rig.corrections.permit("preRoll")) return;

  const kernel = channel.kernel.exports;
  const world = new World(channel, settings);
  const copies = populate(world, damped(def, rig.tolerances.preRollDamping)).bodies;
  if (floorHeight > -Infinity) addFloor(world, floorHeight);
  addScenery(world);
  copies.forEach((copy, body) => {
    if (!hanging.has(body)) setBulletBodyDynamic(world, copy, false);
    kernel.placePreRollBody(pointer, channel.queue.pointer, body, world.id, copy);
  });
  if (rig.host) addAnchors(world, rig.host);
  for (let step = 0; step < steps; step++) {
    world.beginStep();
    if (step === 0) for (const body of hanging) tuning.drivePreRoll(body, world.id, copies[body]);
    world.finishStep(0);
  }
  for (const body of hanging) kernel.adoptPreRollBody(pointer, channel.queue.pointer, body, world.id, copies[body]);
  world.dispose();
}

/** Queues the steps that let a rig's garments, which have just been put on the skin, fall to where they hang. */
export function preRollCloths(rig: KernelRig, cloths: readonly SimulatedCloth[], seconds: number): void {
  const { world, tolerances } = rig;
  const particles = cloths.reduce((sum, { particleCount }) => sum + particleCount, 0);
  const wanted = Math.round((CLOTH_TIME_SHARE * seconds) / world.settings.timeStep);
  const steps = Math.floor(Math.min(wanted, MAX_STEPS, MAX_CLOTH_WORK / particles));
  if (steps === 0 || !rig.corrections.permit("preRoll")) return;
  const head = { steps, damping: tolerances.clothPreRollDamping, count: cloths.length };
  const address = world.write(CommandKind.PreRollCloths, 0, ClothPreRoll, head, cloths.length * WORD_BYTES);
  world.channel.kernel.words.set(
    cloths.map(({ id }) => id),
    address / WORD_BYTES,
  );
}

/** Adds the anchors of a model's own rig, on which the chains of an added one come to rest. */
function addAnchors(world: World, { def, permanentAnchors, kernel, pointer }: KernelRig): void {
  const { bodies } = populate(world, { ...def, bodies: permanentAnchors.map((body) => def.bodies[body]), joints: [] });
  permanentAnchors.forEach((body, i) =>
    kernel.exports.placePreRollBody(pointer, world.channel.queue.pointer, body, world.id, bodies[i]),
  );
}

function damped(def: RigDef, least: number): RigDef {
  const bodies = def.bodies.map(({ body, ...rest }) => {
    const linearDamping = Math.max(body.linearDamping, least);
    const angularDamping = Math.max(body.angularDamping, least);
    return { ...rest, body: { ...body, linearDamping, angularDamping } };
  });
  return { ...def, bodies };
}
