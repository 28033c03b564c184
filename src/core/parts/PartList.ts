import type { RigBody } from "../../rigid/RigBody.js";
import * as is from "../../support/checks.js";
import { checkOptionNames, describe } from "../../support/checks.js";
import { quote } from "../../support/text.js";
import type { ModelPhysics } from "../rig/ModelPhysics.js";
import type { Rig } from "../rig/Rig.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import { addSway } from "./addSway.js";
import { findParts } from "./findParts.js";
import { ModelPart, type PartOwner } from "./ModelPart.js";
import type { PartOptions } from "./Part.js";
import { PART_KINDS, type PartKind } from "./PartKind.js";

/** A model's parts, which are found when they are first asked for. `Bone` is the renderer's type of bone. */
export class PartList<Bone = unknown> implements PartOwner<Bone> {
  readonly bones: readonly Bone[];
  readonly #requirePhysics: () => ModelPhysics;
  /** One part of every kind, which may be empty, and those of them that are not. */
  #parts: { readonly all: readonly ModelPart<Bone>[]; readonly found: readonly ModelPart<Bone>[] } | undefined;

  /** @param requirePhysics Returns the model's physics, or throws an error that says why it has none. */
  constructor(bones: readonly Bone[], requirePhysics: () => ModelPhysics) {
    this.bones = bones;
    this.#requirePhysics = requirePhysics;
  }

  /** The parts that the model has. */
  get found(): readonly ModelPart<Bone>[] {
    return this.#find().found;
  }

  getBodies(): readonly RigBody[] {
    const { rigWorld, rig } = this.#requirePhysics();
    return rigWorld.environment.bodiesOf(rig);
  }

  /** Returns the part of a kind, which is empty if the model has no such thing. */
  get(kind: PartKind): ModelPart<Bone> {
    const part = this.#find().all.find((part) => part.kind === kind);
    if (part) return part;
    const kinds = PART_KINDS.map(quote).join(", ");
    throw new RangeError(`There is no part ${describe(kind)}. The kinds are ${kinds}. ${this.#listFound()}`);
  }

  /** Makes a part of these bones, all below them and the simulated bodies on those; and of these bodies and their bones. */
  create(members: PartOptions<Bone>): ModelPart<Bone> {
    const { def, skeleton } = this.rig;
    checkOptionNames("A part's options", members, ["bones", "bodies", "sway"]);
    const tops = indicesOf("bones", members.bones, skeleton.def.bones, () => this.bones);
    const bodies = new Set(indicesOf("bodies", members.bodies, def.bodies, () => this.getBodies()));
    if (members.sway !== undefined && is.flag("sway", members.sway)) {
      if (tops.length > 0 && bodies.size === 0) return addSway(tops, this.bones, this.#requirePhysics);
      throw new RangeError("A part with sway is made from bones alone, and needs at least one.");
    }
    if (tops.length + bodies.size === 0) throw new RangeError("A part needs bones, or bodies, to be made from.");
    const below = new Set(skeleton.hierarchy.subtrees(tops));
    const bones = new Set([...below, ...[...bodies].map((body) => def.bodies[body].bone)]);
    bones.delete(NO_BONE);
    def.bodies.forEach(({ isAnchor, bone }, body) => !isAnchor && below.has(bone) && bodies.add(body));
    const inOrder = (indices: Set<number>): number[] => [...indices].sort((a, b) => a - b);
    return new ModelPart(this, "custom", inOrder(bones), inOrder(bodies));
  }

  /** Returns the bones of a part, given as itself or by its kind, and all below them. It refuses a part that has none. */
  bonesSwungBy(choice: unknown): ReadonlySet<number> {
    const part = typeof choice === "string" ? this.get(choice as PartKind) : choice;
    if (!(part instanceof ModelPart && part.isOf(this)))
      throw new TypeError(`part must be a kind, or one of this model's own parts, not ${describe(choice)}.`);
    if (part.boneIndices.length === 0)
      throw new RangeError(`The model has no bones in the part ${quote(part.kind)}. ${this.#listFound()}`);
    return new Set(this.rig.skeleton.hierarchy.subtrees(part.boneIndices));
  }

  get rig(): Rig {
    return this.#requirePhysics().rig;
  }

  #find(): { readonly all: readonly ModelPart<Bone>[]; readonly found: readonly ModelPart<Bone>[] } {
    const { def, skeleton } = this.rig;
    if (this.#parts) return this.#parts;
    const { ofBones, ofBodies } = findParts(skeleton.def.bones, skeleton.hierarchy, def);
    const all = PART_KINDS.map((kind) => {
      const [bones, bodies] = [ofBones, ofBodies].map((kinds) => [...kinds.keys()].filter((i) => kinds[i] === kind));
      return new ModelPart(this, kind, bones, bodies);
    });
    const found = all.filter(({ boneIndices, bodyIndices }) => boneIndices.length + bodyIndices.length > 0);
    return (this.#parts = { all, found: Object.freeze(found) });
  }

  #listFound(): string {
    return `This model has ${this.found.map(({ kind }) => quote(kind)).join(", ") || "no parts"}.`;
  }
}

/** Returns the places in the file of the chosen bones or bodies. A name chooses all that have it. */
function indicesOf(
  option: string,
  choices: readonly unknown[] = [],
  defs: readonly { readonly name: string }[],
  getHandles: () => readonly unknown[],
): number[] {
  return is
    .listOf(is.anything)(option, choices)
    .flatMap((choice, i) => {
      const found =
        typeof choice === "string"
          ? [...defs.keys()].filter((index) => defs[index].name === choice)
          : [getHandles().indexOf(choice)].filter((index) => index >= 0);
      if (found.length > 0) return found;
      const names = defs.map(({ name }) => quote(name)).join(", ") || "none";
      throw new RangeError(
        `${option}[${i}] must be one of the model's ${option} or the name of one, not ${describe(choice)}. It has ${names}.`,
      );
    });
}
