/** What differs between the versions of Bullet that the Bullet solver can follow. src/solver/profiles.ts has the values. */
@shared
@value
export class BulletProfile {
  /** The share of a joint limit's violation that one step removes. */
  limitErrorReduction: f32;
  /** The largest share of the way to a limit that a spring aims to cover in one step. */
  springErrorReduction: f32;
  /** The share of the gap between two surfaces that their contact lets them close in one step. */
  gapErrorReduction: f32;
  /** The depth (units) from which overlap is removed by the split impulse. */
  splitImpulseDepth: f32;
  /** The speed (units/s) below which an impact does not bounce. */
  minBounceSpeed: f32;
  /** The number of steps for which a contact point can bounce. */
  bounceSteps: f32;
  /** The largest angle (rad) that a body's spin may amount to in one step, before the rows are solved. */
  maxTurn: f32;
  /** What is added to a capsule's half extents (units) for its inertia and its contact breaking threshold. */
  capsuleMargin: f32;
  /** The largest radius by which a box's edges are rounded, as a share of its least half extent. */
  boxRoundingShare: f32;
  /** Whether damping comes after a step's gravity and other forces, so that a damping of 1 cancels them. */
  dampsForces: bool;
  /** Whether slow bodies lose further speed, by Bullet's "additional damping". */
  hasLowSpeedDamping: bool;
  hasGyroscopicTerm: bool;
  /** Whether both lever arms of a joint end at its origin on body B. Otherwise each ends at its own body's. */
  sharesJointOrigin: bool;
  /** Whether two spheres keep their contact points from step to step, as other shapes do. */
  keepsSphereContacts: bool;
}
