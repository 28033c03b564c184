import type { PrimitiveDef } from "../../solver/shapes.js";
import type { GeometryData } from "../../solver/GeometryData.js";

/** Any shape that the general world knows. A plane is the half space below y = 0. */
export type SolidDef =
  PrimitiveDef | { readonly kind: "plane" } | { readonly kind: "hull" | "mesh"; readonly geometry: GeometryData };
