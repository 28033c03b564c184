import type { ClothSettings, EdgeDef, Face, HingeDef, ParticleDef } from "../wasm/records.generated.js";

/** A cloth's particles and constraints, in the world's units. */
export interface ClothData {
  readonly particles: readonly ParticleDef[];
  readonly edges: readonly EdgeDef[];
  readonly hinges: readonly HingeDef[];
  readonly faces: readonly Face[];
  readonly massPerArea: number;
}

/** The settings that belong to a cloth itself, and not to its surroundings. */
export type FabricSettings = Omit<ClothSettings, "wind" | "ground">;
