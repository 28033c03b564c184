/**
 * The functions that make up the phases of a rig's step. A build for profilers does not inline them, so that a sample's
 * stack tells its phase. Each is called a few times a step, which costs nothing that can be measured.
 */
export const PHASE_FUNCTIONS = {
  "assembly/tuned/collision/BroadPhase/BroadPhase#update": "broadPhase",
  "assembly/tuned/collision/findContacts/findContacts": "narrowPhase",
  "assembly/tuned/TunedSolver/TunedSolver#begin": "setUp",
  "assembly/tuned/TunedSolver/TunedSolver#solve": "solve",
  "assembly/tuned/ContactSolver/ContactSolver#pushApart": "solve",
  "assembly/tuned/TunedSolver/TunedSolver#finish": "integrate",
} as const;
