import { ByteWriter } from "./ByteWriter.js";
import type { Ref } from "./PmxDef.js";
import { encodeShiftJis } from "./shiftJis.js";
import { type Vec3, ZERO } from "./tuples.js";

/** A model in the format before PMX, with one triangle on bone 0. Lengths are MMD units in model space. */
export interface PmdDef {
  bones: readonly PmdBoneDef[];
  /** In the order in which MMD solves them. */
  chains?: readonly PmdChainDef[];
  /** Spheres that follow their bones, or that have none. */
  bodies?: readonly { name: string; bone?: Ref }[];
}

export interface PmdBoneDef {
  name: string;
  position?: Vec3;
  parent?: Ref;
  tail?: Ref;
  /** Makes it a bone of type 5, which turns with this one. */
  follows?: Ref;
  /** Makes it a bone of type 9, which takes a share of another's turn. The source takes the place of the tail. */
  shares?: { from: Ref; percent: number };
}

export interface PmdChainDef {
  bone: Ref;
  target: Ref;
  /** From the target's parent upwards. */
  links: readonly Ref[];
}

const FIELD_BYTES = { name: 20, comment: 256, toonPath: 100 };
const BONE_TYPE = { moves: 1, ik: 2, follows: 5, shares: 9 };
const TOON_COUNT = 10;
const IK = { iterations: 40, maxStep: 0.5 };
const TRIANGLE: readonly Vec3[] = [ZERO, [0, 1, 0], [1, 0, 0]];
const NONE = -1;

/** Turns a description into the bytes of a PMD file. */
export function writePmd({ bones, chains = [], bodies = [] }: PmdDef): Uint8Array<ArrayBuffer> {
  const out = new ByteWriter();
  const text = (value: string, width: number): ByteWriter => out.bytes(encodeShiftJis(value).slice(0, width), width);
  const indexOf = (bone: Ref = NONE): number => {
    const index = typeof bone === "number" ? bone : bones.findIndex(({ name }) => name === bone);
    if (typeof bone === "string" && index < 0) throw new RangeError(`No bone is named "${bone}"`);
    return index;
  };

  text("Pmd", 3).f32(1);
  text("", FIELD_BYTES.name + FIELD_BYTES.comment);
  // A position, a normal, a UV, two bones, the first one's weight in percent, and the edge's switch
  out.list(TRIANGLE, (position) =>
    out
      .floats([...position, 0, 0, -1, 0, 0])
      .u16(0)
      .u16(0)
      .u8(100)
      .u8(0),
  );
  out.list(TRIANGLE, (_, index) => out.u16(index));
  // One material: diffuse, shininess, specular, ambient, toon, edge, index count and texture
  out
    .i32(1)
    .floats([1, 1, 1, 1, 0, ...ZERO, ...ZERO])
    .u8(NONE)
    .u8(0)
    .i32(TRIANGLE.length);
  text("", FIELD_BYTES.name);

  const goals = chains.map(({ bone }) => indexOf(bone));
  out.u16(bones.length);
  bones.forEach(({ name, position = ZERO, parent, tail = 0, follows, shares }, index) => {
    text(name, FIELD_BYTES.name).u16(indexOf(parent));
    if (shares) out.u16(indexOf(shares.from)).u8(BONE_TYPE.shares).u16(shares.percent);
    else if (follows !== undefined) out.u16(indexOf(tail)).u8(BONE_TYPE.follows).u16(indexOf(follows));
    else
      out
        .u16(indexOf(tail))
        .u8(goals.includes(index) ? BONE_TYPE.ik : BONE_TYPE.moves)
        .u16(0);
    out.floats(position);
  });
  out.u16(chains.length);
  for (const { bone, target, links } of chains) {
    out.u16(indexOf(bone)).u16(indexOf(target)).u8(links.length).u16(IK.iterations).f32(IK.maxStep);
    for (const link of links) out.u16(indexOf(link));
  }

  out.u16(0).u8(0).u8(0).i32(0).u8(0); // Morphs, three lists for the editor's panels, and English names
  text("", TOON_COUNT * FIELD_BYTES.toonPath);
  out.list(bodies, ({ name, bone }) => {
    text(name, FIELD_BYTES.name).u16(indexOf(bone));
    // Group, mask and shape; size, offset and rotation; mass, two dampings, restitution and friction; mode
    out
      .u8(0)
      .u16(0)
      .u8(0)
      .floats([0.5, 0, 0, ...ZERO, ...ZERO, 1, 0.5, 0.5, 0, 0.5])
      .u8(0);
  });
  return out.i32(0).finish(); // Joints
}
