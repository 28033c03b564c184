// The two versions of Bullet that rigs can follow, as a table. assembly/body/BulletProfile.ts says what each row means.
import { oneOf } from "../support/checks.js";
import type { BulletProfile } from "../wasm/records.generated.js";

/**
 * The equations by which rigs move. `babylon-mmd` is that library's Bullet 3. `mmd` is Bullet 2.75, which MMD and PmxEditor
 * are reported to run.
 */
export type PhysicsProfile = "babylon-mmd" | "mmd";

export const DEFAULT_PROFILE: PhysicsProfile = "babylon-mmd";

export interface ProfileDef extends BulletProfile {
  /** Whether joints can have Bullet's "use offset for constraint frame", which came after 2.75. */
  readonly hasFrameOffset: boolean;
}

export const PROFILES: Readonly<Record<PhysicsProfile, ProfileDef>> = {
  "babylon-mmd": {
    limitErrorReduction: 0.475,
    springErrorReduction: 0.475,
    gapErrorReduction: 1,
    splitImpulseDepth: 0.04,
    minBounceSpeed: 0.2,
    bounceSteps: Infinity,
    maxTurn: Infinity,
    capsuleMargin: 0,
    boxRoundingShare: 0.1,
    dampsForces: false,
    hasLowSpeedDamping: true,
    hasGyroscopicTerm: true,
    sharesJointOrigin: false,
    keepsSphereContacts: false,
    hasFrameOffset: true,
  },
  mmd: {
    limitErrorReduction: 0.5,
    springErrorReduction: 0.2,
    gapErrorReduction: 0.2,
    splitImpulseDepth: Infinity,
    minBounceSpeed: 0,
    bounceSteps: 2,
    maxTurn: Math.PI / 2,
    capsuleMargin: 0.04,
    boxRoundingShare: 1,
    dampsForces: true,
    hasLowSpeedDamping: false,
    hasGyroscopicTerm: false,
    sharesJointOrigin: true,
    keepsSphereContacts: true,
    hasFrameOffset: false,
  },
};

export const PROFILE_NAMES = Object.keys(PROFILES) as readonly PhysicsProfile[];

export const checkProfile = oneOf(...PROFILE_NAMES);
