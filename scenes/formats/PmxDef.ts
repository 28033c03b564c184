import type { Vec2, Vec3, Vec4 } from "./tuples.js";

/** An item's name, or its index. An index is written unchecked, so a test can make a broken file. */
export type Ref = string | number;

/** A model. Lengths are MMD units in model space and angles are radians. */
export interface PmxDef {
  name?: string;
  englishName?: string;
  comment?: string;
  /** Without vertices and materials, the model gets one triangle on bone 0, as loaders need a mesh. */
  vertices?: readonly PmxVertexDef[];
  materials?: readonly PmxMaterialDef[];
  bones: readonly PmxBoneDef[];
  morphs?: readonly PmxMorphDef[];
  bodies?: readonly PmxBodyDef[];
  joints?: readonly PmxJointDef[];
  /** With these, the file is PMX 2.1. */
  softBodies?: readonly PmxSoftBodyDef[];
}

export interface PmxNamed {
  name?: string;
  englishName?: string;
}

/** One bone, up to four weighted bones (BDEF), or two bones blended about a centre (SDEF). */
export type PmxSkinDef =
  | Ref
  | readonly (readonly [bone: Ref, weight: number])[]
  | {
      sdef: readonly [Ref, Ref];
      /** The first bone's share. */
      weight: number;
      center: Vec3;
      /** Both default to `center`. */
      r0?: Vec3;
      r1?: Vec3;
    };

export interface PmxVertexDef {
  position: Vec3;
  /** Default: towards -Z. */
  normal?: Vec3;
  uv?: Vec2;
  /** Default: bone 0. */
  skin?: PmxSkinDef;
}

export interface PmxMaterialDef extends PmxNamed {
  /** Three vertex indices per triangle, clockwise seen from the front. */
  indices: readonly number[];
  /** Default: opaque white. */
  diffuse?: Vec4;
  specular?: Vec3;
  shininess?: number;
  ambient?: Vec3;
  doubleSided?: boolean;
  /** The outline. Default: none. */
  edge?: { color: Vec4; size: number };
  /** The texture's path. */
  texture?: string;
  /** A ramp's path, or 0 to 9 for one of MMD's shared ramps. */
  toon?: string | number;
}

export interface PmxIkDef {
  target: Ref;
  /** From the target's parent upwards. */
  links: readonly { bone: Ref; limit?: { min: Vec3; max: Vec3 } }[];
  /** Default: 40. */
  iterations?: number;
  /** The most a link turns in one iteration. Default: 2. */
  maxStep?: number;
}

export interface PmxBoneDef extends PmxNamed {
  name: string;
  position?: Vec3;
  parent?: Ref;
  transformOrder?: number;
  afterPhysics?: boolean;
  /** `ratio` defaults to 1, and `rotation` to true unless `move` is set. */
  append?: { from: Ref; ratio?: number; rotation?: boolean; move?: boolean; local?: boolean };
  fixedAxis?: Vec3;
  ik?: PmxIkDef;
}

/** Fields left out change nothing. */
export interface PmxMaterialOffsetDef {
  /** -1 stands for every material. */
  material: Ref;
  operation: "multiply" | "add";
  diffuse?: Vec4;
  specular?: Vec3;
  shininess?: number;
  ambient?: Vec3;
  edgeColor?: Vec4;
  edgeSize?: number;
  textureColor?: Vec4;
  sphereColor?: Vec4;
  toonColor?: Vec4;
}

export type PmxMorphDef = PmxNamed & { name: string; panel?: "brow" | "eye" | "mouth" | "other" } & (
    | { type: "group" | "flip"; offsets: readonly { morph: Ref; ratio: number }[] }
    | { type: "vertex"; offsets: readonly { vertex: number; move: Vec3 }[] }
    | { type: "bone"; offsets: readonly { bone: Ref; move?: Vec3; rotation?: Vec4 }[] }
    | { type: "impulse"; offsets: readonly { body: Ref; isLocal?: boolean; linear?: Vec3; angular?: Vec3 }[] }
    | { type: "uv"; offsets: readonly { vertex: number; move: Vec2 }[] }
    | { type: "material"; offsets: readonly PmxMaterialOffsetDef[] }
  );

export interface PmxBodyDef extends PmxNamed {
  /** Default: none. The body's name defaults to this bone's. */
  bone?: Ref;
  /** Default: sphere. */
  shape?: "sphere" | "box" | "capsule";
  /** A sphere's radius, a box's half extents, or a capsule's radius and length. Default: 0.5 each. */
  size?: readonly [number, number?, number?];
  /** Default: the bone's position. */
  position?: Vec3;
  /** Euler angles, composed as Ry Rx Rz. */
  rotation?: Vec3;
  /** 0 follows its bone, 1 (the default) is simulated, 2 is simulated but gives its bone only the rotation. */
  mode?: 0 | 1 | 2;
  /** 0 to 15. */
  group?: number;
  /** One bit for each group it collides with. Default: all. */
  mask?: number;
  /** Default: 1. */
  mass?: number;
  /** Both dampings and the friction default to 0.5. */
  linearDamping?: number;
  angularDamping?: number;
  restitution?: number;
  friction?: number;
}

/** Limits default to 0, which locks an axis. A minimum above its maximum frees it. */
export interface PmxJointDef extends PmxNamed {
  bodyA: Ref;
  bodyB: Ref;
  /** Default: 0, the six-axis spring joint. */
  type?: number;
  /** Default: the position of body B's bone. */
  position?: Vec3;
  rotation?: Vec3;
  linearMin?: Vec3;
  linearMax?: Vec3;
  angularMin?: Vec3;
  angularMax?: Vec3;
  linearSpring?: Vec3;
  angularSpring?: Vec3;
}

export interface PmxSoftBodyDef extends PmxNamed {
  material: Ref;
  /** Default: a triangle mesh. */
  rope?: boolean;
  /** As for a body. */
  group?: number;
  mask?: number;
  bendingLinks?: boolean;
  margin?: number;
  damping?: number;
  friction?: number;
  /** From 0 to 1, the default. */
  stiffness?: number;
  anchors?: readonly { body: Ref; vertex: number }[];
  pins?: readonly number[];
}
