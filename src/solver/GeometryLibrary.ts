import type { Channel } from "./Channel.js";
import { type GeometryData, type LentGeometry, transformGeometry } from "./GeometryData.js";
import { World } from "./World.js";

/** A root's scale is read from a matrix of 32-bit floats, so it wavers past this many digits as the root turns. */
const SCALE_DIGITS = 6;

/** A geometry at one scale, and the number of those who have borrowed it. */
interface Entry {
  readonly data: GeometryData;
  readonly factor: number;
  readonly lent: LentGeometry;
  borrowers: number;
}

const libraries = new WeakMap<Channel, GeometryLibrary>();

/** Hulls and meshes that a solver is sent once, for any number of its worlds. They lie in a world that is never stepped. */
export class GeometryLibrary {
  readonly #world: World;
  readonly #entries = new Set<Entry>();

  private constructor({ channel, settings }: World) {
    this.#world = new World(channel, settings);
    this.#world.isLender = true;
  }

  /** Returns the library of a world's solver. */
  static of(world: World): GeometryLibrary {
    const library = libraries.get(world.channel) ?? new GeometryLibrary(world);
    libraries.set(world.channel, library);
    return library;
  }

  /** Lends a geometry as a world has it whose unit is `scale` of the geometry's. Each loan must be given back. */
  borrow(data: GeometryData, scale: number, isMirrored: boolean): LentGeometry {
    const factor = (isMirrored ? -1 : 1) / Number(scale.toPrecision(SCALE_DIGITS));
    let entry = [...this.#entries].find((each) => each.data === data && each.factor === factor);
    if (!entry) {
      const lentId = this.#world.geometries.add(transformGeometry(data, Math.abs(factor), isMirrored));
      this.#world.keepQueued();
      this.#entries.add((entry = { data, factor, lent: { lender: this.#world.id, lentId }, borrowers: 0 }));
    }
    entry.borrowers++;
    return entry.lent;
  }

  giveBack(lent: LentGeometry): void {
    for (const entry of this.#entries) {
      if (entry.lent !== lent || --entry.borrowers > 0) continue;
      this.#entries.delete(entry);
      this.#world.geometries.remove(lent.lentId);
    }
  }
}
