// A skeleton as plain data. Every number is finite, every index is in range, and parents form no cycle.
import type { Quat, Vec3 } from "../../support/tuples.js";

/** Stands where a bone's index would, for none. */
export const NO_BONE = -1;

export interface BoneDef {
  readonly name: string;
  readonly englishName: string;
  readonly parent: number;
  /** The rest position relative to the parent. */
  readonly offset: Vec3;
  /** The rest position in model space. */
  readonly position: Vec3;
  readonly transformOrder: number;
  readonly afterPhysics: boolean;
  readonly fixedAxis: Vec3 | undefined;
  readonly append: AppendDef | undefined;
  readonly ik: IkDef | undefined;
}

/** An append (付与): a bone takes `ratio` of another's rotation, position or both, on top of its own. */
export interface AppendDef {
  readonly source: number;
  readonly ratio: number;
  readonly rotation: boolean;
  readonly position: boolean;
  readonly inModelSpace: boolean;
}

/** An IK chain. Its goal is the bone that holds this definition. */
export interface IkDef {
  /** The bone that the chain brings to its goal. */
  readonly effector: number;
  readonly iterations: number;
  /** The most that the first link turns in one iteration (rad). The nth link may turn n times that. */
  readonly stepAngle: number;
  /** The bones that the chain turns, from the effector towards the root. */
  readonly links: readonly { readonly bone: number; readonly limits: readonly [Vec3, Vec3] | undefined }[];
}

/** One bone's part in a morph, which applies with `ratio` times that morph's weight. */
export interface BoneMorphDef {
  readonly morph: number;
  readonly ratio: number;
  readonly bone: number;
  readonly position: Vec3;
  readonly rotation: Quat;
}

export interface SkeletonDef {
  readonly bones: readonly BoneDef[];
  readonly morphCount: number;
  readonly boneMorphs: readonly BoneMorphDef[];
}
