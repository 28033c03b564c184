/** Queues the commands that define and remove one kind of thing. */
export interface SlotCommands<Def> {
  define(id: number, def: Def): void;
  /** @param isUnused It was made in the present moment. */
  remove(id: number, isUnused: boolean): void;
  /** A number that changes whenever the solver may have come to depend on all that has been made. */
  moment(): number;
}

/**
 * A world's things of one kind, by id. It keeps their definitions, from which the world can be built again.
 * A new thing takes the lowest free id, so ids follow from what is there and not from how it came to be.
 */
export class Slots<Def> {
  readonly #plural: string;
  readonly #most: number;
  readonly #commands: SlotCommands<Def>;
  readonly #defs: (Def | undefined)[] = [];
  /** The moment in which each was made. */
  readonly #births: number[] = [];
  #count = 0;
  /** No id below it is free. */
  #searchStart = 0;

  constructor(plural: string, most: number, commands: SlotCommands<Def>) {
    this.#plural = plural;
    this.#most = most;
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
    return this.#defs[id];
  }

  /** Whether it could still be taken out of the queue, with all that is said of it. */
  isUnused(id: number): boolean {
    return this.#births[id] === this.#commands.moment();
  }

  /** Throws unless this many more would fit. */
  checkRoom(count: number): void {
    if (this.#count + count <= this.#most) return;
    throw new RangeError(`A world may hold ${this.#most} ${this.#plural}, and this would make ${this.#count + count}.`);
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

  set(id: number, def: Def): void {
    if (this.#defs[id] === undefined) {
      this.#count++;
      this.#births[id] = this.#commands.moment();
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
    this.#defs.forEach((def, id) => def !== undefined && this.#commands.define(id, def));
  }
}
