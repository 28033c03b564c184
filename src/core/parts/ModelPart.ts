import type { RigBody } from "../../rigid/RigBody.js";
import { neverProxy } from "../../support/reactivity.js";
import type { PartKind } from "./PartKind.js";

/** What a part needs of its model. `Bone` is the renderer's type of bone. */
export interface PartOwner<Bone> {
  /** In the file's order. */
  readonly bones: readonly Bone[];
  /** Returns the handles of all the model's bodies, which are made only when they are first asked for. */
  getBodies(): readonly RigBody[];
}

/** Some of a model's bones and bodies, which an app treats as one thing. */
export class ModelPart<Bone> {
  static {
    neverProxy(this);
  }

  readonly kind: PartKind | "custom";
  readonly bones: readonly Bone[];
  /** The places of the part's bones and bodies in the model's file, in rising order. */
  readonly boneIndices: readonly number[];
  readonly bodyIndices: readonly number[];
  readonly #owner: PartOwner<Bone>;
  #bodies: readonly RigBody[] | undefined;

  constructor(owner: PartOwner<Bone>, kind: PartKind | "custom", bones: readonly number[], bodies: readonly number[]) {
    this.kind = kind;
    this.bones = Object.freeze(bones.map((bone) => owner.bones[bone]));
    this.boneIndices = bones;
    this.bodyIndices = bodies;
    this.#owner = owner;
  }

  get bodies(): readonly RigBody[] {
    const all = this.#owner.getBodies();
    return (this.#bodies ??= Object.freeze(this.bodyIndices.map((body) => all[body])));
  }

  isOf(owner: PartOwner<Bone>): boolean {
    return owner === this.#owner;
  }
}
