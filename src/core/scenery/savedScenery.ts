// Scenery as a snapshot holds it. Its shapes are the app's to make again, so a terrain adds nothing to a snapshot's size.
import type { SceneryIds } from "../../rigid/SceneryBody.js";
import { MAX_BODIES, MAX_SHAPES } from "../../solver/limits.js";
import { count, indexBelow, savedRecord } from "../../solver/snapshot/checks.js";
import * as is from "../../support/checks.js";
import type { Rotation, Vector } from "../../support/vectors.js";

export interface SavedScenery {
  readonly serial: number;
  /** That of its name and its shapes. */
  readonly fingerprint: number;
  /** In the scene. */
  readonly position: Readonly<Vector>;
  readonly rotation: Readonly<Rotation>;
  readonly isMoving: boolean;
}

export const checkSavedScenery = is.listOf(
  savedRecord<SavedScenery>({
    serial: count,
    fingerprint: count,
    position: is.vector,
    rotation: is.rotation,
    isMoving: is.flag,
  }),
);

export const checkSceneryIds = is.listOf(
  savedRecord<SceneryIds>({ body: indexBelow(MAX_BODIES), colliders: is.listOf(indexBelow(MAX_SHAPES)) }),
);
