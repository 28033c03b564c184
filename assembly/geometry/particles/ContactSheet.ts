// What the contacts with capsules need to know of a cloth.
import { List, Records, newRecords, zeroedList } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Floats, Mask, splat, zero } from "../../math/floats";
import { Points, blocksFor } from "../../math/Particles";
import { lengthSquared } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { ClothDef, TargetBlock } from "../../protocol/clothRecords";

/**
 * A covered capsule is on the wrong side of the cloth where the cosine from its normal to the cloth's is below the first
 * of these. The second applies until it is calm, since a fold that has been flung round a limb must stay outside.
 */
const WRONG_SIDE_COSINE = <f32>-0.1;
const FLUNG_COSINE = <f32>-0.8;

/** The clearance that a particle gains for each unit that it slides from its rest place. It is below the friction of cotton. */
const CLEARANCE_SLOPE = <f32>0.25;

/** An edge, whose third corner repeats its second, or a face. */
@unmanaged
export class Span {
  a: i32;
  b: i32;
  c: i32;
  /** The square of the width at which it spans a capsule: an edge's length, or the diameter of a face's incircle. */
  widthSquared: f32;
  /** Its longest side. */
  length: f32;
}

@unmanaged
export class ContactSheet {
  /** The number of lanes in all the cloth's blocks. The lists for each particle are this long. */
  lanes: i32;
  /** Contacts are made this far ahead of a touch: the speculative distance. */
  margin: f32;
  /** How far each particle keeps from the skin, where there is room. */
  margins: List<f32>;
  /** For each capsule, how far each particle keeps from its skin at rest, and where along the capsule that is. */
  restClearances: List<f32>;
  restStations: List<f32>;
  /** For each particle, 1 if it is free. */
  freedom: List<f32>;
  /** For each block, how far from its particles a capsule can touch them or their edges. */
  reaches: List<f32>;
  edges: Records<Span>;
  faces: Records<Span>;
  /** The particles' targets, and the outward normals there. */
  targets: Points;
  outwards: Points;
  /** For each particle, the sign that turns its target's normal outwards. */
  private facings: List<f32>;

  /** The caller fills in the rest clearances and stations. A cloth with no capsules gets an empty sheet. */
  static create(def: ClothDef): ContactSheet {
    const sheet = Memory.allocate<ContactSheet>();
    const blocks = def.capsuleCount ? blocksFor(def.particleCount) : 0;
    sheet.lanes = 4 * blocks;
    sheet.margin = def.contactMargin;
    sheet.margins = zeroedList<f32>(sheet.lanes);
    sheet.restClearances = zeroedList<f32>(sheet.lanes * def.capsuleCount);
    sheet.restStations = zeroedList<f32>(sheet.lanes * def.capsuleCount);
    sheet.freedom = zeroedList<f32>(sheet.lanes);
    sheet.facings = zeroedList<f32>(sheet.lanes);
    sheet.reaches = zeroedList<f32>(blocks);
    sheet.edges = newRecords<Span>();
    sheet.faces = newRecords<Span>();
    sheet.targets = Points.create(blocks);
    sheet.outwards = Points.create(blocks);
    if (blocks) sheet.define(def);
    return sheet;
  }

  release(): void {
    this.margins.release();
    this.restClearances.release();
    this.restStations.release();
    this.freedom.release();
    this.facings.release();
    this.reaches.release();
    this.edges.release();
    this.faces.release();
    this.targets.release();
    this.outwards.release();
    Memory.release(this);
  }

  setTargets(block: i32, target: TargetBlock): void {
    this.targets.setBlock(block, target.position);
    this.outwards.setBlock(block, target.normal * this.facings.lanes(4 * block));
  }

  /** Takes the edges' present widths. Cloth that a limb has parted has far longer ones than it was modelled with. */
  measureEdges(positions: Points): void {
    const x = positions.view;
    for (let i = 0; i < this.edges.length; i++) {
      const edge = this.edges[i];
      edge.widthSquared = lengthSquared(x[edge.b] - x[edge.a]);
    }
  }

  /** How far the four particles of a block keep from a capsule's skin, at these stations along it. */
  clearancesAt(capsule: i32, block: i32, station: Floats): Floats {
    const index = capsule * this.lanes + 4 * block;
    const slide = (station - this.restStations.lanes(index)).abs();
    return (this.restClearances.lanes(index) + slide * splat(CLEARANCE_SLOPE)).min(this.margins.lanes(4 * block));
  }

  private define(def: ClothDef): void {
    for (let i = 0; i < def.particleCount; i++) {
      const particle = Memory.after(def.particles, i);
      this.freedom[i] = f32(particle.inverseMass > 0);
      this.facings[i] = particle.facing;
      this.extendReach(def, i, this.margin);
      this.margins[i] = particle.margin;
    }
    for (let i = 0; i < def.edgeCount; i++) {
      const edge = Memory.after(def.edges, i);
      this.addSpan(this.edges, def, edge.a, edge.b, edge.b);
    }
    for (let i = 0; i < def.faceCount; i++) {
      const face = Memory.after(def.faces, i);
      if (this.freedom[face.a] + this.freedom[face.b] + this.freedom[face.c] > 0)
        this.addSpan(this.faces, def, face.a, face.b, face.c);
    }
  }

  /** @noinline */
  private addSpan(spans: Records<Span>, def: ClothDef, a: i32, b: i32, c: i32): void {
    const ab = restDistance(def, a, b);
    const bc = restDistance(def, b, c);
    const ca = restDistance(def, c, a);
    const half = (ab + bc + ca) / 2;
    const span = spans.append();
    span.a = a;
    span.b = b;
    span.c = c;
    span.length = max(ab, max(bc, ca));
    span.widthSquared = b == c ? ab * ab : (4 * (half - ab) * (half - bc) * (half - ca)) / half;
    this.extendReach(def, a, span.length);
    this.extendReach(def, b, span.length);
    this.extendReach(def, c, span.length);
  }

  private extendReach(def: ClothDef, particle: i32, beyondMargin: f32): void {
    const block = particle >> 2;
    this.reaches[block] = max(this.reaches[block], Memory.after(def.particles, particle).margin + beyondMargin);
  }
}

/**
 * Whether cloth has a covered capsule on its outside, while its target lies outside, beyond that capsule's axis.
 * Contacts would hold it there for good. Without them it passes back, and is pushed out once it is past the axis.
 */
export function isOnWrongSide(isCalm: bool, normal: Vec3x4, centre: Vec3x4, target: Vec3x4, outward: Vec3x4): Mask {
  const home = target - centre;
  return (
    (normal.dot(outward) < splat(isCalm ? WRONG_SIDE_COSINE : FLUNG_COSINE)) &
    (normal.dot(home) < zero()) &
    (outward.dot(home) > zero())
  );
}

function restDistance(def: ClothDef, a: i32, b: i32): f32 {
  return sqrt(lengthSquared(Memory.after(def.particles, b).position - Memory.after(def.particles, a).position));
}
