import type { Garment } from "./garment/Garment.js";
import type { MmdWorkerModel } from "./model/MmdWorkerModel.js";
import type { RuntimeBone } from "./model/RuntimeBone.js";

/** What a Babylon.js app is given where the core speaks of a model, a bone or a garment. */
export interface BabylonTypes {
  readonly model: MmdWorkerModel;
  readonly bone: RuntimeBone;
  readonly garment: Garment;
}

declare module "../rigid/renderers.js" {
  interface Renderers {
    readonly babylon: BabylonTypes;
  }
}
