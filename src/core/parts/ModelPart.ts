import type { RigBody } from "../../rigid/RigBody.js";
import * as is from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import type { Rig } from "../rig/Rig.js";
import { type PartSettings, SETTING_CHECKS } from "../rig/tuning/settings.js";
import type { PartKind } from "./PartKind.js";

/** What a part needs of its model. `Bone` is the renderer's type of bone. */
export interface PartOwner<Bone> {
  /** In the file's order. */
  readonly bones: readonly Bone[];
  /** Returns the handles of all the model's bodies, which are made only when they are first asked for. */
  getBodies(): readonly RigBody[];
  /** The rig that has those bodies. It throws once that is gone. */
  readonly rig: Rig;
  /** Takes the bodies away, if they were made for the part. */
  dispose?(): void;
}

/** How a change of a part's settings is made. */
export interface PartChangeOptions {
  /** The time that the change takes (ms). The default is 0. */
  readonly fade?: number;
}

const CHANGE_CHECKS: is.Checks<PartChangeOptions> = { fade: is.quantity(Infinity, "ms") };

/** Some of a model's bones and bodies, which an app treats as one thing. */
export class ModelPart<Bone> {
  static {
    neverProxy(this);
  }

  readonly kind: PartKind | "custom";
  readonly bones: readonly Bone[];
  /** The places of the part's bones in the model's file and of its bodies in their rig, in rising order. */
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

  get settings(): PartSettings {
    return this.#owner.rig.tuning.settingsOf(this.bodyIndices);
  }

  set(settings: PartSettings, options: PartChangeOptions = {}): void {
    const { tuning } = this.#owner.rig;
    const changes = is.checked("settings", settings, SETTING_CHECKS);
    const { fade = 0 } = is.checked("options", options, CHANGE_CHECKS);
    tuning.set(this.bodyIndices, changes, fade / 1000);
  }

  dispose(): void {
    this.#owner.dispose?.();
  }

  isOf({ bones }: PartOwner<Bone>): boolean {
    return bones === this.#owner.bones;
  }
}
