import { ByteWriter } from "./ByteWriter.js";
import type {
  PmxBodyDef,
  PmxBoneDef,
  PmxDef,
  PmxJointDef,
  PmxMaterialDef,
  PmxMaterialOffsetDef,
  PmxMorphDef,
  PmxNamed,
  PmxSkinDef,
  PmxSoftBodyDef,
  PmxVertexDef,
  Ref,
} from "./PmxDef.js";
import { IDENTITY, ZERO, type Vec3 } from "./tuples.js";

const VERSION = { plain: 2, withSoftBodies: 2.1 };
/** UTF-16 text, no extra UV sets, and four bytes for each of the six kinds of index. */
const GLOBALS = [0, 0, 4, 4, 4, 4, 4, 4];
const NONE = -1;

const SKIN = { bdef1: 0, bdef2: 1, bdef4: 2, sdef: 3 };
const MATERIAL_FLAG = { doubleSided: 0x01, shadows: 0x0e, edge: 0x10 };
const BONE_FLAG = {
  editable: 0x1e,
  ik: 0x20,
  localAppend: 0x80,
  appendRotation: 0x100,
  appendMove: 0x200,
  fixedAxis: 0x400,
  afterPhysics: 0x1000,
};
const MORPH_PANEL = { brow: 1, eye: 2, mouth: 3, other: 4 };
const MORPH_TYPE = { group: 0, vertex: 1, bone: 2, uv: 3, material: 8, flip: 9, impulse: 10 };
const SHAPE = { sphere: 0, box: 1, capsule: 2 };

const PLACEHOLDER_MESH: Pick<PmxDef, "vertices" | "materials"> = {
  vertices: [{ position: ZERO }, { position: [0, 1, 0] }, { position: [1, 0, 0] }],
  materials: [{ name: "placeholder", indices: [0, 1, 2] }],
};

/** Turns a description into the bytes of a PMX file. */
export function writePmx(def: PmxDef): Uint8Array<ArrayBuffer> {
  return new PmxWriter(def.vertices || def.materials ? def : { ...def, ...PLACEHOLDER_MESH }).write();
}

type Resolver = (ref: Ref | undefined) => number;

function resolver(kind: string, names: readonly (string | undefined)[] = []): Resolver {
  const indices = new Map(names.map((name, index) => [name, index] as const).reverse());
  return (ref) => {
    const index = typeof ref === "string" ? indices.get(ref) : (ref ?? NONE);
    if (index === undefined) throw new RangeError(`No ${kind} is named "${ref}"`);
    return index;
  };
}

const flagIf = (condition: unknown, flag: number): number => (condition ? flag : 0);
const nameOf = (item: PmxNamed): string | undefined => item.name;

class PmxWriter {
  private readonly out = new ByteWriter();
  private readonly texturePaths: string[];
  private readonly textureIndex: Resolver;
  private readonly materialIndex: Resolver;
  private readonly boneIndex: Resolver;
  private readonly morphIndex: Resolver;
  private readonly bodyIndex: Resolver;
  private readonly def: PmxDef;

  constructor(def: PmxDef) {
    this.def = def;
    const paths = def.materials?.flatMap(({ texture, toon }) => [texture, toon]);
    this.texturePaths = [...new Set(paths?.filter((path) => typeof path === "string"))];
    this.textureIndex = resolver("texture", this.texturePaths);
    this.materialIndex = resolver("material", def.materials?.map(nameOf));
    this.boneIndex = resolver("bone", def.bones.map(nameOf));
    this.morphIndex = resolver("morph", def.morphs?.map(nameOf));
    const bodyNames = def.bodies?.map((body) => this.bodyName(body));
    this.bodyIndex = resolver("body", bodyNames);
  }

  write(): Uint8Array<ArrayBuffer> {
    const { def, out } = this;
    const indices = ([] as number[]).concat(...(def.materials ?? []).map((material) => material.indices));
    const version = def.softBodies ? VERSION.withSoftBodies : VERSION.plain;
    out.bytes(new TextEncoder().encode("PMX ")).f32(version).u8(GLOBALS.length).bytes(GLOBALS);
    this.names(def);
    this.text(def.comment); // Japanese
    this.text(def.comment); // English
    out.list(def.vertices, (vertex) => this.vertex(vertex));
    out.list(indices, (index) => out.i32(index));
    out.list(this.texturePaths, (path) => this.text(path));
    out.list(def.materials, (material) => this.material(material));
    out.list(def.bones, (bone) => this.bone(bone));
    out.list(def.morphs, (morph) => this.morph(morph));
    out.i32(0); // Display frames
    out.list(def.bodies, (body) => this.body(body));
    out.list(def.joints, (joint) => this.joint(joint));
    if (def.softBodies) out.list(def.softBodies, (softBody) => this.softBody(softBody));
    return out.finish();
  }

  private text(text: string = ""): void {
    this.out.i32(2 * text.length);
    for (let i = 0; i < text.length; i++) this.out.u16(text.charCodeAt(i));
  }

  private names({ name, englishName }: PmxNamed): void {
    this.text(name);
    this.text(englishName);
  }

  private bodyName(body: PmxBodyDef): string | undefined {
    return body.name ?? this.def.bones[this.boneIndex(body.bone)]?.name;
  }

  private bonePosition(bone: Ref | undefined): Vec3 {
    return this.def.bones[this.boneIndex(bone)]?.position ?? ZERO;
  }

  private vertex({ position, normal = [0, 0, -1], uv = [0, 0], skin = 0 }: PmxVertexDef): void {
    this.out.floats(position).floats(normal).floats(uv);
    this.skin(skin);
    this.out.f32(1); // Outline scale
  }

  private skin(skin: PmxSkinDef): void {
    const { out } = this;
    if (typeof skin !== "object") {
      out.u8(SKIN.bdef1).i32(this.boneIndex(skin));
    } else if ("sdef" in skin) {
      const { sdef, weight, center, r0 = center, r1 = center } = skin;
      out.u8(SKIN.sdef).i32(this.boneIndex(sdef[0])).i32(this.boneIndex(sdef[1]));
      out.f32(weight).floats(center).floats(r0).floats(r1);
    } else {
      if (skin.length > 4) throw new RangeError(`A vertex takes at most 4 bones, not ${skin.length}`);
      const isPair = skin.length === 2;
      out.u8(isPair ? SKIN.bdef2 : SKIN.bdef4);
      for (let i = 0; i < (isPair ? 2 : 4); i++) out.i32(this.boneIndex(skin[i]?.[0] ?? 0));
      for (let i = 0; i < (isPair ? 1 : 4); i++) out.f32(skin[i]?.[1] ?? 0);
    }
  }

  private material(material: PmxMaterialDef): void {
    const { out } = this;
    const {
      diffuse = [1, 1, 1, 1],
      specular = ZERO,
      shininess = 5,
      ambient = ZERO,
      doubleSided,
      edge,
      toon,
    } = material;
    this.names(material);
    out.floats(diffuse).floats(specular).f32(shininess).floats(ambient);
    out.u8(MATERIAL_FLAG.shadows | flagIf(doubleSided, MATERIAL_FLAG.doubleSided) | flagIf(edge, MATERIAL_FLAG.edge));
    out.floats(edge?.color ?? [0, 0, 0, 1]).f32(edge?.size ?? 0);
    out.i32(this.textureIndex(material.texture));
    out.i32(NONE).u8(0); // Sphere map and its mode
    if (typeof toon === "number") out.u8(true).u8(toon);
    else out.u8(false).i32(this.textureIndex(toon));
    this.text(); // Comment
    out.i32(material.indices.length);
  }

  private bone(bone: PmxBoneDef): void {
    const { out } = this;
    const { position = ZERO, transformOrder = 0, append, fixedAxis, ik } = bone;
    const appendFlags =
      flagIf(append && (append.rotation ?? !append.move), BONE_FLAG.appendRotation) |
      flagIf(append?.move, BONE_FLAG.appendMove);
    this.names(bone);
    out.floats(position).i32(this.boneIndex(bone.parent)).i32(transformOrder);
    out.u16(
      BONE_FLAG.editable |
        appendFlags |
        flagIf(append?.local, BONE_FLAG.localAppend) |
        flagIf(ik, BONE_FLAG.ik) |
        flagIf(fixedAxis, BONE_FLAG.fixedAxis) |
        flagIf(bone.afterPhysics, BONE_FLAG.afterPhysics),
    );
    out.floats(ZERO); // Tail offset
    if (append && appendFlags) out.i32(this.boneIndex(append.from)).f32(append.ratio ?? 1);
    if (fixedAxis) out.floats(fixedAxis);
    if (!ik) return;
    const { target, iterations = 40, maxStep = 2, links } = ik;
    out.i32(this.boneIndex(target)).i32(iterations).f32(maxStep);
    out.list(links, ({ bone: link, limit }) => {
      out.i32(this.boneIndex(link)).u8(limit !== undefined);
      if (limit) out.floats(limit.min).floats(limit.max);
    });
  }

  private morph(morph: PmxMorphDef): void {
    const { out } = this;
    this.names(morph);
    out.u8(MORPH_PANEL[morph.panel ?? "other"]).u8(MORPH_TYPE[morph.type]);
    switch (morph.type) {
      case "group":
      case "flip":
        out.list(morph.offsets, (offset) => out.i32(this.morphIndex(offset.morph)).f32(offset.ratio));
        break;
      case "vertex":
        out.list(morph.offsets, ({ vertex, move }) => out.i32(vertex).floats(move));
        break;
      case "bone":
        out.list(morph.offsets, ({ bone, move = ZERO, rotation = IDENTITY }) =>
          out.i32(this.boneIndex(bone)).floats(move).floats(rotation),
        );
        break;
      case "impulse":
        out.list(morph.offsets, ({ body, isLocal = false, linear = ZERO, angular = ZERO }) =>
          out.i32(this.bodyIndex(body)).u8(isLocal).floats(linear).floats(angular),
        );
        break;
      case "uv":
        out.list(morph.offsets, ({ vertex, move }) => out.i32(vertex).floats([...move, 0, 0]));
        break;
      case "material":
        out.list(morph.offsets, (offset) => this.materialOffset(offset));
    }
  }

  private materialOffset(offset: PmxMaterialOffsetDef): void {
    const neutral = offset.operation === "add" ? 0 : 1;
    const rgb = [neutral, neutral, neutral];
    const rgba = [...rgb, neutral];
    const { diffuse = rgba, specular = rgb, shininess = neutral, ambient = rgb } = offset;
    const { edgeColor = rgba, edgeSize = neutral, textureColor = rgba, sphereColor = rgba, toonColor = rgba } = offset;
    this.out.i32(this.materialIndex(offset.material)).u8(offset.operation === "add");
    this.out.floats(diffuse).floats(specular).f32(shininess).floats(ambient).floats(edgeColor).f32(edgeSize);
    this.out.floats(textureColor).floats(sphereColor).floats(toonColor);
  }

  private body(body: PmxBodyDef): void {
    const { bone, group = 0, mask = 0xffff, shape = "sphere", size = [0.5, 0.5, 0.5], rotation = ZERO } = body;
    const { mass = 1, linearDamping = 0.5, angularDamping = 0.5, restitution = 0, friction = 0.5, mode = 1 } = body;
    this.names({ ...body, name: this.bodyName(body) });
    this.out.i32(this.boneIndex(bone)).u8(group).u16(mask).u8(SHAPE[shape]);
    this.out.floats([size[0], size[1] ?? 0, size[2] ?? 0]);
    this.out.floats(body.position ?? this.bonePosition(bone)).floats(rotation);
    this.out.floats([mass, linearDamping, angularDamping, restitution, friction]).u8(mode);
  }

  private joint(joint: PmxJointDef): void {
    const { type = 0, rotation, linearMin, linearMax, angularMin, angularMax, linearSpring, angularSpring } = joint;
    const bodyB = this.bodyIndex(joint.bodyB);
    this.names(joint);
    this.out.u8(type).i32(this.bodyIndex(joint.bodyA)).i32(bodyB);
    this.out.floats(joint.position ?? this.bonePosition(this.def.bodies?.[bodyB]?.bone));
    for (const vector of [rotation, linearMin, linearMax, angularMin, angularMax, linearSpring, angularSpring]) {
      this.out.floats(vector ?? ZERO);
    }
  }

  private softBody(softBody: PmxSoftBodyDef): void {
    const { out } = this;
    const { rope = false, group = 0, mask = 0xffff, bendingLinks = false, margin = 0 } = softBody;
    const { damping = 0, friction = 0.2, stiffness = 1 } = softBody;
    this.names(softBody);
    out.u8(rope).i32(this.materialIndex(softBody.material)).u8(group).u16(mask).u8(bendingLinks);
    out.i32(2).i32(0).f32(1).f32(margin).i32(0); // Link distance, clusters, mass, margin, air model
    out.floats([1, damping, 0, 0, 0, 0, friction, 0, 1, 0.1, 1, 0.7]); // Bullet's coefficients, in its order
    out.floats([0.1, 1, 0.5, 0.5, 0.5, 0.5]).i32(0).i32(1).i32(0).i32(4); // Those of clusters, then iterations
    out.floats([stiffness, stiffness, stiffness]);
    out.list(softBody.anchors, ({ body, vertex }) => out.i32(this.bodyIndex(body)).i32(vertex).u8(false));
    out.list(softBody.pins, (vertex) => out.i32(vertex));
  }
}
