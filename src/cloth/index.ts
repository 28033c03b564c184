// `yuremono/cloth`. It uses Babylon's objects when it is given them, but imports only their types.
export type { PrimitiveGeometry } from "../physics/actors/primitives.js";
export type { Placement } from "../physics/actors/values.js";
export type { SolverOptions } from "../physics/openChannel.js";
export type { Threading } from "../physics/transport/Transport.js";
export type { Rotation, Vector } from "../support/checks.js";
export type { ClothBehaviour } from "./describeCloth.js";
export { type Fabric, type FabricChoice, fabrics } from "./fabrics.js";
export type { BodyChoice } from "./garment/chooseObstacles.js";
export { Garment, type GarmentOptions } from "./garment/Garment.js";
export type { VertexLimit } from "./garment/planGarment.js";
export type { MaterialChoice, ModelVertex, VertexSet } from "./garment/region.js";
export type { ParsedPmx } from "./garment/softBodies.js";
export type { Cloth, ClothOptions } from "./world/Cloth.js";
export type { ClothCollider, ClothColliderOptions } from "./world/ClothCollider.js";
export { ClothWorld, type ClothWorldOptions } from "./world/ClothWorld.js";
