/** Queues the commands that define and remove one kind of thing. */
export interface SlotCommands<Def> {
  define(id: number, def: Def): void;
  /** Queues a removal. `isUnused` says that the thing was made in the present generation. */
  remove(id: number, isUnused: boolean): void;
  /** A number that changes whenever the solver may have come to depend on all that has been made. */
  generation(): number;
}

/** Stands for the definitions of things that were added together, until one of them is needed. */
class Unread<Def> {
  readonly ids: readonly number[];
  readonly read: () => readonly Def[];

  constructor(ids: readonly number[], read: () => readonly Def[]) {
    this.ids = ids;
    this.read = read;
  }
}

/**
 * A world's things of one kind, by id. It keeps their definitions, from which the world can be built again.
 * A new thing takes the lowest free id, so ids follow from what is there and not from how it came to be.
 */
export class Slots<Def> {
  readonly #plural: string;
  readonly #capacity: number;
  readonly #commands: SlotCommands<Def>;
  readonly #defs: (Def | Unread<Def> | undefined)[] = [];
  /** The generation in which each thing was made. */
  readonly #createdIn: number[] = [];
  #count = 0;
  /** No id below this one is free. */
  #searchStart = 0;

  constructor(plural: string, capacity: number, commands: SlotCommands<Def>) {
    this.#plural = plural;
    this.#capacity = capacity;
    this.#commands = commands;
  }

  /** One more than the largest id ever taken. */
  get size(): number {
    return this.#defs.length;
  }

  get count(): number {
    return this.#count;
  }

  get(id: number): Def | undefined {
    const defs = this.#defs;
    const unread = defs[id];
    if (!(unread instanceof Unread)) return unread;
    const { ids } = unread;
    unread.read().forEach((def, i) => defs[ids[i]] === unread && (defs[ids[i]] = def));
    return defs[id] as Def;
  }

  /** Whether a thing could still be taken out of the queue, with every command about it. */
  isUnused(id: number): boolean {
    return this.#createdIn[id] === this.#commands.generation();
  }

  /** Throws unless this many more would fit. */
  checkRoom(count: number): void {
    if (this.#count + count <= this.#capacity) return;
    throw new RangeError(
      `A world may hold ${this.#capacity} ${this.#plural}, and this would make ${this.#count + count}.`,
    );
  }

  /** The id that `add` would take. */
  get freeId(): number {
    while (this.#defs[this.#searchStart] !== undefined) this.#searchStart++;
    return this.#searchStart;
  }

  add(def: Def): number {
    this.checkRoom(1);
    const id = this.freeId;
    this.set(id, def);
    return id;
  }

  /**
   * Takes the ids for things whose commands the caller queues itself.
   *
   * @param read Returns their definitions, in the same order. It is called once at most.
   */
  addQueued(count: number, read: () => readonly Def[]): number[] {
    this.checkRoom(count);
    const ids: number[] = [];
    const unread = new Unread(ids, read);
    const defs = this.#defs;
    const createdIn = this.#createdIn;
    const generation = this.#commands.generation();
    let id = this.#searchStart;
    for (; ids.length < count; id++) {
      if (defs[id] !== undefined) continue;
      defs[id] = unread;
      createdIn[id] = generation;
      ids.push(id);
    }
    this.#searchStart = id;
    this.#count += count;
    return ids;
  }

  set(id: number, def: Def): void {
    if (this.#defs[id] === undefined) {
      this.#count++;
      this.#createdIn[id] = this.#commands.generation();
    }
    this.amend(id, def);
    this.#commands.define(id, def);
  }

  /** Records a change that the solver has made itself. */
  amend(id: number, def: Def): void {
    this.#defs[id] = def;
  }

  remove(id: number): void {
    this.#defs[id] = undefined;
    this.#count--;
    this.#searchStart = Math.min(this.#searchStart, id);
    this.#commands.remove(id, this.isUnused(id));
  }

  /** Defines everything again, for a world that starts empty. */
  replay(): void {
    this.#defs.forEach((def, id) => def !== undefined && this.#commands.define(id, this.get(id) as Def));
  }
}
