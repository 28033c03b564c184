import type { ArchivePointer, KernelExports, PacketPointer } from "../../../wasm/exports.generated.js";
import type { KernelRig } from "../KernelRig.js";
import { KernelTuning } from "./KernelTuning.js";
import type { SavedTune } from "./savedTuning.js";
import { DEFAULTS, type PartSettings, SETTING_NAMES } from "./settings.js";
import { TuningState } from "./TuningState.js";

/**
 * The settings of a rig's parts, and their place in its frame. They reach the solver anew in each step, so its
 * definitions never change, and a setting at its default leaves no trace there.
 */
export class RigTuning {
  /** Whether any setting has been given. If not, a frame need call nothing here. */
  isInUse = false;
  readonly #rig: KernelRig;
  readonly #kernel: KernelExports;
  readonly #queue: PacketPointer;
  readonly #wake: () => void;
  /** Most rigs are never tuned, so these are made on first use. */
  #state: TuningState | undefined;
  #sim: KernelTuning | undefined;

  /** @param wake Restarts the rig's wait for sleep. */
  constructor(rig: KernelRig, wake: () => void) {
    this.#rig = rig;
    this.#kernel = rig.kernel.exports;
    this.#queue = rig.world.channel.queue.pointer;
    this.#wake = wake;
  }

  /** Returns the speed of a wind that would load the rig's joints as much, at worst, as this one does with the tuning. */
  loadOf(windSpeed: number): number {
    const sim = this.#sim;
    return sim ? windSpeed * sim.windScale + sim.extraLoad : windSpeed;
  }

  /** All that the app has set, as one value to compare. */
  get inputs(): string {
    const tunes = this.save().filter(({ setting, given }) => given !== DEFAULTS[setting]);
    return tunes.map(({ setting, body, given, target }) => [setting, body, given, target]).join();
  }

  /** Returns the settings that these bodies have in common. */
  settingsOf(bodies: readonly number[]): PartSettings {
    const [state, simulated] = [this.#state, this.#simulated(bodies)];
    if (!state) return { ...DEFAULTS };
    return Object.fromEntries(SETTING_NAMES.map((setting) => [setting, state.given(setting, simulated)]));
  }

  /** Gives the bodies of one part settings that have been checked, over this many seconds. */
  set(bodies: readonly number[], settings: PartSettings, duration: number): void {
    const [state, sim] = this.#open();
    const simulated = this.#simulated(bodies);
    const places = Object.values(settings).some(Array.isArray) ? sim.chains.placesOf(simulated) : undefined;
    let hasChanged = false;
    for (const setting of SETTING_NAMES) {
      const given = settings[setting];
      if (given === undefined) continue;
      for (let i = 0; i < simulated.length; i++)
        if (state.set(setting, simulated[i], given, places?.[i] ?? 0, duration)) hasChanged = true;
    }
    if (!hasChanged) return;
    sim.write(state.values);
    this.#wake();
  }

  /** Multiplies each body's weight by that of a physics switch that clips are fading. Only the picture changes. */
  setSwitchWeights(weights: Float32Array): void {
    const [state, sim] = this.#open();
    sim.switchWeights.set(weights);
    sim.write(state.values);
  }

  /** Moves the fades on by this many seconds. Infinity ends them. */
  advance(seconds: number): void {
    if (!this.#state?.isFading) return;
    this.#state.advance(seconds);
    this.#sim?.write(this.#state.values);
    this.#wake();
  }

  /** Applies the weights to the bones, which the rig has just placed. */
  blend(): void {
    if (this.#sim?.isBlending) this.#kernel.blendBones(this.#sim.pointer);
  }

  /** Whether a weight has moved the bone that a body places. */
  isBlended(body: number): boolean {
    return !!this.#sim?.isBlending && !!this.#kernel.isBoneBlended(this.#sim.pointer, body);
  }

  /** Call it once a frame's pose has been recorded. */
  followFrame(): void {
    if (this.#sim?.isCarrying) this.#kernel.followCarriers(this.#sim.pointer);
  }

  /** Call it when the anchors have been placed, replaced or restored. It goes on from their present motion. */
  followAnchors(): void {
    if (this.#sim) this.#kernel.stopCarriers(this.#sim.pointer);
    this.followFrame();
  }

  /** Within a step, once the anchors have moved this far between the last frame and this one. */
  drive(fraction: number): void {
    if (this.#sim?.isDriving) this.#kernel.driveBodies(this.#sim.pointer, this.#queue, fraction);
  }

  /** Within the first step of a pre-roll: tunes the copies of these bodies. `ids` has each body's in that world. */
  drivePreRoll(bodies: readonly number[], world: number, ids: readonly number[]): void {
    if (!this.#sim?.isDriving) return;
    for (const body of bodies) this.#kernel.drivePreRollBody(this.#sim.pointer, this.#queue, body, world, ids[body]);
  }

  save(): SavedTune[] {
    return this.#state?.save() ?? [];
  }

  restore(saved: readonly SavedTune[] = []): void {
    if (saved.length === 0 && !this.#state) return;
    const [state, sim] = this.#open();
    state.restore(saved);
    sim.write(state.values);
  }

  /** To load, it must have been restored. */
  serialize(archive: ArchivePointer): void {
    if (this.#sim?.isCarrying) this.#kernel.serializeCarriers(this.#sim.pointer, archive);
  }

  dispose(): void {
    this.#sim?.dispose();
    this.#sim = this.#state = undefined;
  }

  #open(): [TuningState, KernelTuning] {
    this.isInUse = true;
    this.#state ??= new TuningState(this.#rig.def.bodies.length);
    return [this.#state, (this.#sim ??= new KernelTuning(this.#rig))];
  }

  #simulated(bodies: readonly number[]): number[] {
    return bodies.filter((body) => !this.#rig.def.bodies[body].isAnchor);
  }
}
