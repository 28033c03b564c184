// A model's physics as plain data. Every number is finite and every index is in range.
import type { BulletBodyDef, BulletColliderDef, BulletJointDef } from "../../solver/bulletDefs.js";
import type { Transform, Vec3 } from "../../support/tuples.js";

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
  readonly isOfPmx21: boolean;
  readonly joint: BulletJointDef;
}

/** How a simulated body hangs from the next one towards its anchor. */
export interface Link {
  readonly body: number;
  readonly parent: number;
  /** The joint between the two, in the frame of each. */
  readonly joint: Vec3;
  readonly jointInParent: Vec3;
}

export interface RigDef {
  /** In the file's order. */
  readonly bodies: readonly RigBodyDef[];
  /** In the order of solving. */
  readonly joints: readonly RigJointDef[];
  /**
   * The bodies that joints tie to an anchor, each by its shortest way there, whichever are switched off. Parents come
   * before their children.
   */
  readonly links: readonly Link[];
  /** The size of a model unit in these lengths. */
  readonly scale: number;
}
