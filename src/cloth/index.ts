// `yuremono/cloth`. It uses Babylon's objects when it is given them, but imports only their types.
export type { SolverOptions } from "../physics/openChannel.js";
export type { Threading } from "../physics/transport/Transport.js";
export type { Rotation, Vector } from "../support/checks.js";
export type { ClothBehaviour } from "./describeCloth.js";
export { type Fabric, fabrics } from "./fabrics.js";
export { Garment, type GarmentOptions } from "./garment/Garment.js";
export type { ModelVertex, VertexSet } from "./garment/region.js";
export type { Cloth, ClothOptions } from "./world/Cloth.js";
export type { ClothCollider, ClothColliderOptions, ColliderShape } from "./world/ClothCollider.js";
export { ClothWorld, type ClothWorldOptions } from "./world/ClothWorld.js";
