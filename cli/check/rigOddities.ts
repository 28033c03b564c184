// Where the runtime changes a value, the change is read from its definitions. The rest it keeps, as Bullet does.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { BodyMode, JointType } from "../../src/mmd/pmx.js";
import { NO_BONE } from "../../src/core/skeleton/SkeletonDef.js";
import { type Oddity, among } from "./Oddity.js";
import { findTouching, reachOf } from "./findTouching.js";
import type { ReadBody, ReadJoint, ReadRig } from "./readRig.js";

/** Where a value starts to be worth a remark. Lengths are in units. */
const ODD = { size: 0.01, friction: 10, massRatio: 100, spring: 10_000, pivotGap: 3, chainDepth: 20 };

/** A quarter turn, less what editors lose in rounding. Euler angles are singular there about Y. */
const QUARTER_TURN = Math.PI / 2 - 1e-3;

export function rigOddities(rig: ReadRig): Oddity[] {
  return [...ofNumbers(rig), ...ofBodies(rig), ...ofLimits(rig), ...ofJoints(rig), ...ofBones(rig)];
}

function ofNumbers({ bodies }: ReadRig): Oddity[] {
  const odd = among(bodies);
  return [
    odd(
      "damping",
      "Simulated bodies with damping below 0, or of 1 or more",
      "It is held to 0 to 1. At 1 a body loses all of its speed in each step.",
      ({ file, def }) =>
        !def.isAnchor &&
        (["linearDamping", "angularDamping"] as const).some((key) => def.body[key] !== file[key] || file[key] === 1),
    ),
    odd(
      "no-mass",
      "Simulated bodies without mass",
      "No force moves them.",
      ({ def }) => !def.isAnchor && def.body.mass === 0,
    ),
    odd("no-size", "Bodies with a size of 0", "They touch nothing.", ({ def }) => !def.collider),
    odd(
      "tiny",
      `Bodies under ${ODD.size} units in size`,
      "Kept. Other bodies may pass through them.",
      ({ file, def }) => !!def.collider && file.shapeSize.some((size) => size > 0 && size < ODD.size),
    ),
    odd(
      "friction",
      `Bodies with friction below 0 or above ${ODD.friction}`,
      "Below 0 counts as 0, and a contact caps the product of its two frictions.",
      ({ file, def: { collider } }) =>
        !!collider && (collider.friction !== file.friction || collider.friction > ODD.friction),
    ),
  ];
}

function ofBodies({ bodies, bones, joints }: ReadRig): Oddity[] {
  const odd = among(bodies);
  const { overlapping, unanswered } = findTouching(bodies);
  const depths = depthsOf(bodies, joints);
  return [
    odd(
      "bone-by-name",
      "Bodies whose bone index is not valid",
      "Each goes to the bone that has its name.",
      ({ file, def }) => def.bone !== NO_BONE && def.bone !== file.boneIndex,
    ),
    odd(
      "no-bone",
      "Bodies without a bone",
      "A simulated one acts through its joints and contacts alone. One in mode 0 follows the root.",
      ({ def }) => def.bone === NO_BONE,
    ),
    odd(
      "anchor-under-physics",
      "Mode 0 bodies under a simulated bone",
      "They follow the animated pose, not the swinging one.",
      ({ def }) => def.isAnchor && bones[def.bone]?.hasSimulatedAncestor,
    ),
    odd(
      "mode-2-as-1",
      "Mode 2 bodies joined to a simulated body on their parent bone",
      "They count as mode 1, and so move their bones too.",
      ({ file, def }) => file.physicsMode === BodyMode.simulatedRotation && !def.keepsBonePosition,
    ),
    odd(
      "mode-2-under-physics",
      "Other mode 2 bodies under a simulated bone",
      "Their bones keep the animated position while their parents swing.",
      ({ def }) => def.keepsBonePosition && bones[def.bone]?.hasSimulatedAncestor,
    ),
    odd(
      "overlap",
      "Simulated bodies that overlap another in the bind pose",
      "Contacts push them apart from the first step, even against a joint.",
      (body) => overlapping.has(body),
    ),
    odd(
      "one-sided-mask",
      "Bodies whose mask asks for a body that refuses them",
      "Two bodies collide only if both masks agree.",
      (body) => unanswered.has(body),
    ),
    odd(
      "loose",
      "Simulated bodies that no joints tie to a fixed one",
      "They fall until something stops them.",
      (body) => !depths.has(body),
    ),
    odd(
      "deep-chain",
      `Bodies more than ${ODD.chainDepth} joints down a chain`,
      "Kept. Such a chain stretches, as it does under Bullet.",
      (body) => (depths.get(body) ?? 0) > ODD.chainDepth,
    ),
  ];
}

interface Axis {
  readonly lower: number;
  readonly upper: number;
  readonly spring: number;
}

function ofLimits({ joints }: ReadRig): Oddity[] {
  // The other types keep other things in these fields.
  const odd = among(joints.filter(({ file }) => file.type <= JointType.sixAxis));
  const onAnyAxis =
    (isOdd: (axis: Axis) => boolean) =>
    ({ file }: ReadJoint): boolean =>
      [0, 1, 2].some(
        (i) =>
          isOdd({ lower: file.positionMin[i], upper: file.positionMax[i], spring: file.springPosition[i] }) ||
          isOdd({ lower: file.rotationMin[i], upper: file.rotationMax[i], spring: file.springRotation[i] }),
      );
  return [
    odd(
      "inverted-limits",
      "Joints with a lower limit above the upper",
      "That axis is free.",
      onAnyAxis(({ lower, upper }) => lower > upper),
    ),
    odd(
      "rest-outside-limits",
      "Joints whose bind pose is outside their limits",
      "They are pulled inside in the first steps.",
      onAnyAxis(({ lower, upper }) => lower <= upper && (lower > 0 || upper < 0)),
    ),
    odd(
      "wide-y-limits",
      "Joints with a Y limit of 90° or more",
      "Kept. The angle about Y never passes 90°, and near it the other two may flip.",
      ({ file: { rotationMin, rotationMax } }) =>
        rotationMin[1] <= rotationMax[1] && Math.max(-rotationMin[1], rotationMax[1]) >= QUARTER_TURN,
    ),
    odd(
      "locked-spring",
      "Joints with a spring on a locked axis",
      "That spring does nothing.",
      onAnyAxis(({ lower, upper, spring }) => lower === upper && spring !== 0),
    ),
    odd(
      "stiff-spring",
      `Joints with a spring of ${ODD.spring} or more`,
      "Kept. A spring this stiff may tremble.",
      onAnyAxis(({ lower, upper, spring }) => lower !== upper && spring >= ODD.spring),
    ),
  ];
}

function ofJoints({ joints, idleJoints }: ReadRig): Oddity[] {
  const odd = among(joints);
  const pairOf = ({ file }: ReadJoint): string => [file.rigidbodyIndexA, file.rigidbodyIndexB].sort().join();
  const lastOnPair = new Map(joints.map((joint) => [pairOf(joint), joint]));
  const crowded = new Set(joints.filter((joint) => lastOnPair.get(pairOf(joint)) !== joint).map(pairOf));
  const gap = ({ file }: ReadJoint, { def }: ReadBody): number =>
    Vector3.Distance(new Vector3(...file.position), new Vector3(...def.pose.position)) - reachOf(def);
  return [
    odd(
      "joint-type",
      "Joints of PMX 2.1's types",
      "They move as the format says, but for a cone's motor. MMD does not read them, and babylon-mmd misreads them.",
      ({ file }) => file.type !== JointType.sixAxisSpring,
    ),
    among(idleJoints)("idle-joint", "Joints between two mode 0 bodies", "They are left out.", () => true),
    odd("shared-pair", "Joints that share their two bodies with another", "All of them are solved.", (joint) =>
      crowded.has(pairOf(joint)),
    ),
    odd(
      "far-pivot",
      `Joints over ${ODD.pivotGap} units from a simulated body that they hold`,
      "Kept. The long lever makes them give more.",
      (joint) => [joint.a, joint.b].some((body) => !body.def.isAnchor && gap(joint, body) > ODD.pivotGap),
    ),
    odd(
      "mass-ratio",
      `Joints between masses that differ over ${ODD.massRatio} times`,
      "Kept. They stretch if the heavy body hangs from the light one.",
      ({ a, b }) => {
        const masses = [a.def.body.mass, b.def.body.mass];
        return Math.min(...masses) > 0 && Math.max(...masses) > ODD.massRatio * Math.min(...masses);
      },
    ),
  ];
}

function ofBones({ bones }: ReadRig): Oddity[] {
  const odd = among(bones);
  return [
    odd(
      "shared-bone",
      "Bones with several simulated bodies",
      "The last of them places the bone.",
      ({ movers }) => movers.length > 1,
    ),
    odd(
      "after-physics",
      "After-physics bones with a simulated body",
      "The animation places them last, so their bodies' sway does not show.",
      ({ def, movers }) => def.afterPhysics && movers.length > 0,
    ),
    odd(
      "ik-over-physics",
      "IK bones with simulated links",
      "Physics places those links, unless a motion switches their bodies off.",
      ({ def }) => def.ik?.links.some(({ bone }) => bones[bone].movers.length > 0) ?? false,
    ),
  ];
}

/** For each body, the fewest joints to one that no force moves. Bodies without such a path are missing. */
function depthsOf(bodies: readonly ReadBody[], joints: readonly ReadJoint[]): Map<ReadBody, number> {
  const depths = new Map(bodies.filter(({ def }) => def.body.mass === 0).map((body) => [body, 0]));
  for (const [body, depth] of depths) {
    for (const { a, b } of joints) {
      const next = a === body ? b : b === body ? a : body;
      if (!depths.has(next)) depths.set(next, depth + 1);
    }
  }
  return depths;
}
