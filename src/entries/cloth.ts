// `yuremono/cloth`. It uses Babylon's objects when it is given them, but imports only their types.
export type { PrimitiveGeometry } from "../solver/primitives.js";
export type { Placement, Rotation, Vector } from "../support/vectors.js";
export type { SolverOptions } from "../solver/openChannel.js";
export type { Threading } from "../solver/transport/Transport.js";
export type { ClothBehaviour } from "../cloth/describeCloth.js";
export { type Fabric, type FabricChoice, fabrics } from "../cloth/fabrics.js";
export type { BodyChoice, MaterialChoice } from "../core/garment/GarmentShape.js";
export {
  Garment,
  type GarmentOptions,
  type ModelVertex,
  type VertexLimit,
  type VertexSet,
} from "../babylon/garment/Garment.js";
export type { ParsedPmx } from "../mmd/softBodies.js";
export type { Cloth, ClothOptions } from "../cloth/world/Cloth.js";
export type { ClothCollider, ClothColliderOptions } from "../cloth/world/ClothCollider.js";
export { ClothWorld, type ClothWorldOptions } from "../cloth/world/ClothWorld.js";
