import { ZERO, dot, rotate, scale, copyQuat } from "../../support/algebra.js";
import type { Vec3 } from "../../support/tuples.js";
import { CommandKind, Transform, Wrench } from "../../wasm/records.generated.js";
import type { ModelPhysics } from "../rig/ModelPhysics.js";
import type { MorphWeights } from "../skeleton/MorphWeights.js";

/** An impulse morph gives its impulse once in this time (ms), as PmxEditor does in each of its steps. */
const IMPULSE_INTERVAL = 1000 / 60;

/** A longer frame (ms) gives no more, since physics drops its time. */
const MAX_FRAME = 100;

/** Something that a morph's weight drives: directly, or times a group's ratio. */
interface Driven {
  readonly morph: number;
  readonly ratio: number;
}

/** Picks one of some morphs by its weight, and gives that one a set weight. */
export interface FlipMorphDef extends Driven {
  readonly choices: readonly ({ readonly morph: number; readonly weight: number } | undefined)[];
}

/** Pushes a body for as long as it has a weight. One that is all zeros stops the body. */
export interface ImpulseMorphDef extends Driven {
  readonly body: number;
  /** Whether the vectors are in the body's axes, and not in the model's. */
  readonly isLocal: boolean;
  readonly linear: Vec3;
  readonly angular: Vec3;
}

/** A model's morphs that act on other morphs or on bodies, in the file's order. */
export interface MorphEffectsDef {
  readonly flips: readonly FlipMorphDef[];
  readonly impulses: readonly ImpulseMorphDef[];
}

/** Carries out PMX 2.1's flip and impulse morphs. It runs as a model's last post-swap hook, when all weights are set. */
export class MorphEffects {
  readonly #def: MorphEffectsDef;
  readonly #morphs: MorphWeights;
  readonly #physics: ModelPhysics | undefined;

  constructor(def: MorphEffectsDef, morphs: MorphWeights, physics: ModelPhysics | undefined) {
    this.#def = def;
    this.#morphs = morphs;
    this.#physics = physics;
  }

  run(deltaTime: number): void {
    const { flips, impulses } = this.#def;
    for (let i = 0; i < flips.length; i++) {
      const { choices } = flips[i];
      const index = Math.floor(Math.fround((choices.length + 1) * this.#weightOf(flips[i]))) - 1;
      const choice = index < 0 ? undefined : choices[Math.min(index, choices.length - 1)];
      if (choice) this.#morphs.overrideAt(choice.morph, choice.weight);
    }
    if (!this.#physics || !(deltaTime > 0)) return;
    // A body is stopped before it is pushed.
    for (let i = 0; i < impulses.length; i++) if (isStop(impulses[i])) this.#apply(impulses[i], this.#physics, 0);
    const share = Math.min(deltaTime, MAX_FRAME) / IMPULSE_INTERVAL;
    for (let i = 0; i < impulses.length; i++) if (!isStop(impulses[i])) this.#apply(impulses[i], this.#physics, share);
  }

  #weightOf({ morph, ratio }: Driven): number {
    return this.#morphs.values[morph] * ratio;
  }

  #apply(impulse: ImpulseMorphDef, { rig, rigWorld: { world } }: ModelPhysics, share: number): void {
    const weight = this.#weightOf(impulse);
    if (weight === 0 || rig.def.bodies[impulse.body].isAnchor) return;
    const id = rig.parts.bodies[impulse.body];
    rig.reportPush();
    if (share === 0) return world.setVelocity(id, ZERO, ZERO);
    const rotation = impulse.isLocal
      ? Transform.read(world.channel.kernel.view, rig.shownPose(impulse.body)).rotation
      : copyQuat(rig.root.rotation);
    const unit = rig.def.scale;
    world.write(CommandKind.ApplyImpulse, id, Wrench, {
      linear: scale(rotate(rotation, impulse.linear), weight * share * unit),
      angular: scale(rotate(rotation, impulse.angular), weight * share * unit ** 2),
      point: ZERO,
      hasPoint: false,
    });
  }
}

function isStop({ linear, angular }: ImpulseMorphDef): boolean {
  return dot(linear, linear) + dot(angular, angular) === 0;
}
