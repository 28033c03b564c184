import type { MmdWorkerModel } from "yuremono";
import type { Stage } from "../stage/createStage.js";

/** Something that a switch on the panel turns on and off. */
export interface Feature {
  readonly name: string;
  readonly description: string;
  /** Called for each new model. If it throws, the model dances without the feature, and the switch says why. */
  attach(model: MmdWorkerModel, stage: Stage): Attachment;
}

/** A feature on one model. */
export interface Attachment {
  setEnabled(enabled: boolean): void;
  dispose?(): void;
}
