import type { BulletAxesDef, BulletColliderDef, BulletJointDef } from "../../solver/bulletDefs.js";
import { type PrimitiveDef, roundedBoxOf, shapeCodeOf } from "../../solver/shapes.js";
import { ZERO } from "../../support/algebra.js";
import type { Transform, Vec3 } from "../../support/tuples.js";
import type { Layout } from "../../wasm/Layout.js";
import { BodyRow, JointRow, Shape } from "../../wasm/records.generated.js";
import type { Link, RigBodyDef, RigDef, RigJointDef } from "./RigDef.js";

const DOUBLE_BYTES = Float64Array.BYTES_PER_ELEMENT;

/** Where each field is in a row, and the length of a row. assembly/rig/plan/rows.ts says what the fields mean. */
export const BODY = columnsOf(BodyRow);
export const JOINT = columnsOf(JointRow);

/** The `shape` of a body that touches nothing. */
export const NO_SHAPE = -1;

/** The kernel lists each link as its body, its parent and its joint's row. */
export const LINK_WORDS = 3;

/** How a joint lets its two bodies move. */
export type JointMotion = Pick<BulletJointDef, "linear" | "angular" | "cone" | "motorSpeed" | "motorForce">;

/**
 * A rig as rows of numbers, which the kernel completes and analyses as a `KernelRig` takes them. Each rig has its own.
 * A model is made while scripts are still interpreted, when objects for each body and joint would take most of the time,
 * so those of `RigDef` are made only if something reads them.
 */
export class RigTable implements RigDef {
  readonly scale: number;
  /** Bullet's "use offset for constraint frame". */
  readonly usesFrameOffset: boolean;
  readonly bodyCount: number;
  readonly jointCount: number;
  /** The number of bodies that have a shape. */
  colliderCount = 0;
  /** Whether a joint's motor keeps the rig moving. */
  hasMotors = false;
  readonly bodyRows: Float64Array;
  readonly jointRows: Float64Array;
  readonly names: string[] = [];
  readonly englishNames: (string | undefined)[] = [];
  /** The joints' rows in the order of solving. The kernel fills it in. */
  readonly jointOrder: Int32Array;
  #linkWords: Int32Array = new Int32Array(0);
  #bodies: readonly RigBodyDef[] | undefined;
  #joints: readonly RigJointDef[] | undefined;
  #links: readonly Link[] | undefined;

  /** @param jointSource A table whose joints this one shares. */
  constructor(bodyCount: number, jointCount: number, scale: number, usesFrameOffset: boolean, jointSource?: RigTable) {
    this.scale = scale;
    this.usesFrameOffset = usesFrameOffset;
    this.bodyCount = bodyCount;
    this.jointCount = jointCount;
    this.bodyRows = new Float64Array(bodyCount * BODY.length);
    this.jointRows = jointSource?.jointRows ?? new Float64Array(jointCount * JOINT.length);
    this.jointOrder = jointSource?.jointOrder ?? new Int32Array(jointCount);
  }

  get bodies(): readonly RigBodyDef[] {
    return (this.#bodies ??= this.names.map((_, body) => this.#readBody(body)));
  }

  get joints(): readonly RigJointDef[] {
    return (this.#joints ??= Array.from(this.jointOrder, (row) => this.#readJoint(row)));
  }

  get links(): readonly Link[] {
    return (this.#links ??= this.readLinks(this.#linkWords));
  }

  setBody(
    index: number,
    { name, englishName, isAnchor, bone, keepsBonePosition, pose, body, collider }: RigBodyDef,
  ): void {
    const rows = this.bodyRows;
    const at = index * BODY.length;
    this.names[index] = name;
    this.englishNames[index] = englishName;
    rows.set(pose.position, at + BODY.position);
    rows.set(pose.rotation, at + BODY.rotation);
    rows.set(body.inertia, at + BODY.inertia);
    rows[at + BODY.mass] = body.mass;
    rows[at + BODY.linearDamping] = body.linearDamping;
    rows[at + BODY.angularDamping] = body.angularDamping;
    rows[at + BODY.bone] = bone;
    rows[at + BODY.keepsBonePosition] = +keepsBonePosition;
    rows[at + BODY.isAnchor] = rows[at + BODY.followsBone] = +isAnchor;
    rows[at + BODY.shape] = collider ? shapeCodeOf(collider.shape.kind) : NO_SHAPE;
    if (!collider) return;
    const { core, radius } = roundedBoxOf(collider.shape);
    this.colliderCount++;
    rows.set(core, at + BODY.core);
    rows[at + BODY.radius] = radius;
    rows[at + BODY.friction] = collider.friction;
    rows[at + BODY.restitution] = collider.restitution;
    rows[at + BODY.groups] = collider.groups | 0;
    rows[at + BODY.mask] = collider.mask | 0;
  }

  /** Says which bodies a joint joins, and where it is in model space, at rest. */
  placeJoint(index: number, a: number, b: number, position: Vec3, rotation: Transform["rotation"]): void {
    const rows = this.jointRows;
    const at = index * JOINT.length;
    rows[at + JOINT.a] = a;
    rows[at + JOINT.b] = b;
    rows.set(position, at + JOINT.positionB);
    rows.set(rotation, at + JOINT.rotationB);
  }

  setJointMotion(index: number, motion: JointMotion): void {
    const { linear, angular, cone = ZERO, motorSpeed = ZERO, motorForce = ZERO } = motion;
    const rows = this.jointRows;
    const at = index * JOINT.length;
    rows.set(linear.lower, at + JOINT.linearLower);
    rows.set(linear.upper, at + JOINT.linearUpper);
    rows.set(linear.stiffness, at + JOINT.linearStiffness);
    rows.set(angular.lower, at + JOINT.angularLower);
    rows.set(angular.upper, at + JOINT.angularUpper);
    rows.set(angular.stiffness, at + JOINT.angularStiffness);
    rows.set(cone, at + JOINT.cone);
    rows.set(motorSpeed, at + JOINT.motorSpeed);
    rows.set(motorForce, at + JOINT.motorForce);
    this.hasMotors ||= motorForce.some((most, i) => most && motorSpeed[i]);
  }

  /** Notes that the kernel has corrected the rows, and has found these links. */
  finish(linkWords: Int32Array): void {
    this.#linkWords = linkWords;
    this.#bodies = this.#joints = this.#links = undefined;
  }

  /** Returns a table of the anchors alone. */
  anchors(): RigTable {
    const anchors = this.bodies.filter(({ isAnchor }) => isAnchor);
    const table = new RigTable(anchors.length, 0, this.scale, this.usesFrameOffset);
    anchors.forEach((body, i) => table.setBody(i, body));
    return table;
  }

  /** Returns a table with the same joints, whose bodies may be changed. */
  copyBodies(): RigTable {
    const table = new RigTable(this.bodyCount, this.jointCount, this.scale, this.usesFrameOffset, this);
    table.bodyRows.set(this.bodyRows);
    return Object.assign(table, { names: this.names, colliderCount: this.colliderCount });
  }

  readLinks(words: Int32Array): Link[] {
    const rows = this.jointRows;
    return Array.from({ length: words.length / LINK_WORDS }, (_, i) => {
      const body = words[i * LINK_WORDS];
      const at = words[i * LINK_WORDS + 2] * JOINT.length;
      const isB = rows[at + JOINT.b] === body;
      return {
        body,
        parent: words[i * LINK_WORDS + 1],
        joint: vectorAt(rows, at + (isB ? JOINT.positionB : JOINT.positionA)),
        jointInParent: vectorAt(rows, at + (isB ? JOINT.positionA : JOINT.positionB)),
      };
    });
  }

  #readBody(index: number): RigBodyDef {
    const rows = this.bodyRows;
    const at = index * BODY.length;
    return {
      name: this.names[index],
      englishName: this.englishNames[index],
      isAnchor: rows[at + BODY.isAnchor] !== 0,
      bone: rows[at + BODY.bone] | 0,
      keepsBonePosition: rows[at + BODY.keepsBonePosition] !== 0,
      pose: poseAt(rows, at + BODY.position, at + BODY.rotation),
      body: {
        mass: rows[at + BODY.mass],
        inertia: vectorAt(rows, at + BODY.inertia),
        linearDamping: rows[at + BODY.linearDamping],
        angularDamping: rows[at + BODY.angularDamping],
      },
      collider: rows[at + BODY.shape] === NO_SHAPE ? undefined : colliderAt(rows, at),
    };
  }

  #readJoint(index: number): RigJointDef {
    const rows = this.jointRows;
    const at = index * JOINT.length;
    const axesAt = (lower: number, upper: number, stiffness: number): BulletAxesDef => ({
      lower: vectorAt(rows, at + lower),
      upper: vectorAt(rows, at + upper),
      stiffness: vectorAt(rows, at + stiffness),
    });
    return {
      a: rows[at + JOINT.a] | 0,
      b: rows[at + JOINT.b] | 0,
      isOfPmx21: rows[at + JOINT.isOfPmx21] !== 0,
      joint: {
        frameA: poseAt(rows, at + JOINT.positionA, at + JOINT.rotationA),
        frameB: poseAt(rows, at + JOINT.positionB, at + JOINT.rotationB),
        linear: axesAt(JOINT.linearLower, JOINT.linearUpper, JOINT.linearStiffness),
        angular: axesAt(JOINT.angularLower, JOINT.angularUpper, JOINT.angularStiffness),
        cone: vectorAt(rows, at + JOINT.cone),
        motorSpeed: vectorAt(rows, at + JOINT.motorSpeed),
        motorForce: vectorAt(rows, at + JOINT.motorForce),
        usesFrameOffset: this.usesFrameOffset,
      },
    };
  }
}

function columnsOf<Row>({ offsets, bytes }: Layout<Row>): Readonly<Record<keyof Row | "length", number>> {
  const fields = Object.entries<number>({ ...offsets, length: bytes });
  return Object.fromEntries(fields.map(([name, at]) => [name, at / DOUBLE_BYTES])) as Record<
    keyof Row | "length",
    number
  >;
}

function vectorAt(rows: Float64Array, at: number): Vec3 {
  return [rows[at], rows[at + 1], rows[at + 2]];
}

function poseAt(rows: Float64Array, position: number, at: number): Transform {
  return { position: vectorAt(rows, position), rotation: [rows[at], rows[at + 1], rows[at + 2], rows[at + 3]] };
}

function colliderAt(rows: Float64Array, at: number): BulletColliderDef {
  return {
    shape: shapeAt(rows, at),
    friction: rows[at + BODY.friction],
    restitution: rows[at + BODY.restitution],
    groups: rows[at + BODY.groups] | 0,
    mask: rows[at + BODY.mask] | 0,
  };
}

function shapeAt(rows: Float64Array, at: number): PrimitiveDef {
  const core = vectorAt(rows, at + BODY.core);
  const radius = rows[at + BODY.radius];
  if (rows[at + BODY.shape] === Shape.Box) return { kind: "box", halfExtents: core };
  return rows[at + BODY.shape] === Shape.Capsule
    ? { kind: "capsule", radius, length: 2 * core[1] }
    : { kind: "sphere", radius };
}
