import { WORD_BYTES } from "../../../wasm/Kernel.js";
import { BodyResult, BodyState, Transform } from "../../../wasm/records.generated.js";
import type { KernelRig } from "../KernelRig.js";
import type { RigDef } from "../RigDef.js";
import { JOINT, type RigTable } from "../RigTable.js";

const POSITION = BodyResult.offsets.state + BodyState.offsets.pose + Transform.offsets.position;

/** Simulated bodies that joints connect. Whatever throws one of them throws the others too. */
interface JointedGroup {
  readonly bodies: number[];
  /** The batch that put it back, or Infinity until one does. What earlier batches say of it is out of date. */
  batch: number;
}

/** How far a body may be from the anchor that it hangs from. */
interface Leash {
  readonly body: number;
  readonly anchor: number;
  readonly length: number;
}

/**
 * Finds the chains of a rig that have run away, and must go back to their animated pose: those that the solver has had
 * to stop, and those that are finite but out of all reach. Bodies go by their index in the rig.
 */
export class DivergenceGuard {
  readonly #rig: KernelRig;
  readonly #due: JointedGroup[] = [];
  #sinceCheck = 0;
  // Most rigs never run away, so these are made on first use.
  #leashes: readonly Leash[] | undefined;
  #groups: readonly JointedGroup[] | undefined;
  #bodiesByTag: ReadonlyMap<number | undefined, number> | undefined;

  constructor(rig: KernelRig) {
    this.#rig = rig;
  }

  get hasDueBodies(): boolean {
    return this.#due.length > 0;
  }

  /** Call it after the rig's roles have changed. */
  followRoles(): void {
    this.#leashes = undefined;
  }

  /** Forgets all that it has seen, because the rig has been restored. */
  reset(): void {
    this.#due.length = this.#sinceCheck = 0;
    this.#groups = this.#bodiesByTag = undefined;
  }

  /** Takes the solver's report of a rescue. Returns the body's name, if it is the first report about one of these chains. */
  takeRescue(tag: number): string | undefined {
    const { world, parts } = this.#rig;
    this.#bodiesByTag ??= new Map(parts.bodies.map((id, body) => [world.bodies.get(id)?.tag, body]));
    const body = this.#bodiesByTag.get(tag);
    return body === undefined ? undefined : this.#markGroup(body);
  }

  /** Now and then, searches the front buffer for bodies out of reach. Returns the name of one in each chain, if any. */
  check(elapsed: number): string[] | undefined {
    const { kernel, pointer, world, parts, tolerances } = this.#rig;
    this.#sinceCheck += elapsed;
    if (this.#sinceCheck < tolerances.divergenceCheckInterval) return undefined;
    this.#sinceCheck = 0;
    const front = world.channel.front.pointer;
    if (!kernel.exports.hasDistantBodies(pointer, front, tolerances.divergenceMargin)) return undefined;
    this.#leashes ??= leashesOf(this.#rig);
    const { floats } = kernel;
    const first = world.resultAddress(0) + POSITION;
    let names: string[] | undefined;
    for (let i = 0; i < this.#leashes.length; i++) {
      const { body, anchor, length } = this.#leashes[i];
      const from = (first + parts.bodies[anchor] * BodyResult.bytes) / WORD_BYTES;
      const to = (first + parts.bodies[body] * BodyResult.bytes) / WORD_BYTES;
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) squared += (floats[to + axis] - floats[from + axis]) ** 2;
      const name = squared > length * length ? this.#markGroup(body) : undefined;
      if (name !== undefined) (names ??= []).push(name);
    }
    return names;
  }

  /** The bodies that the caller must now put back. */
  takeDueBodies(): number[] {
    for (const group of this.#due) group.batch = this.#rig.world.channel.openBatch;
    return this.#due.splice(0).flatMap(({ bodies }) => bodies);
  }

  #markGroup(body: number): string | undefined {
    const { def, world, corrections } = this.#rig;
    const group = (this.#groups ??= findGroups(def))[body];
    if (group.batch > world.channel.frontBatch || !corrections.permit("divergenceGuard")) return undefined;
    group.batch = Infinity;
    this.#due.push(group);
    return def.bodies[body].name;
  }
}

function leashesOf({ def, linkWords, roles, tolerances }: KernelRig): Leash[] {
  const play = linearPlay(def);
  const leashes = new Map<number, Leash>();
  for (const { body, parent, joint, jointInParent } of def.readLinks(linkWords)) {
    const above = leashes.get(parent) ?? { anchor: parent, length: tolerances.divergenceMargin };
    // A steered body goes wherever its bone is animated to.
    const span = roles[body] === "free" ? Math.hypot(...joint) + Math.hypot(...jointInParent) + play[body] : Infinity;
    leashes.set(body, { body, anchor: above.anchor, length: above.length + 2 * span });
  }
  return [...leashes.values()];
}

/** For each body, how far the loosest of its joints lets it slide. */
function linearPlay({ bodyCount, jointRows: rows }: RigTable): Float64Array {
  const play = new Float64Array(bodyCount);
  for (let at = 0; at < rows.length; at += JOINT.length) {
    const a = rows[at + JOINT.a];
    const b = rows[at + JOINT.b];
    play[a] = Math.max(play[a], rows[at + JOINT.play]);
    play[b] = Math.max(play[b], rows[at + JOINT.play]);
  }
  return play;
}

/** The group of each body. */
function findGroups({ bodies, joints }: RigDef): JointedGroup[] {
  const groups = bodies.map((_, body): JointedGroup => ({ bodies: [body], batch: 0 }));
  for (const { a, b } of joints) {
    if (bodies[a].isAnchor || bodies[b].isAnchor || groups[a] === groups[b]) continue;
    const [shorter, longer] = [groups[a], groups[b]].sort((one, other) => one.bodies.length - other.bodies.length);
    for (const body of shorter.bodies) (groups[body] = longer).bodies.push(body);
  }
  return groups;
}
