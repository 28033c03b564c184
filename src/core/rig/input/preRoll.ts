import { addFloor } from "../../../rigid/Ground.js";
import type { SimulatedCloth } from "../../../solver/SimulatedCloth.js";
import { World } from "../../../solver/World.js";
import { WORD_BYTES } from "../../../wasm/Kernel.js";
import { ClothPreRoll, CommandKind } from "../../../wasm/records.generated.js";
import { Workspace } from "../../../wasm/Workspace.js";
import type { KernelRig } from "../KernelRig.js";
import { populate } from "../populate.js";
import { BODY, LINK_WORDS, type RigTable } from "../RigTable.js";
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
  const { def, roles, linkWords, pointer } = rig;
  const { channel, settings } = rig.world;
  const affordable = Math.min(MAX_STEPS, MAX_WORK / (def.bodyCount + def.jointCount));
  const steps = Math.floor(Math.min(Math.round(seconds / settings.timeStep), affordable));
  const hanging: number[] = [];
  for (let i = 0; i < linkWords.length; i += LINK_WORDS) if (roles[linkWords[i]] === "free") hanging.push(linkWords[i]);
  if (steps === 0 || hanging.length === 0 || !rig.corrections.permit("preRoll")) return;

  const kernel = channel.kernel.exports;
  const world = new World(channel, settings);
  const copies = add(world, loosened(def, hanging, rig.tolerances.preRollDamping));
  if (floorHeight > -Infinity) addFloor(world, floorHeight);
  addScenery(world);
  const queue = channel.queue.pointer;
  copies.forEach((copy, body) => kernel.placePreRollBody(pointer, queue, body, world.id, copy));
  if (rig.host) addAnchors(world, rig.host);
  for (let step = 0; step < steps; step++) {
    world.beginStep();
    if (step === 0) tuning.drivePreRoll(hanging, world.id, copies);
    world.finishStep(0);
  }
  hanging.forEach((body) => kernel.adoptPreRollBody(pointer, queue, body, world.id, copies[body]));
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
  const bodies = add(world, def.anchors());
  permanentAnchors.forEach((body, i) =>
    kernel.exports.placePreRollBody(pointer, world.channel.queue.pointer, body, world.id, bodies[i]),
  );
}

/** Adds a rig to the world of a pre-roll, and returns its bodies' ids. */
function add(world: World, table: RigTable): readonly number[] {
  return Workspace.use(world.channel.kernel, (space) => populate(world, table, space).bodies);
}

/** Returns a rig in which only these bodies have mass, and they have at least this damping. */
function loosened(table: RigTable, hanging: readonly number[], damping: number): RigTable {
  const copy = table.copyBodies();
  const rows = copy.bodyRows;
  for (let at = BODY.mass; at < rows.length; at += BODY.length) rows[at] = 0;
  for (let i = 0; i < hanging.length; i++) {
    const at = hanging[i] * BODY.length;
    rows[at + BODY.mass] = table.bodyRows[at + BODY.mass];
    rows[at + BODY.linearDamping] = Math.max(rows[at + BODY.linearDamping], damping);
    rows[at + BODY.angularDamping] = Math.max(rows[at + BODY.angularDamping], damping);
  }
  return copy;
}
