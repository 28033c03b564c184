import { MMD_GRAVITY } from "../../../support/units.js";
import type { TuningSimPointer } from "../../../wasm/exports.generated.js";
import { WORD_BYTES } from "../../../wasm/Kernel.js";
import { BodyTuning } from "../../../wasm/records.generated.js";
import type { KernelRig } from "../KernelRig.js";
import { Chains } from "./chains.js";
import type { SettingName } from "./settings.js";

/** A rod of length L that hangs by one end swings at the square root of this times g / L (rad/s), and a chain nearly so. */
const ROD_FACTOR = 1.5;
/**
 * At a stiffness s, the spring is this times s / (1 − s)² as strong as a chain's own weight. A dance shakes most chains
 * faster than they swing, so a curve that rose more slowly would do little but bring them into resonance.
 */
const SPRING_STRENGTH = 2;
/** The spring's own damping ratio, which keeps it from ringing. */
const SPRING_DAMPING = 0.5;
/** The bound on s / (1 − s)², which is as good as rigid. */
const MAX_STIFFNESS_RATIO = 1e6;
/** The spring also damps by its rate times this (s). Even the stiffest then closes a gap no faster than a joint does. */
const SPRING_LAG = 1 / 60;
/** The most speed that stiffness gives a body in a step (model units/s). With more, it would chatter against contacts. */
const MAX_PULL_SPEED = 5;

/** The settings of each of a rig's bodies in one frame. */
export type TuningValues = Readonly<Record<SettingName, Float64Array>>;

/** A rig's tuning in the kernel's terms. See assembly/rig/tuning. */
export class KernelTuning {
  readonly pointer: TuningSimPointer;
  readonly chains: Chains;
  /** Whether any body has a weight below 1, whether any differs in the solver, and whether any is carried by the root. */
  isBlending = false;
  isDriving = false;
  isCarrying = false;
  /** The largest factor on the wind, and the speed of a wind that loads joints as the largest extra gravity does. */
  windScale = 1;
  extraLoad = 0;
  /** For each body, a factor on its weight, by which clips fade its physics switch. */
  readonly switchWeights: Float32Array;
  readonly #rig: KernelRig;
  /** For each body, the square of the rate (rad/s) at which its chain would swing in MMD's gravity, whatever the world's. */
  readonly #swingRates: Float64Array;
  /** Where in `kernel.floats` each body's record is. */
  readonly #records: Int32Array;

  constructor(rig: KernelRig) {
    const { exports } = rig.kernel;
    const pointer = exports.createTuning(rig.pointer, MAX_PULL_SPEED * rig.def.scale);
    this.pointer = pointer;
    this.chains = new Chains(rig.def);
    this.switchWeights = new Float32Array(rig.def.bodies.length).fill(1);
    this.#rig = rig;
    this.#swingRates = Float64Array.from(this.chains.lengths(), (length) => (ROD_FACTOR * MMD_GRAVITY) / length);
    this.#records = Int32Array.from(rig.def.bodies, (_, body) => exports.bodyTuningAddress(pointer, body) / WORD_BYTES);
    for (const [body, parent] of this.chains.writers(rig.skeleton.hierarchy))
      exports.addBoneWriter(pointer, body, parent);
  }

  write({ weight, stiffness, damping, gravityScale, windResponse, rootMotion }: TuningValues): void {
    const { kernel, tolerances } = this.#rig;
    const { floats } = kernel;
    const { offsets } = BodyTuning;
    this.isBlending = this.isDriving = this.isCarrying = false;
    this.windScale = 1;
    this.extraLoad = 0;
    for (let body = 0; body < this.#records.length; body++) {
      const at = this.#records[body];
      const swingRate = this.#swingRates[body];
      const slack = 1 - stiffness[body];
      const ratio = Math.min(stiffness[body] / (slack * slack), MAX_STIFFNESS_RATIO);
      const springRate = SPRING_STRENGTH * swingRate * ratio;
      const springDamping = 2 * SPRING_DAMPING * Math.sqrt(springRate) + SPRING_LAG * springRate;
      const criticalRate = 2 * Math.sqrt(swingRate + springRate);
      floats[at + offsets.weight / WORD_BYTES] = weight[body] * this.switchWeights[body];
      floats[at + offsets.springRate / WORD_BYTES] = springRate;
      floats[at + offsets.dampingRate / WORD_BYTES] = damping[body] * criticalRate + springDamping;
      floats[at + offsets.gravityScale / WORD_BYTES] = gravityScale[body];
      floats[at + offsets.windScale / WORD_BYTES] = windResponse[body];
      floats[at + offsets.carriedShare / WORD_BYTES] = 1 - rootMotion[body];
      this.isBlending ||= weight[body] * this.switchWeights[body] < 1;
      this.isCarrying ||= rootMotion[body] < 1;
      this.isDriving ||= stiffness[body] + damping[body] > 0 || gravityScale[body] !== 1 || windResponse[body] !== 1;
      this.windScale = Math.max(this.windScale, windResponse[body]);
      // A gale is twice the weight.
      this.extraLoad = Math.max(this.extraLoad, ((Math.abs(gravityScale[body]) - 1) * tolerances.galeSpeed) / 2);
    }
    this.isDriving ||= this.isCarrying;
    if (!this.isCarrying) kernel.exports.stopCarriers(this.pointer);
  }

  dispose(): void {
    this.#rig.kernel.exports.releaseTuning(this.pointer);
  }
}
