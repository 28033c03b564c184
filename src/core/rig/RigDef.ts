// A model's physics as plain data. Every number is finite and every index is in range.
import type { BulletBodyDef, BulletColliderDef, BulletJointDef } from "../../solver/bulletDefs.js";
import type { Transform } from "../../support/tuples.js";

export interface RigBodyDef {
  readonly name: string;
  readonly englishName?: string;
  /** MMD's mode 0: the body follows its bone. */
  readonly isAnchor: boolean;
  /** NO_BONE if it has none. */
  readonly bone: number;
  /** MMD's mode 2: the bone takes only the body's rotation. */
  readonly keepsBonePosition: boolean;
  /** In model space, at rest. */
  readonly pose: Transform;
  readonly body: BulletBodyDef;
  /** A body with a size of zero touches nothing. */
  readonly collider: BulletColliderDef | undefined;
}

export interface RigJointDef {
  readonly a: number;
  readonly b: number;
  /** Whether it is of a type that only PMX 2.1 has. */
  readonly isOfPmx21?: boolean;
  readonly joint: BulletJointDef;
}

export interface RigDef {
  /** In the file's order. */
  readonly bodies: readonly RigBodyDef[];
  readonly joints: readonly RigJointDef[];
  /** The size of a model unit in these lengths. */
  readonly scale: number;
}
