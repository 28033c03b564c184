import type { MmdWorkerModel, MmdWorkerRuntime } from "yuremono";
import type { Control } from "../controls/Control.js";
import type { Runner } from "../runtimes/Runner.js";
import type { Stage } from "../stage/createStage.js";

/** One row of the panel, and what it does on yuremono's runtime. Its control keeps its value as dancers change. */
export interface Feature<Value = unknown> {
  readonly name: string;
  readonly description: string;
  readonly control: Control<Value>;
  /** Another feature's control that this one reads, and whose changes set it again. */
  readonly follows?: Control<unknown>;
  /** Called for each new set of dancers. If it throws, they dance without the feature, and its row says why. */
  attach(context: FeatureContext): Attachment<Value>;
  /** The same under babylon-mmd. Without it, the row is disabled there. */
  attachToBullet?(runner: Runner): Attachment<Value>;
}

/** What a feature acts on: the scene, the runtime and the dancers of the moment, who are all copies of one model. */
export interface FeatureContext {
  readonly stage: Stage;
  readonly runner: Runner;
  readonly runtime: MmdWorkerRuntime;
  readonly models: readonly MmdWorkerModel[];
}

export interface Attachment<Value> {
  /** Takes the control's value, at once and after each change. A button has none, and calls this only when pressed. */
  set(value: Value): void;
  /** Called while the models are still alive. */
  dispose?(): void;
}
