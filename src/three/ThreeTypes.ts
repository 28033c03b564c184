import type { Bone } from "three";
import type { Garment } from "./garment/Garment.js";
import type { MmdWorkerModel } from "./model/MmdWorkerModel.js";

/** What a three.js app is given where the core speaks of a model, a bone or a garment. */
export interface ThreeTypes {
  readonly model: MmdWorkerModel;
  readonly bone: Bone;
  readonly garment: Garment;
}

declare module "../rigid/renderers.js" {
  interface Renderers {
    readonly three: ThreeTypes;
  }
}
