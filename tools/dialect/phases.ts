/**
 * The functions that make up the phases of a rig's step. A build for profilers does not inline them, so that a sample's
 * stack tells its phase. Each is called a few times a step, which costs nothing that can be measured.
 */
export const PHASE_FUNCTIONS = {
  "assembly/solvers/bullet/collision/BulletBroadPhase/BulletBroadPhase#update": "broadPhase",
  "assembly/solvers/bullet/collision/findContacts/findContacts": "narrowPhase",
  "assembly/solvers/bullet/BulletSolver/BulletSolver#begin": "setUp",
  "assembly/solvers/bullet/BulletSolver/BulletSolver#solve": "solve",
  "assembly/solvers/bullet/ContactSolver/ContactSolver#solveSplitImpulse": "solve",
  "assembly/solvers/bullet/BulletSolver/BulletSolver#finish": "integrate",
} as const;
