import { List, newList } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { Bounds } from "../../../math/Bounds";
import { splat } from "../../../math/floats";
import { FaceFinder } from "./FaceFinder";
import { SPECULATIVE_DISTANCE } from "./tolerances";
import { WornSheet } from "./WornSheet";

/** Two garments of a model that lie within this distance (m) of each other at rest are layers. */
const LAYER_DISTANCE = <f32>0.2;

/** How one garment lies on another of the same model at rest. They keep that order, whatever happens to them. */
@unmanaged
export class Layering {
  sheet: WornSheet;
  other: WornSheet;
  /** 1 if the sheet lies outside the other on average, −1 if inside, and 0 if the two are no layers. */
  side: f32;
  /** For each particle, how far to that side of the other it was modelled. It is infinite where there is no other. */
  room: List<f32>;

  /** It overwrites the other's tree. */
  static create(sheet: WornSheet, other: WornSheet, finder: FaceFinder, meter: f32): Layering {
    const layering = Memory.allocate<Layering>();
    layering.sheet = sheet;
    layering.other = other;
    layering.room = newList<f32>();
    const rest = other.rest;
    other.tree.items.resize(other.faces.length);
    for (let i = 0; i < other.faces.length; i++) {
      const a = rest[other.faces[i].a];
      const b = rest[other.faces[i].b];
      const c = rest[other.faces[i].c];
      other.tree.items[i].set(Bounds.of(a.min(b).min(c), a.max(b).max(c)));
    }
    other.tree.build();

    let heights = <f32>0;
    const reach = splat(LAYER_DISTANCE * meter);
    for (let i = 0; i < sheet.count; i++) {
      const point = sheet.rest[i];
      const isOver = finder.find(
        other,
        rest,
        point,
        point - reach,
        point + reach,
        SPECULATIVE_DISTANCE * meter,
        i32.MAX_VALUE,
      );
      layering.room.push(isOver ? finder.height : Infinity);
      if (!isOver) continue;
      heights += finder.height;
      layering.side = heights < 0 ? -1 : 1;
    }
    for (let i = 0; i < sheet.count; i++)
      if (layering.room[i] < Infinity) layering.room[i] = layering.room[i] * layering.side;
    return layering;
  }

  release(): void {
    this.room.release();
    Memory.release(this);
  }
}
