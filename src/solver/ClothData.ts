import { type PackedRecords, type RecordList, joinLists, listOf, listOfFloats } from "../wasm/Layout.js";
import {
  CapsuleDef,
  ClothDef,
  type ClothSettings,
  type EdgeDef,
  type Face,
  type HingeDef,
  ParticleDef,
  WearerBody,
  WearerDef,
  WornParticle,
} from "../wasm/records.generated.js";

/** The rows and the columns of a capsule's relief. Round a thigh, a cell is about 3 cm wide. */
export const RELIEF_SIZE = 16;

/** A capsule, and how far inside it the skin lies. See assembly/geometry/particles/Relief.ts. */
export interface SkinCapsule extends CapsuleDef {
  readonly insets: Float32Array;
}

/** A cloth's particles and constraints, in the world's units. */
export interface ClothData {
  readonly particles: readonly ParticleDef[];
  readonly edges: PackedRecords<EdgeDef>;
  readonly hinges: PackedRecords<HingeDef>;
  readonly faces: PackedRecords<Face>;
  readonly capsules: readonly SkinCapsule[];
  readonly massPerArea: number;
  readonly contactMargin: number;
  readonly shapeReach: number;
}

/** The settings that belong to a cloth itself, and not to its surroundings. */
export type FabricSettings = Omit<ClothSettings, "wind" | "ground" | "hand" | "held">;

/** A cloth as the kernel reads it: a ClothDef, and the lists that follow that. */
export function recordsOfCloth(data: ClothData, tag: number): RecordList {
  const { particles, edges, hinges, faces, capsules, massPerArea, contactMargin, shapeReach } = data;
  const head: ClothDef = {
    particleCount: particles.length,
    edgeCount: edges.length,
    hingeCount: hinges.length,
    faceCount: faces.length,
    capsuleCount: capsules.length,
    reliefSize: RELIEF_SIZE,
    massPerArea,
    contactMargin,
    shapeReach,
    tag,
  };
  return joinLists(
    listOf(ClothDef, [head]),
    listOf(ParticleDef, particles),
    edges,
    hinges,
    faces,
    listOf(CapsuleDef, capsules),
    ...capsules.map(({ insets }) => listOfFloats(insets)),
  );
}

/** What makes a cloth a garment, which meets the bodies and the other garments of its world. */
export interface WearerData extends Pick<WearerDef, "wearer" | "pushesBodies"> {
  readonly particles: readonly WornParticle[];
  /** The wearer's own bodies, which the garment meets only as obstacles. */
  readonly bodies: readonly WearerBody[];
}

export function recordsOfWearer({ particles, bodies, ...head }: WearerData): RecordList {
  return joinLists(
    listOf(WearerDef, [{ ...head, particleCount: particles.length, bodyCount: bodies.length }]),
    listOf(WornParticle, particles),
    listOf(WearerBody, bodies),
  );
}
