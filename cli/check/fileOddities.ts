// What MMD plays in a model's file, and babylon-mmd alone gets wrong.
import { PmdBoneType, misplacedChains, readPmdSkeleton } from "../../src/mmd/pmdBytes.js";
import { appendOf } from "../../src/mmd/pmdEyes.js";
import type { PmxModel } from "../../src/mmd/PmxModel.js";
import { NAME_BYTES, createNameFinder, cutName } from "../../src/mmd/vmdNames.js";
import type { ModelFile } from "../files/inputs.js";
import { type Oddity, among } from "./Oddity.js";

const WITH_READERS = 'import "yuremono/readers"';

export function fileOddities(file: ModelFile, model: PmxModel): Oddity[] {
  return [...ofPmd(file, model), ...ofNames(model)];
}

function ofPmd(file: ModelFile, { bones }: PmxModel): Oddity[] {
  const pmd = readPmdSkeleton(file.bytes);
  const odd = among(bones.map(({ name }, index) => ({ name, index, type: pmd?.bones[index]?.type })));
  const misplaced = new Set(pmd ? misplacedChains(pmd).map(({ goal }) => goal) : []);
  const limited = new Set(
    bones.flatMap(({ ik }) => ik?.links.flatMap((link) => (link.limitation ? link.target : [])) ?? []),
  );
  return [
    odd(
      "pmd-follower",
      "PMD bones that turn with another, as eyes do",
      `babylon-mmd misreads them. Those that name 両目 follow it anyway, and the rest need ${WITH_READERS}.`,
      // A BPMX file that was converted from a PMD keeps the misread append.
      ({ type, index }) => type === PmdBoneType.followsTurn || appendOf(bones, index) !== bones[index].appendTransform,
    ),
    odd(
      "pmd-twist-helper",
      "PMD bones that take a share of another's turn, as twist helpers do",
      `They turn only in an app that has ${WITH_READERS}.`,
      ({ type }) => type === PmdBoneType.sharesTurn,
    ),
    odd(
      "pmd-knee",
      "A PMD's knees under IK",
      `They straighten only in an app that has ${WITH_READERS}. Elsewhere they stay bent by 29° or more.`,
      ({ index }) => !!pmd && limited.has(index),
    ),
    odd(
      "pmd-ik-order",
      "IK bones that a PMD lists out of the bones' order",
      `An app needs ${WITH_READERS} to load the model. The chains are then solved in the list's order.`,
      ({ index }) => misplaced.has(index),
    ),
  ];
}

function ofNames({ bones, morphs }: PmxModel): Oddity[] {
  const boneNames = bones.map(({ name }) => name);
  const named = [boneNames, morphs.map(({ name }) => name)].flatMap((all) => {
    const names = [...new Set(all)];
    const find = createNameFinder(names, NAME_BYTES.track);
    return names.map((name) => {
      const cut = cutName(name, NAME_BYTES.track);
      return { name, isCut: cut !== name, isAmbiguous: find(cut).length > 1 };
    });
  });
  return [
    among(named)(
      "long-name",
      `Bones and morphs with a name of over ${NAME_BYTES.track} bytes`,
      "A VMD holds only its start, by which keys reach them. Under babylon-mmd they do not.",
      ({ isCut }) => isCut,
    ),
    among(named)(
      "ambiguous-name",
      `Bones or morphs whose names are alike in their first ${NAME_BYTES.track} bytes`,
      "One whose whole name that is takes a VMD's keys, or else the first. Rename the others.",
      ({ isAmbiguous }) => isAmbiguous,
    ),
    among([...new Set(boneNames)].map((name) => ({ name })))(
      "shared-name",
      "Names that several bones have",
      "The first bone takes the keys. Under babylon-mmd the last does.",
      ({ name }) => boneNames.indexOf(name) !== boneNames.lastIndexOf(name),
    ),
  ];
}
