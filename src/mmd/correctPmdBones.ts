// Puts back what babylon-mmd's reader loses as it turns a PMD's bones into a PMX's.
import type { Vec3 } from "../support/tuples.js";
import { type PmdSkeleton, PmdBoneType, chainsByBone, misplacedChains } from "./pmdBytes.js";
import { BoneFlag } from "./pmx.js";
import type { PmxBone } from "./PmxModel.js";

/** A bone as the reader leaves it. */
export type ReadBone = { -readonly [Field in keyof PmxBone]: PmxBone[Field] } & {
  tailPosition: number | [number, number, number];
};

/** The transform order that the reader gives IK bones. */
const IK_ORDER = 1;

/** The limits that a PMD's knees are solved with (rad): they bend backwards, by half a degree at the least. */
export const PMD_KNEE_LIMITS: Readonly<Record<"minimumAngle" | "maximumAngle", Vec3>> = {
  minimumAngle: [-Math.PI, 0, 0],
  maximumAngle: [-Math.PI / 360, 0, 0],
};

/**
 * Corrects the bones in place.
 *
 * @param bones What the reader made of the file, once its IK list was in the order of the bones.
 */
export function correctPmdBones(bones: readonly ReadBone[], file: PmdSkeleton): void {
  const familyOf = familiesOf(bones);
  correctAppends(bones, file);
  correctKneeLimits(bones);
  if (misplacedChains(file).length > 0) orderPmdChains(bones, goalsOf(file));
  appendAfterIk(bones, familyOf);
}

/** A bone whose transform order may be changed. */
type OrderedBone = Omit<PmxBone, "transformOrder"> & { transformOrder: number };

/** Returns a bone and all below it. */
type FamilyOf = (bone: number) => OrderedBone[];

function familiesOf(bones: readonly OrderedBone[]): FamilyOf {
  const children = bones.map((): number[] => []);
  bones.forEach(({ parentBoneIndex }, bone) => children[parentBoneIndex]?.push(bone));
  return (bone) => {
    const family = new Set([bone]);
    for (const member of family) for (const child of children[member]) family.add(child);
    return [...family].map((member) => bones[member]);
  };
}

function correctAppends(bones: readonly ReadBone[], file: PmdSkeleton): void {
  file.bones.forEach(({ type, tail, argument }, index) => {
    const bone = bones[index];
    if (type === PmdBoneType.followsTurn) {
      bone.appendTransform = { parentIndex: argument, ratio: 1 };
      bone.flag |= BoneFlag.appendsRotation | BoneFlag.visible | BoneFlag.tailIsBone;
      bone.tailPosition = tail > 0 ? tail : -1;
    } else if (type === PmdBoneType.sharesTurn) {
      // In 32 bits, as in a PMX, so that it is not taken for a misread eye's ratio.
      bone.appendTransform = { parentIndex: tail, ratio: Math.fround(argument / 100) };
      bone.flag = (bone.flag | BoneFlag.appendsRotation) & ~BoneFlag.visible;
      bone.tailPosition = -1;
    }
  });
}

/**
 * A PMD has no IK limits, so the reader supplies the knees': from -180 to -0.5. Those are degrees, and as radians they
 * keep a knee bent by 29°. A limit that can be in radians is left alone, in case a later reader converts them itself.
 */
export function correctKneeLimits(bones: readonly PmxBone[]): void {
  const toRadians = (angles: Vec3): number[] => angles.map((angle) => (angle * Math.PI) / 180);
  for (const { limitation } of bones.flatMap(({ ik }) => ik?.links ?? [])) {
    if (!limitation || limitation.minimumAngle[0] >= -2 * Math.PI) continue;
    const { minimumAngle, maximumAngle } = limitation;
    Object.assign(limitation, { minimumAngle: toRadians(minimumAngle), maximumAngle: toRadians(maximumAngle) });
  }
}

/** Returns the bones that the reader has made the chains' goals, in the file's order. */
function goalsOf(file: PmdSkeleton): number[] {
  // For each chain of a bone but its first, the reader adds a bone at the end.
  let added = file.bones.length;
  const sorted = chainsByBone(file).filter(({ goal }) => goal < file.bones.length);
  const goals = new Map(sorted.map((chain, i) => [chain, chain.goal === sorted[i - 1]?.goal ? added++ : chain.goal]));
  return file.chains.flatMap((chain) => goals.get(chain) ?? []);
}

/** Has the chains solved in the order of these goals, by transform order, so that every bone keeps its index. */
export function orderPmdChains(bones: readonly OrderedBone[], goals: readonly number[]): void {
  const familyOf = familiesOf(bones);
  let order = IK_ORDER;
  let previous = -1;
  for (const goal of goals.filter((goal) => bones[goal])) {
    order = Math.max(goal < previous ? order + 1 : order, bones[goal].transformOrder);
    delay(familyOf(goal), order);
    previous = goal;
  }
}

/** A bone that appends from an IK link must wait for IK to turn it, unless IK in turn needs that bone in place. */
function appendAfterIk(bones: readonly ReadBone[], familyOf: FamilyOf): void {
  const links = new Set<PmxBone>(bones.flatMap(({ ik }) => ik?.links.map(({ target }) => bones[target]) ?? []));
  const effectors = new Set<PmxBone>(bones.flatMap(({ ik }) => (ik ? bones[ik.target] : [])));
  const lastOrder = bones.reduce((last, { transformOrder }) => Math.max(last, transformOrder), 0) + 1;
  bones.forEach(({ appendTransform }, bone) => {
    if (!appendTransform || !links.has(bones[appendTransform.parentIndex])) return;
    const family = familyOf(bone);
    if (!family.some((member) => member.ik || links.has(member) || effectors.has(member))) delay(family, lastOrder);
  });
}

function delay(bones: readonly OrderedBone[], order: number): void {
  for (const bone of bones) bone.transformOrder = Math.max(bone.transformOrder, order);
}
