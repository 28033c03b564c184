// Which bones need keys, and which IK must be off, for a player without physics to show the simulated pose.
import { bonesOfBodies, isSimulated } from "../../src/mmd/describeRig.js";
import { restPoseOf } from "../../src/babylon/model/skinning.js";
import { describeSkeleton } from "../../src/mmd/describeSkeleton.js";
import { Hierarchy } from "../../src/core/skeleton/Hierarchy.js";
import { type BoneDef, NO_BONE } from "../../src/core/skeleton/SkeletonDef.js";
import { encodeShiftJis } from "../../scenes/formats/shiftJis.js";
import { NAME_BYTES, type NameFinder, createNameFinder, cutName } from "../../src/mmd/vmdNames.js";
import { quote } from "../../src/support/text.js";
import type { RunningModel } from "../startModel.js";

export interface KeyedBone {
  readonly index: number;
  readonly name: string;
  readonly isSimulated: boolean;
  /** Whether the bone is solved before its parent. A player then takes it to have none, unless IK solves it again. */
  readonly precedesParent: boolean;
}

/** A bone that the file should name and cannot. */
export interface Unnamed {
  readonly bone: string;
  readonly reason: string;
}

export interface BakePlan {
  /** The bones that get a key in every frame, parents first. */
  readonly keyed: readonly KeyedBone[];
  readonly ikSwitchedOff: readonly string[];
  readonly unnamed: readonly Unnamed[];
  /** The bones that the file names by a cut or a shared name, which only some players match as MMD does. */
  readonly looselyNamed: readonly string[];
}

export function planBake({ metadata, model, runtime }: RunningModel): BakePlan {
  const { bones } = describeSkeleton(metadata, restPoseOf(model.skeleton), runtime);
  const hierarchy = new Hierarchy(bones);
  const bonesOf = (bodies: typeof metadata.rigidBodies): number[] =>
    bonesOfBodies({ rigidBodies: bodies, bones: metadata.bones }).filter((bone) => bone !== NO_BONE);
  const simulated = new Set(bonesOf(metadata.rigidBodies.filter(isSimulated)));
  const moved = movedBy(simulated, bones);

  // A bone whose body holds a joint stays behind when its parent swings, which on playback takes keys.
  const holders = metadata.joints.flatMap(({ rigidbodyIndexA: a, rigidbodyIndexB: b }) =>
    [a, b].flatMap((body) => metadata.rigidBodies[body] ?? []),
  );
  const needKeys = new Set([...simulated, ...bonesOf(holders).filter((bone) => moved.has(bone))]);

  // Live, a chain that is solved before physics sees only the animated pose. On playback it would see the baked one.
  const chains = new Set<number>();
  for (let known = -1; known < chains.size;) {
    known = chains.size;
    bones.forEach(({ ik, afterPhysics }, goal) => {
      if (!ik) return;
      const links = ik.links.map(({ bone }) => bone);
      const seesPhysics = !afterPhysics && [goal, ik.effector, ...links].some((bone) => moved.has(bone));
      if (!seesPhysics && !links.some((bone) => needKeys.has(bone))) return;
      chains.add(goal);
      for (const link of links) needKeys.add(link);
    });
  }

  const names = metadata.bones.map(({ name }) => name);
  const findBone = createNameFinder(names, NAME_BYTES.track);
  const ikNames = metadata.bones.map(({ name, ik }) => ik && name);
  const findChain = createNameFinder(ikNames, NAME_BYTES.ikSwitch);
  const unnamed: Unnamed[] = [];
  const looselyNamed = new Set<string>();
  const canName = (bone: number, find: NameFinder, width: number): boolean => {
    const name = names[bone];
    const reason = whyUnnamed(bone, names, find, width);
    if (reason) unnamed.push({ bone: name, reason });
    else if (cutName(name, width) !== name || names.lastIndexOf(name) !== bone) looselyNamed.add(name);
    return !reason;
  };
  const order = [...hierarchy.order(false), ...hierarchy.order(true)];
  const keyed = [...needKeys]
    .sort((a, b) => a - b)
    .filter((bone) => canName(bone, findBone, NAME_BYTES.track))
    .sort((a, b) => hierarchy.lineage(a).length - hierarchy.lineage(b).length)
    .map((index) => ({
      index,
      name: names[index],
      isSimulated: simulated.has(index),
      precedesParent: order.indexOf(index) < order.indexOf(bones[index].parent),
    }));
  const ikSwitchedOff = [...chains]
    .filter((goal) => canName(goal, findChain, NAME_BYTES.ikSwitch))
    .map((goal) => names[goal]);
  return { keyed, ikSwitchedOff, unnamed, looselyNamed: [...looselyNamed] };
}

/** The `sources`, and all bones that follow them through a parent or an append source. */
function movedBy(sources: ReadonlySet<number>, bones: readonly BoneDef[]): Set<number> {
  const moved = new Set(sources);
  for (const source of moved) {
    bones.forEach(({ parent, append }, bone) => {
      if (parent === source || append?.source === source) moved.add(bone);
    });
  }
  return moved;
}

/** Why no name in a VMD file reaches a bone, if so. */
function whyUnnamed(bone: number, names: readonly string[], find: NameFinder, width: number): string | undefined {
  const name = names[bone];
  try {
    if (encodeShiftJis(name).includes(0)) return "has a zero byte, which ends a name";
  } catch {
    return "has a character that Shift-JIS lacks";
  }
  const [taker] = find(cutName(name, width));
  if (taker === bone) return undefined;
  if (names[taker] === name) return "is the name of several bones, and the first takes its keys";
  return `is ambiguous once cut to ${width} bytes, and ${quote(names[taker])} takes its keys`;
}
