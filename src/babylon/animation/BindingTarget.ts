import type { ILogger } from "babylon-mmd/esm/Loader/Parser/ILogger.js";
import type { IMmdModel } from "babylon-mmd/esm/Runtime/IMmdModel.js";
import type { KeyStore } from "../../core/animation/KeyStore.js";
import type { Model } from "../../core/frame/Model.js";
import type { LinkedBones } from "../model/LinkedBones.js";

/** The model that an animation is bound to. */
export interface BindingTarget {
  readonly model: IMmdModel;
  readonly core: Model;
  readonly linkedBones: LinkedBones;
  /** The bones that carry a dynamic body. */
  readonly simulatedBones: ReadonlySet<number>;
  readonly keys: KeyStore;
  readonly log: ILogger;
}
