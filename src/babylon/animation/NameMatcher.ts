import type { ILogger } from "babylon-mmd/esm/Loader/Parser/ILogger.js";
import type {
  IMmdRuntimeModelAnimation,
  IMmdRuntimeModelAnimationWithBindingInfo,
} from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import type { IMmdModel } from "babylon-mmd/esm/Runtime/IMmdModel.js";
import { NAME_BYTES, type NameFinder, createNameFinder } from "../../mmd/vmdNames.js";
import type { BindingTarget } from "./BindingTarget.js";
import { trackNamesOf } from "./trackNames.js";

/** How babylon-mmd's binders say that a name matches nothing. */
const NOT_FOUND = /^Binding failed: (?:runtime )?(bone|morph|IK bone) (.*) not found$/s;

type Kind = "bone" | "morph" | "IK bone";

/** The things of one kind that a model has, under the names by which a motion knows them. */
interface Things {
  readonly names: readonly (string | undefined)[];
  readonly find: NameFinder;
}

/**
 * Matches a motion's names to a model as MMD does, where babylon-mmd's binders do not: a name that VMD has cut short
 * finds its bone or morph, and of several bones with one name the first takes the keys.
 */
export class NameMatcher {
  /** The log to give a binder. It leaves out the complaints about names that `rebind` then matches. */
  readonly binderLog: ILogger;
  readonly #model: IMmdModel;
  readonly #log: ILogger;
  readonly #retargetingMap: Record<string, string> | undefined;
  readonly #things: Readonly<Record<Kind, Things>>;
  readonly #reported = new Set<string>();

  constructor({ model, log }: BindingTarget, retargetingMap: Record<string, string> | undefined) {
    const { runtimeBones, morph } = model;
    const among = (names: Things["names"], width: number): Things => ({ names, find: createNameFinder(names, width) });
    // A bone that is retargeted to another's name takes that one's keys.
    const ownNames = runtimeBones.map(({ linkedBone }) => linkedBone.name);
    const givenNames = new Set(ownNames.map((name) => retargetingMap?.[name]));
    const bones = ownNames.map((name) => retargetingMap?.[name] ?? (givenNames.has(name) ? undefined : name));
    const ikBones = bones.map((name, bone) => (runtimeBones[bone].ikSolverIndex < 0 ? undefined : name));
    // Morphs of one name all take its keys, so they count as one.
    const morphs = [...new Set(morph.morphs.map(({ name }) => name))];
    this.#things = {
      bone: among(bones, NAME_BYTES.track),
      morph: among(morphs, NAME_BYTES.track),
      "IK bone": among(ikBones, NAME_BYTES.ikSwitch),
    };
    this.#model = model;
    this.#log = log;
    this.#retargetingMap = retargetingMap;
    this.binderLog = { ...log, warn: (message) => void (this.#isAnswered(message) || log.warn(message)) };
  }

  /** Returns the bone that takes the keys of this name. */
  boneOf(name: string): number | undefined {
    return this.#things.bone.find(name).at(0);
  }

  /** Corrects what a single motion's tracks are bound to. A track that matches nothing here is left as it is. */
  rebind(single: IMmdRuntimeModelAnimation): void {
    const names = trackNamesOf(single.animation);
    if (!names || !("boneBindIndexMap" in single)) return;
    const binding = single as IMmdRuntimeModelAnimationWithBindingInfo;
    const { runtimeBones: bones, morph } = this.#model;
    const bind = <Target>(
      kind: Kind,
      tracks: readonly string[],
      targets: Readonly<Record<number, Target>>,
      targetOf: (index: number) => Target,
    ): void => {
      const keyed = new Set(kind === "bone" ? [...names.bones, ...names.movableBones] : tracks);
      tracks.forEach((name, track) => {
        const index = this.#match(kind, name, keyed);
        if (index !== undefined) (targets as Record<number, Target>)[track] = targetOf(index);
      });
    };
    bind("bone", names.bones, binding.boneBindIndexMap, (bone) => bones[bone].linkedBone);
    bind("bone", names.movableBones, binding.movableBoneBindIndexMap, (bone) => bones[bone].linkedBone);
    bind("bone", names.bodies, binding.boneToBodyBindIndexMap, (bone) => bones[bone].rigidBodyIndices);
    bind("IK bone", names.ik, binding.ikSolverBindIndexMap, (bone) => bones[bone].ikSolverIndex);
    // For morphs, babylon-mmd reads the map from the motion's name to the model's.
    const morphNames = names.morphs.map((name) => this.#retargetingMap?.[name] ?? name);
    const indicesOf = (index: number): readonly number[] => morph.getMorphIndices(this.#things.morph.names[index]!)!;
    bind("morph", morphNames, binding.morphBindIndexMap, indicesOf);
  }

  /** @param keyed The names in the motion. If it has a name both whole and cut, the whole one's keys count. */
  #match(kind: Kind, name: string, keyed: ReadonlySet<string>): number | undefined {
    const { names, find } = this.#things[kind];
    const found = find(name);
    if (found.length > 1) {
      const meanings = found.map((index) => names[index]).join(", ");
      this.#report(`Binding is ambiguous: ${kind} ${name} may be any of ${meanings}. The first takes its keys.`);
    }
    const index = found.at(0);
    return index === undefined || (names[index] !== name && keyed.has(names[index]!)) ? undefined : index;
  }

  #report(message: string): void {
    if (!this.#reported.has(message)) this.#log.warn(message);
    this.#reported.add(message);
  }

  #isAnswered(complaint: string): boolean {
    const match = NOT_FOUND.exec(complaint);
    return !!match && this.#things[match[1] as Kind].find(match[2]).length > 0;
  }
}
