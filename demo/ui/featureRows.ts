import { messageOf } from "../../src/support/text.js";
import { Row } from "../controls/Row.js";
import type { Attachment, Feature } from "../features/Feature.js";
import type { YuremonoRunner } from "../runtimes/yuremonoRunner.js";
import type { Show } from "../show/Show.js";
import type { Stage } from "../stage/createStage.js";
import { element } from "./element.js";

/** Gives each feature a row, and attaches it to every set of dancers. */
export function addFeatureRows(features: readonly Feature[], show: Show, stage: Stage): void {
  const rows = features.map((feature) => new FeatureRow(feature));
  element("#features", HTMLElement).append(...rows.map((row) => row.element));
  show.onStop.add(() => rows.toReversed().forEach((row) => row.detach()));
  show.onStart.add(() => {
    const { runner, yuremono, twin } = show;
    element("#features-note", HTMLElement).hidden = runner === yuremono;
    for (const row of rows) {
      if (runner !== yuremono) row.attach((feature) => feature.attachToBullet?.(runner));
      else row.attach((feature) => attachToAll(feature, twin ? [twin, yuremono] : [yuremono], stage));
    }
  });
}

/** Attaches a feature to the dancers of each runtime, or of none if that throws. */
function attachToAll(feature: Feature, runners: readonly YuremonoRunner[], stage: Stage): Attachment<unknown> {
  const attachments: Attachment<unknown>[] = [];
  const dispose = (): void => attachments.forEach((attachment) => attachment.dispose?.());
  try {
    for (const runner of runners)
      attachments.push(feature.attach({ stage, runner, runtime: runner.runtime, models: [...runner.runtime.models] }));
  } catch (error) {
    dispose();
    throw error;
  }
  return { set: (value) => attachments.forEach((attachment) => attachment.set(value)), dispose };
}

class FeatureRow extends Row {
  readonly #feature: Feature;
  #attachment: Attachment<unknown> | undefined;

  constructor(feature: Feature) {
    super(feature.name, feature.description, feature.control);
    this.#feature = feature;
    this.element.addEventListener("input", () => this.#apply());
    feature.follows?.element.addEventListener("input", () => this.#attachment && this.#apply());
  }

  attach(connect: (feature: Feature) => Attachment<unknown> | undefined): void {
    try {
      this.#attachment = connect(this.#feature);
    } catch (error) {
      return this.explain("Not with this model", messageOf(error));
    }
    if (!this.#attachment) return;
    this.element.disabled = false;
    if (this.#feature.control.value !== undefined) this.#apply();
  }

  detach(): void {
    this.#attachment?.dispose?.();
    this.#attachment = undefined;
    this.element.disabled = true;
    this.explain();
  }

  #apply(): void {
    try {
      this.#attachment?.set(this.#feature.control.value);
      this.explain();
    } catch (error) {
      this.explain(messageOf(error));
    }
  }
}
