import type { PmxBodyDef, PmxBoneDef, PmxJointDef } from "../formats/index.js";
import type { MeshBuilder } from "../modelling/MeshBuilder.js";
import type { MaterialName } from "./looks/materials.js";

/** The model under construction, which each part adds to. */
export interface Figure {
  readonly mesh: MeshBuilder<MaterialName>;
  readonly bones: PmxBoneDef[];
  readonly bodies: PmxBodyDef[];
  readonly joints: PmxJointDef[];
}
