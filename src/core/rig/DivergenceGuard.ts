import type { World } from "../../solver/World.js";
import { WORD_BYTES } from "../../wasm/Kernel.js";
import { BodyResult, BodyState, Transform } from "../../wasm/records.generated.js";
import { type Link, playOf } from "./links.js";
import type { RigDef } from "./RigDef.js";
import type { Role } from "./roles.js";

/** Seconds from one look for flung bodies to the next. */
const LOOK_INTERVAL = 0.25;

/** A body is flung if it is further from its anchor than twice its joints allow, and this much more (units: 4 m). */
const FLUNG_MARGIN = 50;

const POSITION = BodyResult.offsets.state + BodyState.offsets.pose + Transform.offsets.position;

/** Simulated bodies that joints connect. Whatever throws one of them throws the others too. */
interface Chain {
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

/** Finds the chains of a rig that must go back to their animated pose. Bodies go by their index in the rig. */
export class DivergenceGuard {
  readonly #def: RigDef;
  readonly #world: World;
  /** The bodies' ids in the world. */
  readonly #ids: readonly number[];
  readonly #due: Chain[] = [];
  readonly #isAnyBeyond: (distance: number) => boolean;
  #findLeashes = (): readonly Leash[] => [];
  #sinceLook = 0;
  /** Most rigs never need these three. */
  #leashes: readonly Leash[] | undefined;
  #chains: readonly Chain[] | undefined;
  #byTag: ReadonlyMap<number | undefined, number> | undefined;

  /** @param isAnyBeyond A quick look for a body that is farther than this from its anchor. */
  constructor(def: RigDef, world: World, ids: readonly number[], isAnyBeyond: (distance: number) => boolean) {
    this.#isAnyBeyond = isAnyBeyond;
    this.#def = def;
    this.#world = world;
    this.#ids = ids;
  }

  get areDue(): boolean {
    return this.#due.length > 0;
  }

  /** Takes the way in which the bodies hang now. */
  watch(links: readonly Link[], roles: readonly Role[]): void {
    this.#leashes = undefined;
    this.#findLeashes = () => leashesOf(this.#def, links, roles);
  }

  /** Takes the solver's report of a rescue. Returns the body's name, if that is the first news of one of these chains. */
  hear(tag: number): string | undefined {
    this.#byTag ??= new Map(this.#ids.map((id, body) => [this.#world.bodies.get(id)?.tag, body]));
    const body = this.#byTag.get(tag);
    return body === undefined ? undefined : this.#note(body);
  }

  /** Now and then, searches the front buffer for flung bodies. Returns the name of one in each chain, if there are any. */
  look(elapsed: number): string[] | undefined {
    this.#sinceLook += elapsed;
    if (this.#sinceLook < LOOK_INTERVAL) return undefined;
    this.#sinceLook = 0;
    if (!this.#isAnyBeyond(FLUNG_MARGIN * this.#def.scale)) return undefined;
    this.#leashes ??= this.#findLeashes();
    const { floats } = this.#world.channel.kernel;
    const first = this.#world.resultAddress(0) + POSITION;
    let names: string[] | undefined;
    for (let i = 0; i < this.#leashes.length; i++) {
      const { body, anchor, length } = this.#leashes[i];
      const from = (first + this.#ids[anchor] * BodyResult.bytes) / WORD_BYTES;
      const to = (first + this.#ids[body] * BodyResult.bytes) / WORD_BYTES;
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) squared += (floats[to + axis] - floats[from + axis]) ** 2;
      const name = squared > length * length ? this.#note(body) : undefined;
      if (name !== undefined) (names ??= []).push(name);
    }
    return names;
  }

  /** The bodies that the caller must now put back. */
  take(): number[] {
    for (const chain of this.#due) chain.batch = this.#world.channel.openBatch;
    return this.#due.splice(0).flatMap(({ bodies }) => bodies);
  }

  #note(body: number): string | undefined {
    const chain = (this.#chains ??= findChains(this.#def))[body];
    if (chain.batch > this.#world.channel.frontBatch) return undefined;
    chain.batch = Infinity;
    this.#due.push(chain);
    return this.#def.bodies[body].name;
  }
}

function leashesOf(def: RigDef, links: readonly Link[], roles: readonly Role[]): Leash[] {
  const play = linearPlay(def);
  const leashes = new Map<number, Leash>();
  for (const { body, parent, joint, jointInParent } of links) {
    const above = leashes.get(parent) ?? { anchor: parent, length: FLUNG_MARGIN * def.scale };
    // A steered body goes wherever its bone is animated to.
    const span = roles[body] === "free" ? Math.hypot(...joint) + Math.hypot(...jointInParent) + play[body] : Infinity;
    leashes.set(body, { body, anchor: above.anchor, length: above.length + 2 * span });
  }
  return [...leashes.values()];
}

/** For each body, how far the loosest of its joints lets it slide. */
function linearPlay({ bodies, joints }: RigDef): number[] {
  const play = bodies.map(() => 0);
  for (const { a, b, joint } of joints) {
    const slide = playOf(joint);
    play[a] = Math.max(play[a], slide);
    play[b] = Math.max(play[b], slide);
  }
  return play;
}

/** The chain of each body. */
function findChains({ bodies, joints }: RigDef): Chain[] {
  const chains = bodies.map((_, body): Chain => ({ bodies: [body], batch: 0 }));
  for (const { a, b } of joints) {
    if (bodies[a].isAnchor || bodies[b].isAnchor || chains[a] === chains[b]) continue;
    const [shorter, longer] = [chains[a], chains[b]].sort((one, other) => one.bodies.length - other.bodies.length);
    for (const body of shorter.bodies) (chains[body] = longer).bodies.push(body);
  }
  return chains;
}
