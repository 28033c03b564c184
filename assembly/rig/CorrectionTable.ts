/** The switch and the counter of one correction. Both are for tests and debugging, and neither is saved. */
@shared
@value
export class Correction {
  /** How often the correction has acted. */
  count: u32;
  isOff: bool;

  /** Call it where the correction is about to act. Says whether it may, and if so counts that. */
  permit(): bool {
    this.count += u32(!this.isOff);
    return !this.isOff;
  }
}

/** Everything that stands between a rig as its file describes it and the screen. docs/internals.md explains each. */
@shared
@unmanaged
export class CorrectionTable {
  // These change the rig's definition.
  /** Joints are solved in the order that Bullet would take. */
  jointOrder: Correction;
  /** A chain that is too light for its load is given the inertia that makes it stable. */
  inertiaStabilization: Correction;

  // These change the solver's input.
  /** Chains fall into place, unseen, after a reset. */
  preRoll: Correction;
  /** A root that the app moves less often than it draws is felt as moving smoothly. */
  tickFilter: Correction;
  /** A chain is moved rigidly with an anchor that leaves its dead zone. */
  teleport: Correction;
  /** Chains feel no more than a certain spin of the root. */
  spinLimit: Correction;
  /** Chains feel nothing of a change of the world's origin or unit. */
  originShift: Correction;
  /** A skirt that a leg has tunnelled through is led back to its own side. */
  tunnelRecovery: Correction;
  /** A chain that has run away is put back at its animated pose. */
  divergenceGuard: Correction;
  /** A rig whose anchors and chains have stopped takes no steps. */
  sleep: Correction;
  /** A rig whose anchors have long been idle takes no steps, though its chains never stop. */
  forcedSleep: Correction;

  // These change only the picture.
  /** A chain is drawn on its anchor when the results have that anchor elsewhere. */
  reanchoring: Correction;
  /** In frames longer than a step, the error of the anchors' predicted poses is passed down each chain. */
  predictionCorrection: Correction;
  /** The chains of an anchor that is nearly still are low-pass filtered. */
  jitterFilter: Correction;
  /** Before a forced sleep, a swing fades to its middle. */
  idleFade: Correction;
  /** In and after a frame that is not ordinary, bodies are drawn near their joints. */
  jointProjection: Correction;
}
